"""The `Vectors` type."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.files.opening import FilePath
from crossgloss.text.words import Splitting, fold
from crossgloss.vectors.formats.base import VectorArrays
from crossgloss.vectors.formats.gensim import KeyedVectors, keyed_arrays
from crossgloss.vectors.formats.storage import read_vectors, write_vectors
from crossgloss.vectors.formats.word_rows import require_finite
from crossgloss.vectors.options import (
    MAX_WORDS,
    LoadingOptions,
    NearestOptions,
    SavingOptions,
    SearchOptions,
)
from crossgloss.vectors.search import best_of, top_matches
from crossgloss.vectors.subwords import Subwords

_ROWS_THAT_NAME_A_SPACE = 8

Query = str | ArrayLike
"""A word, or a vector."""


@dataclass(frozen=True)
class Neighbour:
    """A word and its cosine to the query. It unpacks as those two."""

    word: str
    cosine: float

    def __iter__(self) -> Iterator[Any]:
        return iter((self.word, self.cosine))

    def __getitem__(self, index: int) -> Any:
        return (self.word, self.cosine)[index]

    def __len__(self) -> int:
        return 2


class UnknownWordError(InputError, KeyError):
    """A word that has no vector."""

    # KeyError would put the message between quotes.
    __str__ = BaseException.__str__


def unit_length(matrix: Floats) -> Floats:
    """Scale each row to length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix, dtype=np.float64))
    return matrix / np.where(lengths > 0, lengths, 1).astype(np.float32)[..., None]


class Vectors:
    """Distinct words, the most frequent first, each with a row of `matrix`.

    Args:
        words: Each word once.
        matrix: A row of numbers for each word, kept as float32.
        counts: How often each word occurred in the corpus.
        subwords: Character n-grams, from which an unseen word gets a vector.
        splitting: How the corpus was split and spelt.
        space: The `space` of the vectors that these are aligned to.

    Example:
        ```python
        vectors = crossgloss.Vectors(["dog", "cat", "car"], [[1, 0], [1, 0.2], [0, 1]])
        vectors["dog"], "cat" in vectors, len(vectors)
        ```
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
        require_finite(self.words, self.matrix)

    @classmethod
    @takes(LoadingOptions)
    def load(
        cls, path: FilePath, *, max_words: int | None = None, encoding: str | None = None
    ) -> "Vectors":
        """Read word2vec text or binary, GloVe text, fastText `.vec` or `.bin`, or our folder.

        Args:
            path: The file or folder. Format and compression are told from the content.

        Returns:
            The vectors, in the order of the file.

        Example:
            ```python
            vectors = crossgloss.Vectors.load("english.bin", max_words=200_000)
            ```
        """
        limit = LoadingOptions.among(locals()).max_words
        arrays = read_vectors(path, limit or MAX_WORDS, encoding)
        try:
            return cls(**vars(arrays)).head(limit)
        except InputError as error:
            raise InputError(error.problem, path) from error

    @classmethod
    def from_gensim(cls, keyed: KeyedVectors) -> "Vectors":
        """Share the arrays of gensim's vectors, with their subwords if they have any.

        Args:
            keyed: A `KeyedVectors`, or a model that has one.

        Returns:
            The same vectors.

        Example:
            ```python
            vectors = crossgloss.Vectors.from_gensim(model.wv)
            ```
        """
        return cls(**vars(keyed_arrays(keyed)))

    @takes(SavingOptions)
    def save(self, path: FilePath, *, output_format: str | None = None) -> None:
        """Write the vectors. Only a folder keeps all that is known of them.

        Args:
            path: Ends in `.txt` or `.vec` for word2vec text, `.bin` for word2vec binary (or for
                fastText, if the subwords came from it) or `.tsv` for the Embedding Projector,
                perhaps before `.gz`, `.bz2` or `.xz`. A name with no suffix is a folder.

        Example:
            ```python
            vectors.save("hu.vec.gz")
            ```
        """
        known = self.counts, self.subwords, self.splitting, self.space
        write_vectors(VectorArrays(self.words, self.matrix, *known), path, output_format)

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
    def _inverse_lengths(self) -> Floats:
        """One over each row's length, or NaN for a row of zeros, which is nobody's neighbour."""
        lengths = np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix, dtype=np.float64))
        return (1 / np.where(lengths > 0, lengths, np.nan)).astype(np.float32)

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
        row = self._folded_rows.get(folded := fold(word))
        # Training joins the words of a phrase by underscores.
        return self._folded_rows.get(folded.replace(" ", "_")) if row is None else row

    def vector(self, word: str) -> Floats | None:
        """Look a word up, or compose it from subwords if it is unseen. None if neither works."""
        if (row := self.row(word)) is not None:
            return np.asarray(self.matrix[row])
        if self.subwords is None:
            return None
        return self.subwords.compose((self.splitting or Splitting()).normalize(word))

    def head(self, max_words: int | None) -> "Vectors":
        """Keep the first `max_words` words, or all for None, without copying their vectors."""
        if max_words is None or max_words >= len(self):
            return self
        LoadingOptions(max_words=max_words)
        return Vectors(
            self.words[:max_words],
            self.matrix[:max_words],
            counts=None if self.counts is None else self.counts[:max_words],
            subwords=self.subwords,
            splitting=self.splitting,
            space=self.space,
        )

    @takes(NearestOptions)
    def nearest(
        self,
        word: Query | None = None,
        *,
        positive: Iterable[Query] | None = None,
        negative: Iterable[Query] | None = None,
        top: int = 10,
    ) -> list[Neighbour]:
        """List words by falling cosine to a query, leaving out its own. The search is exact.

        The query is the sum of its words, each at length 1, and of its vectors as they are.

        Args:
            word: A word or a vector. With subwords, an unseen word works too.

        Returns:
            The neighbours, the nearest first.

        Example:
            ```python
            vectors.nearest("kutya", top=3)
            vectors.nearest(positive=["king", "woman"], negative=["man"])
            ```
        """
        top = SearchOptions(top=top).top
        query, own_rows = self._query(_listed(word) + _listed(positive), _listed(negative))
        # Scaling the products spares a copy of the matrix, which may be mapped.
        cosines = (self.matrix @ query) * self._inverse_lengths
        cosines[own_rows] = -np.inf
        rows, best = best_of(cosines[None], min(top, len(self)))
        return self._neighbours(rows[0], best[0], ())

    @takes(SearchOptions)
    def nearest_many(self, queries: Iterable[Query], *, top: int = 10) -> list[list[Neighbour]]:
        """Do as `nearest` does for each of many queries, in one matrix product.

        Args:
            queries: Words or vectors, such as the rows of a matrix.

        Returns:
            The neighbours of each query, in order.

        Example:
            ```python
            dogs, cats = vectors.nearest_many(["kutya", "macska"], top=3)
            ```
        """
        top = SearchOptions(top=top).top
        asked = [self._query([query], []) for query in _listed(queries)]
        matrix = np.array([query for query, _ in asked], np.float32).reshape(-1, self.dim)
        barred = np.where(np.isnan(self._inverse_lengths), -np.inf, 0).astype(np.float32)
        found = zip(*top_matches(matrix, self.unit, top + 1, bias=barred), asked, strict=True)
        return [self._neighbours(rows, cosines, own)[:top] for rows, cosines, (_, own) in found]

    def similarity(self, first: Query | Iterable[Query], second: Query | Iterable[Query]) -> float:
        """Return the cosine of two words, or of the mean vectors of two lists of words.

        Args:
            first: A word, a vector, or a list of them.
            second: The same.

        Returns:
            A number from -1 to 1.

        Example:
            ```python
            vectors.similarity("kutya", "macska")
            ```
        """
        means = (sum(map(self._vector_of, _listed(side))) for side in (first, second))
        left, right = (self._query([mean], [])[0] for mean in means)
        return float(np.clip(left @ right, -1, 1))

    def odd_one_out(self, words: Iterable[str]) -> str:
        """Find the word that is farthest from the mean direction of all.

        Args:
            words: Three or more.

        Returns:
            That word, as it was given.

        Example:
            ```python
            vectors.odd_one_out(["breakfast", "cereal", "dinner", "lunch"])
            ```
        """
        listed = _listed(words)
        if len(listed) < 3:
            raise InputError(f"found {len(listed)} words; an odd one needs three or more.")
        rows = unit_length(np.array(list(map(self._vector_of, listed))))
        return str(listed[int(np.argmin(rows @ rows.mean(axis=0)))])

    def _vector_of(self, query: Any) -> Floats:
        if isinstance(query, str):
            if not self[query].any():
                raise InputError(f"the vector of {query!r} is all zeros, so it has no direction.")
            return self[query]
        vector = np.asarray(query)
        is_numbers = vector.dtype.kind in "iuf" and np.isfinite(vector).all()
        if not is_numbers or vector.shape != (self.dim,):
            raise InputError(f"found {query!r:.60}; give a word, or {self.dim} finite numbers.")
        return vector.astype(np.float32)

    def _query(self, positive: list[Any], negative: list[Any]) -> tuple[Floats, list[int]]:
        """Return the direction that is asked for, and the rows of the words that make it up."""
        total, rows = np.zeros(self.dim, np.float32), []
        for sign, terms in ((1, positive), (-1, negative)):
            for term in terms:
                vector = self._vector_of(term)
                total += sign * (unit_length(vector) if isinstance(term, str) else vector)
                rows.append(self.row(term) if isinstance(term, str) else None)
        if not total.any():
            raise InputError("the query is empty or adds up to zero; give a word, or `positive`.")
        return unit_length(total), [row for row in rows if row is not None]

    def _neighbours(self, rows: Longs, cosines: Floats, own: Sequence[int]) -> list[Neighbour]:
        found = zip(rows.tolist(), cosines.tolist(), strict=True)
        return [
            Neighbour(self.words[row], cosine) for row, cosine in found if row not in (-1, *own)
        ]

    def summary(self) -> dict[str, Any]:
        """Describe the vectors in plain values, with None for what is not known."""
        subwords = self.subwords and {
            "ngrams": len(self.subwords.matrix),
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
            problem = f"{word!r} is not among the {len(self):,} words"
            raise UnknownWordError(f"{problem}; check its spelling.")
        return vector

    def __contains__(self, word: str) -> bool:
        return self.row(word) is not None

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words, {self.dim} dimensions>"


def _listed(given: Any) -> list[Any]:
    """Take one word or one vector as a list of one."""
    if given is None:
        return []
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [given]
    items = list(given)
    return [items] if items and isinstance(items[0], float | int | np.number) else items


VectorSource = Vectors | KeyedVectors | FilePath
"""What public functions take as vectors."""


def as_vectors(
    source: VectorSource, *, max_words: int | None = None, encoding: str | None = None
) -> Vectors:
    """Take vectors as public functions do: ours, gensim's, or by their path."""
    if isinstance(source, str | PathLike):
        return Vectors.load(source, max_words=max_words, encoding=encoding)
    return (source if isinstance(source, Vectors) else Vectors.from_gensim(source)).head(max_words)
