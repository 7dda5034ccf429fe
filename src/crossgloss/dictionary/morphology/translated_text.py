"""Ask the parallel text how some of the source's tokens are translated."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from crossgloss.core.arrays import Doubles, Longs
from crossgloss.dictionary.morphology.lemma_text import LemmaText


class TranslatedText:
    """Which of the target's lemmas each translated sentence of the `source` has."""

    def __init__(self, source: LemmaText, target: LemmaText) -> None:
        self._ends = source.lemmas.ends[: source.translated + 1]
        self._occurrences = _incidence(source).T.tocsr()
        self._translations = _incidence(target)
        self._counts = self._translations.sum(axis=0)

    def sentences_at(self, positions: Longs) -> Longs:
        """Find the translated sentences in which these tokens stand."""
        return np.unique(
            self._ends.searchsorted(positions[positions < self._ends[-1]], "right") - 1
        )

    def sentences_with(self, lemma: int) -> Longs:
        """Find the translated sentences that have a lemma."""
        start, end = self._occurrences.indptr[lemma : lemma + 2]
        return np.asarray(self._occurrences.indices[start:end])

    def dice(self, sentences: Longs) -> Doubles:
        """Score each target lemma by Dice's coefficient with these sentences."""
        meetings = self._translations[sentences].sum(axis=0)
        return np.asarray(2 * meetings / (len(sentences) + self._counts + 1))

    def meetings(self, sentences: Longs, lemma: int) -> int:
        """Count the sentences whose translation has a target lemma."""
        return int((self._translations[sentences].indices == lemma).sum())


def _incidence(text: LemmaText) -> csr_array:
    ends = text.lemmas.ends[: text.translated + 1]
    cells = np.repeat(np.arange(text.translated), np.diff(ends)), text.lemmas.tokens[: ends[-1]]
    shape = text.translated, len(text.lemmas.words)
    return coo_array((np.ones(ends[-1], bool), cells), shape).tocsr().astype(np.int32)
