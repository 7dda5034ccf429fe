"""Choose short, whole, typical sentences for each headword."""

from collections.abc import Iterator, Sequence

import numpy as np

from crossgloss.dictionary.entry import Quotation
from crossgloss.dictionary.lemma_text import LemmaText
from crossgloss.dictionary.texts import Quotable
from crossgloss.text.lemmas import Lemmatizer
from crossgloss.text.words import fold, split_words, tokenize

_SHOWN = 3
_CONSIDERED = 12
_BEST_LENGTH = 8
_TRANSLATED_BONUS = 2.0
# Sentences that share more of their words are variants of each other.
_ALIKE = 0.5


class ExampleFinder:
    """Ranks sentences by how common their words are, and by whether they have a translation."""

    def __init__(
        self, analysed: LemmaText, quotable: Sequence[Quotable], target: Lemmatizer
    ) -> None:
        self._analysed, self._quotable, self._target = analysed, quotable, target
        text = analysed.lemmas
        numbers = np.array([sentence.at for sentence in quotable], np.int64)
        lengths = text.ends[numbers + 1] - text.ends[numbers]
        sentence_ids = np.repeat(np.arange(len(numbers)), lengths)
        positions = (
            np.arange(len(sentence_ids))
            + (text.ends[numbers] - (lengths.cumsum() - lengths))[sentence_ids]
        )
        lemmas = text.tokens[positions]
        log_ratios = np.log(text.counts.max(initial=1) / text.counts.clip(min=1)).clip(min=4)
        scores = -np.bincount(sentence_ids, log_ratios[lemmas], len(numbers)) / lengths.clip(min=1)
        scores -= 0.2 * np.abs(lengths - _BEST_LENGTH)
        scores += _TRANSLATED_BONUS * np.array([bool(each.translation) for each in quotable])
        order = np.lexsort((-scores[sentence_ids], lemmas))
        self._ranked = sentence_ids[order]
        self._firsts = lemmas[order].searchsorted(np.arange(len(text.words) + 1))

    def __call__(self, lemma: str, translation: str) -> tuple[Quotation, ...]:
        """Find examples, those first whose translation holds the word's."""
        if (number := self._analysed.lemmas.ids.get(lemma)) is None:
            return ()
        rows = self._ranked[self._firsts[number] : self._firsts[number + 1]][:_CONSIDERED]
        sentences = [self._quotable[row] for row in dict.fromkeys(rows.tolist())]
        wanted = set(self._target(split_words(fold(translation))))
        sentences.sort(key=lambda each: not wanted <= self._lemmas_of(each.translation))
        chosen: list[Quotation] = []
        for example in (e for sentence in sentences for e in self._marked(sentence, lemma)):
            if len(chosen) < _SHOWN and not any(_alike(example.text, c.text) for c in chosen):
                chosen.append(example)
        return tuple(chosen)

    def _lemmas_of(self, translation: str | None) -> set[str]:
        return set(self._target(split_words(fold(translation or ""))))

    def _marked(self, sentence: Quotable, lemma: str) -> Iterator[Quotation]:
        words = [token for token in tokenize(sentence.text) if token.is_word]
        width = lemma.count(" ") + 1
        runs = [words[at : at + width] for at in range(len(words) - width + 1)]
        typed = [" ".join(fold(word.text) for word in run) for run in runs]
        for run, form, found in zip(runs, typed, self._analysed.lemmatize(typed), strict=True):
            if lemma in (form, found):
                start, end = run[0].start, run[-1].end
                yield Quotation(sentence.text, start, end, sentence.source, sentence.translation)
                return


def _alike(first: str, second: str) -> bool:
    left, right = (set(fold(text).rstrip(".!?").split()) for text in (first, second))
    return len(left & right) > _ALIKE * len(left | right)
