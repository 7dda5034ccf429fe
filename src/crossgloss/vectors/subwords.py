"""Character n-grams, which give a vector to a word that training never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from crossgloss.core.arrays import Bytes, Floats, Ints, Longs
from crossgloss.core.errors import InputError


def character_ngrams(word: str, shortest: int, longest: int) -> list[str]:
    """List the n-grams of `<word>`, whose brackets tell prefixes and suffixes from the middle."""
    marked = f"<{word}>"
    return [
        marked[start : start + length]
        for length in range(shortest, longest + 1)
        for start in range(len(marked) - length + 1)
    ]


@dataclass(frozen=True, eq=False)
class Subwords:
    """A vector for each n-gram of `shortest` to `longest` characters that training kept."""

    ngrams: Sequence[str]
    matrix: Floats
    shortest: int
    longest: int

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {ngram: row for row, ngram in enumerate(self.ngrams)}

    def rows(self, ngrams: Sequence[str]) -> Longs:
        """Find the row of each n-gram, or -1."""
        return np.array([self._rows.get(ngram, -1) for ngram in ngrams], np.int64)

    def compose(self, word: str) -> Floats | None:
        """Average the vectors of a word's known n-grams, or return None if it has none."""
        rows = self._rows_of_word(word)
        if not len(rows):
            return None
        vector: Floats = self.matrix[rows].mean(axis=0)
        # The table is mapped and may be huge, so it is checked only where it is read.
        if not np.isfinite(vector).all():
            raise InputError(f"the subwords of {word!r} hold NaN or infinity; train them again.")
        return vector

    def updated(self, newer: "Subwords") -> Self:
        """Return a copy that has the vectors of `newer`, and its own for all other n-grams."""
        kept = np.flatnonzero(newer.rows(self.ngrams) < 0).tolist()
        ngrams = [*newer.ngrams, *(self.ngrams[row] for row in kept)]
        return replace(self, ngrams=ngrams, matrix=np.vstack((newer.matrix, self.matrix[kept])))

    def _rows_of_word(self, word: str) -> Longs:
        rows = self.rows(character_ngrams(word, self.shortest, self.longest))
        return rows[rows >= 0]


class HashedSubwords(Subwords):
    """fastText's kind: no n-gram is listed, and each has the row that its hash names."""

    def rows(self, ngrams: Sequence[str]) -> Longs:
        """Find the row of each n-gram."""
        from crossgloss.kernels.hashing import string_buckets

        return string_buckets(*_joined(ngrams), len(self.matrix))

    def parts(self, words: Sequence[str]) -> tuple[Longs, Ints]:
        """Return `starts` and `rows`: word w's n-grams have `rows[starts[w]:starts[w + 1]]`."""
        from crossgloss.kernels.hashing import ngram_buckets

        marked = _joined([f"<{word}>" for word in words])
        return ngram_buckets(*marked, self.shortest, self.longest, len(self.matrix))

    def updated(self, newer: Subwords) -> Self:
        """Return a copy in which the n-grams of `newer` have replaced what their rows held."""
        rows, matrix = self.rows(newer.ngrams), np.array(self.matrix)
        shares = 1 / np.bincount(rows)[rows].astype(np.float32)
        matrix[rows] = 0
        np.add.at(matrix, rows, shares[:, None] * newer.matrix)
        return replace(self, matrix=matrix)

    def _rows_of_word(self, word: str) -> Longs:
        return self.parts([word])[1].astype(np.int64)


def _joined(strings: Sequence[str]) -> tuple[Bytes, Longs]:
    encoded = [string.encode(errors="surrogatepass") for string in strings]
    return np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)])
