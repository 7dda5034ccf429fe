"""Find the sentences that show a headword best."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from crossgloss.core.arrays import Longs
from crossgloss.dictionary.entry import Quotation
from crossgloss.dictionary.inputs import Inputs
from crossgloss.dictionary.sentence_store import Sentence
from crossgloss.dictionary.texts import source_name
from crossgloss.text.words import fold, occurrences

_SHOWN = 3
_CONSIDERED = 40
_BEST_LENGTH = 7
# Sentences that share more of their words are variants of each other.
_ALIKE = 0.5


class ExampleFinder:
    """Ranks the sentences in which a token surely has the lemma.

    Those of the `preferred` files come first, then those with a translation, and among equals the
    short ones with common words.
    """

    def __init__(self, inputs: Inputs, preferred: Collection[str] = ()) -> None:
        (self._text, self._target), self._sentences = inputs.texts, inputs.sentences
        text = self._text.lemmas
        self._numbers = numbers = np.array(inputs.quotable, np.int64)
        lengths = text.ends[numbers + 1] - text.ends[numbers]
        rows = np.repeat(np.arange(len(numbers)), lengths)
        positions = np.arange(len(rows)) + (text.ends[numbers + 1] - lengths.cumsum())[rows]
        lemmas = text.tokens[positions]
        rarity = np.log(text.counts.max(initial=1) / text.counts.clip(min=1)).clip(min=4)
        costs = np.bincount(rows, rarity[lemmas], len(numbers)) / lengths.clip(min=1)
        costs += 0.2 * np.abs(lengths - _BEST_LENGTH)
        self._is_preferred = self._sentences.are_in(numbers, {*preferred})
        tiers = 2 * ~self._is_preferred + (numbers >= self._text.translated)
        order = np.lexsort((costs[rows], tiers[rows], lemmas))
        order = order[self._text.is_sure[positions[order]]]
        self._rows, self._positions = rows[order], positions[order]
        self._firsts = lemmas[order].searchsorted(np.arange(len(text.words) + 1))

    def __call__(self, lemma: str, senses: Sequence[Collection[str]]) -> tuple[Quotation, ...]:
        """Find examples for a lemma whose `senses` have these translations.

        Of several senses, each gets only the sentences that are translated by its own words.
        """
        if len(senses) == 1:
            return tuple(islice(self._quoted(lemma, senses[0], only_these=False), _SHOWN))
        return tuple(
            replace(example, sense=number)
            for number, words in enumerate(senses, 1)
            for example in islice(self._quoted(lemma, words, only_these=True), _SHOWN - 1)
        )

    def _quoted(
        self, lemma: str, words: Collection[str], *, only_these: bool
    ) -> Iterator[Quotation]:
        if (number := self._text.lemmas.ids.get(lemma)) is None:
            return
        uses = np.arange(*self._firsts[number : number + 2])[: None if only_these else _CONSIDERED]
        shows = np.array([self._has_any(at, words) for at in self._numbers[self._rows[uses]]], bool)
        ranked: Longs = uses[np.lexsort((~shows, ~self._is_preferred[self._rows[uses]]))]
        chosen: list[Quotation] = []
        for use in (ranked[np.isin(ranked, uses[shows])] if only_these else ranked).tolist():
            form = self._text.form_at(self._positions[use])
            sentence = self._sentences[self._numbers[self._rows[use]]]
            example = _marked(sentence, form, self._text.spelt(lemma))
            if example and not any(_alike(example.text, each.text) for each in chosen):
                chosen.append(example)
                yield example

    def _has_any(self, sentence: int, words: Collection[str]) -> bool:
        """Say whether a sentence's translation has one of some words or phrases."""
        if sentence >= self._text.translated:
            return False
        start, end = self._target.forms.ends[sentence : sentence + 2]
        sides = self._target.lemmas, self._target.forms
        spelt = " ".join(side.words[at] for side in sides for at in side.tokens[start:end].tolist())
        return any(f" {word} " in f" {spelt} " for word in words)


def _marked(sentence: Sentence, form: str, lemma: str) -> Quotation | None:
    """Mark a form that a sentence has just once, with a capital only if its lemma has one."""
    if len(found := occurrences(sentence.text, form)) != 1:
        return None
    start, end = found[0]
    if start and sentence.text[start].isupper() != lemma[0].isupper():
        return None
    return Quotation(sentence.text, start, end, source_name(sentence.path), sentence.translation)


def _alike(first: str, second: str) -> bool:
    left, right = (set(fold(text).rstrip(".!?").split()) for text in (first, second))
    return len(left & right) > _ALIKE * len(left | right)
