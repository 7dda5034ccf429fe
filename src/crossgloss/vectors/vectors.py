"""The `Vectors` type."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from crossgloss.arrays import Floats, Longs
from crossgloss.errors import InputError, require_range
from crossgloss.text.files import FilePath
from crossgloss.text.splitting import Splitting
from crossgloss.text.words import fold
from crossgloss.vectors import folder, writing
from crossgloss.vectors.subwords import Subwords

MAX_WORDS = 2**31 - 1
_ROWS_THAT_NAME_A_SPACE = 8


@dataclass(frozen=True)
class Neighbour:
    """A word and its cosine to the query."""

    word: str
    cosine: float


def unit_length(matrix: Floats) -> Floats:
    """Scale each row to length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix, dtype=np.float64))
    return matrix / np.where(lengths > 0, lengths, 1).astype(np.float32)[..., None]


class Vectors:
    """Distinct words, the most frequent first, each with a row of `matrix`.

    `counts`, `subwords` and `splitting` are known for vectors that crossgloss trained.
    """

    def __init__(
        self,
        words: Sequence[str],
        matrix: ArrayLike,
        *,
        counts: ArrayLike | None = None,
        subwords: Subwords | None = None,
        splitting: Splitting | None = None,
        space: str | None = None,
    ) -> None:
        self.words: Sequence[str] = tuple(words)
        self.matrix: Floats = np.ascontiguousarray(matrix, np.float32)
        self.counts: Longs | None = None if counts is None else np.asarray(counts, np.int64)
        self.subwords = subwords
        self.splitting = splitting
        self._space = space
        self._rows = {word: row for row, word in enumerate(self.words)}
        if self.matrix.ndim != 2 or len(self.matrix) != len(self) or not self.dim:
            problem = f"{len(self):,} words but a matrix of shape {self.matrix.shape}"
            raise InputError(f"{problem}; give one row for each word.")
        if self.counts is not None and self.counts.shape != (len(self),):
            raise InputError(f"{len(self):,} words but {self.counts.size:,} counts; give one each.")
        if len(self._rows) != len(self):
            repeated = next(word for row, word in enumerate(self.words) if self._rows[word] != row)
            raise InputError(f"the word {repeated!r} is repeated; give each word once.")

    @classmethod
    def load(
        cls, path: FilePath, *, max_words: int | None = None, encoding: str | None = None
    ) -> "Vectors":
        """Read word2vec text or binary, GloVe text, fastText `.vec` or a crossgloss folder.

        Format and compression are told from the content. `max_words` keeps the first so many.
        """
        if max_words is not None:
            require_range("--max-words", max_words, 1, MAX_WORDS)
        if Path(path).is_dir():
            return cls(**folder.read_folder(Path(path))).head(max_words)
        from crossgloss.vectors.reading import read_file

        return cls(*read_file(path, max_words or MAX_WORDS, encoding))

    def save(self, path: FilePath) -> None:
        """Write word2vec text (`.txt`, `.vec`), word2vec binary (`.bin`), or else a folder.

        Only a folder keeps the counts, the subwords, the splitting and the name of the space.
        """
        if writing.names_a_file(path):
            writing.write_file(self, path)
        else:
            folder.write_folder(self, path)

    @property
    def dim(self) -> int:
        """The length of each vector."""
        return int(self.matrix.shape[1])

    @cached_property
    def unit(self) -> Floats:
        """The matrix with each row scaled to length 1."""
        return unit_length(self.matrix)

    @property
    def space(self) -> str:
        """A name for the space. Copies in any format share it, and so do vectors aligned to it."""
        first_rows = self.matrix[:_ROWS_THAT_NAME_A_SPACE].astype("<f4").tobytes()
        return self._space or hashlib.sha256(first_rows).hexdigest()[:16]

    @cached_property
    def _folded_rows(self) -> dict[str, int]:
        return {fold(self.words[row]): row for row in reversed(range(len(self)))}

    def row(self, word: str) -> int | None:
        """Find a word as it is spelt, or else the first that equals it in lower case and NFC."""
        if not isinstance(word, str):
            raise InputError(f"found {type(word).__name__} in place of a word; give a string.")
        row = self._rows.get(word)
        return self.folded_row(word) if row is None else row

    def folded_row(self, word: str) -> int | None:
        """Find the first word that equals `word` in lower case and NFC."""
        return self._folded_rows.get(fold(word))

    def vector(self, word: str) -> Floats | None:
        """Give a word's vector, composed from subwords if the word is unseen, or else None."""
        if (row := self.row(word)) is not None:
            return np.asarray(self.matrix[row])
        if self.subwords is None:
            return None
        return self.subwords.compose((self.splitting or Splitting()).normalize(word))

    def head(self, max_words: int | None) -> "Vectors":
        """Keep the first `max_words` words, or all for None, without copying their vectors."""
        if max_words is None or max_words >= len(self):
            return self
        require_range("--max-words", max_words, 1, MAX_WORDS)
        return Vectors(
            self.words[:max_words],
            self.matrix[:max_words],
            counts=None if self.counts is None else self.counts[:max_words],
            subwords=self.subwords,
            splitting=self.splitting,
            space=self.space,
        )

    def nearest(self, word: str, *, top: int = 10) -> list[Neighbour]:
        """List the `top` other words by falling cosine to `word`. The search is exact."""
        from crossgloss.vectors.search import top_matches

        require_range("--top", top, 1, MAX_WORDS)
        query = self[word]
        if not query.any():
            raise InputError(f"the vector of {word!r} is all zeros, so it has no direction.")
        barred = np.where(self.unit.any(axis=1), 0, -np.inf).astype(np.float32)
        if (own_row := self.row(word)) is not None:
            barred[own_row] = -np.inf
        top = min(top, int(np.isfinite(barred).sum()))
        if not top:
            return []
        rows, cosines = top_matches(unit_length(query[None]), self.unit, top, bias=barred)
        return [
            Neighbour(self.words[row], cosine)
            for row, cosine in zip(rows[0].tolist(), cosines[0].tolist(), strict=True)
        ]

    def summary(self) -> dict[str, Any]:
        """Describe the vectors in plain values, with None for what is not known."""
        subwords = self.subwords and {
            "ngrams": len(self.subwords.ngrams),
            "shortest": self.subwords.shortest,
            "longest": self.subwords.longest,
        }
        return {
            "words": len(self),
            "dim": self.dim,
            "tokens": None if self.counts is None else int(self.counts.sum()),
            "subwords": subwords,
            "splitting": self.splitting and asdict(self.splitting),
            "space": self.space,
            "first_words": list(self.words[:10]),
        }

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __getitem__(self, word: str) -> Floats:
        vector = self.vector(word)
        if vector is None:
            raise InputError(f"{word!r} is not among the {len(self):,} words; check its spelling.")
        return vector

    def __contains__(self, word: str) -> bool:
        return self.row(word) is not None

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words, {self.dim} dimensions>"


def as_vectors(
    source: Vectors | FilePath, *, max_words: int | None = None, encoding: str | None = None
) -> Vectors:
    """Take vectors as public functions do: loaded already, or by their path."""
    if isinstance(source, Vectors):
        return source.head(max_words)
    return Vectors.load(source, max_words=max_words, encoding=encoding)
