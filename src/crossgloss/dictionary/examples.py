"""Find the sentences that show a headword best."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import numpy as np

from crossgloss.core.arrays import Longs
from crossgloss.dictionary.entry import Quotation
from crossgloss.dictionary.inputs import Inputs
from crossgloss.dictionary.sentence_store import Sentence
from crossgloss.dictionary.texts import FORGOTTEN, source_name
from crossgloss.dictionary.token_file import sorted_stably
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
        self._translation = lru_cache(maxsize=1 << 18)(self._spell_translation)
        text, ends = self._text.lemmas, self._text.tokens.ends
        self._numbers = numbers = inputs.quotable
        lengths = ends[numbers + 1] - ends[numbers]
        rarity = np.log(text.counts.max(initial=1) / text.counts.clip(min=1)).clip(min=4)
        if FORGOTTEN in text.ids:
            rarity[text.ids[FORGOTTEN]] = rarity.max()
        rows, positions = _tokens_of(ends, numbers)
        costs = np.bincount(rows, rarity[text.at(positions)], len(numbers)) / lengths.clip(min=1)
        costs += 0.2 * np.abs(lengths - _BEST_LENGTH)
        self._is_preferred = self._sentences.are_in(numbers, {*preferred})
        best = np.lexsort((costs, numbers >= self._text.translated, ~self._is_preferred))
        rows, positions = _tokens_of(ends, numbers[best])
        sure = np.flatnonzero(self._text.is_sure[self._text.tokens.ids[positions]])
        lemmas, order = sorted_stably(text.at(positions[sure]))
        self._rows, self._positions = best[rows[sure[order]]], positions[sure[order]]
        self._firsts = lemmas.searchsorted(np.arange(len(text.words) + 1))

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
        numbers, padded = self._numbers[self._rows[uses]].tolist(), [f" {word} " for word in words]
        shows = np.array(
            [any(map(self._translation(at).__contains__, padded)) for at in numbers], bool
        )
        order = np.lexsort((~shows, ~self._is_preferred[self._rows[uses]]))
        chosen: list[Quotation] = []
        for use in uses[order[shows[order]] if only_these else order].tolist():
            form = self._text.forms.word_at(self._positions[use])
            sentence = self._sentences[self._numbers[self._rows[use]]]
            example = _marked(sentence, form, self._text.spelt(lemma))
            if example and not any(_alike(example.text, each.text) for each in chosen):
                chosen.append(example)
                yield example

    def _spell_translation(self, sentence: int) -> str:
        """Write the lemmas and then the forms of a sentence's translation, between spaces."""
        if sentence >= self._text.translated:
            return ""
        own = slice(*self._target.tokens.ends[sentence : sentence + 2].tolist())
        sides = self._target.lemmas, self._target.forms
        return " ".join(["", *(s.words[at] for s in sides for at in s.at(own).tolist()), ""])


def _tokens_of(ends: Longs, sentences: Longs) -> tuple[Longs, Longs]:
    """Give for each token of some sentences the index of its sentence, and its position."""
    lengths = ends[sentences + 1] - ends[sentences]
    rows = np.repeat(np.arange(len(sentences)), lengths)
    return rows, np.arange(len(rows)) + (ends[sentences + 1] - lengths.cumsum())[rows]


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
