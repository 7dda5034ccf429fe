"""Character n-grams, which give a vector to a word that training never saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from crossgloss.arrays import Floats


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

    def compose(self, word: str) -> Floats | None:
        """Average the vectors of a word's known n-grams, or give None if it has none."""
        ngrams = character_ngrams(word, self.shortest, self.longest)
        rows = [self._rows[ngram] for ngram in ngrams if ngram in self._rows]
        return self.matrix[rows].mean(axis=0) if rows else None
