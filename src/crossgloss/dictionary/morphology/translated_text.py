"""Ask the parallel text how some of the source's tokens are translated."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from crossgloss.core.arrays import Doubles, Ints, Longs
from crossgloss.dictionary.morphology.lemma_text import LemmaText


class TranslatedText:
    """Which of the target's lemmas each translated sentence of the `source` has."""

    def __init__(self, source: LemmaText, target: LemmaText) -> None:
        self._ends = ends = source.tokens.ends[: source.translated + 1]
        lemmas, translation = source.lemmas.at(slice(ends[-1])), target.lemmas.head(len(ends) - 1)
        self._occurrences = _incidence(lemmas, ends, len(source.lemmas.words)).T.tocsr()
        size = max(len(translation.words), 1)
        self._translations = _incidence(translation.tokens, translation.ends, size)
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


def _incidence(lemmas: Ints, ends: Longs, size: int) -> csr_array:
    cells = np.repeat(np.arange(len(ends) - 1), np.diff(ends)), lemmas
    return coo_array((np.ones(len(lemmas), bool), cells), (len(ends) - 1, size)).tocsr().astype("i")
