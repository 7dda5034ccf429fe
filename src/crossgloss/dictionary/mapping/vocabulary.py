"""One language's half of a mapping: its words, and how their vectors reach the shared space."""

import logging
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, batches, no_progress
from crossgloss.dictionary.mapping.options import MappingOptions
from crossgloss.text.hunspell import Speller
from crossgloss.vectors.vectors import Vectors, VectorSource, as_vectors, unit_length

logger = logging.getLogger(__name__)

# So that a whole vocabulary is never copied at once.
BLOCK_ROWS = 8192


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Some `rows` of `vectors`, the most frequent first. A word's index is its position there."""

    vectors: Vectors
    rows: Longs

    @cached_property
    def words(self) -> list[str]:
        """The words, by index."""
        return [self.vectors.words[row] for row in self.rows.tolist()]

    @cached_property
    def mean(self) -> Floats:
        """The mean of the words' unit-length vectors."""
        total = np.zeros(self.vectors.dim)
        for block in batches(len(self), BLOCK_ROWS):
            total += unit_length(self.at(block)).sum(axis=0, dtype=np.float64)
        return (total / len(self)).astype(np.float32)

    @cached_property
    def _indices(self) -> dict[int | None, int]:
        return {row: index for index, row in enumerate(self.rows.tolist())}

    def index(self, word: str) -> int | None:
        """Find a word, if need be without regard to case."""
        return self._indices.get(self.vectors.row(word))

    def at(self, indices: Longs | slice) -> Floats:
        """Copy the vectors of the words at `indices`."""
        return np.asarray(self.vectors.matrix[self.rows[indices]])

    def __len__(self) -> int:
        return len(self.rows)


def select_vocabularies(
    source: VectorSource,
    target: VectorSource,
    options: MappingOptions,
    progress: Progress = no_progress,
) -> tuple[Vocabulary, Vocabulary]:
    """Keep each language's first `max_words` words, less the misspelt ones and zero vectors."""
    left, right = (name and Speller(name) for name in (options.spell_source, options.spell_target))
    cap = options.max_words
    return (
        select_vocabulary(as_vectors(source, max_words=cap), left or None, "source", progress),
        select_vocabulary(as_vectors(target, max_words=cap), right or None, "target", progress),
    )


def select_vocabulary(
    vectors: Vectors, speller: Speller | None, side: str, progress: Progress
) -> Vocabulary:
    """Leave out of one language the zero vectors, and the words that `speller` refuses."""
    kept = np.asarray(vectors.matrix.any(axis=1))
    if zeros := int((~kept).sum()):
        logger.warning("Left out %s %s words whose vectors are all zeros.", f"{zeros:,}", side)
    if speller:
        accepted = speller.accepted(vectors.words, progress)
        kept &= np.array([word in accepted for word in vectors.words], bool)
        counts = f"{len(accepted):,} of {len(vectors):,}"
        logger.info("Hunspell accepts %s %s words.", counts, side)
    if not kept.any():
        raise InputError(f"no {side} word is left; check the vectors and `spell_{side}`.")
    return Vocabulary(vectors, np.flatnonzero(kept))


def lengths(vectors: Floats) -> Floats:
    """Return each row's length, with 1 for a zero row so that dividing by it is safe."""
    result: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    result[result == 0] = 1
    return result


@dataclass(frozen=True, eq=False)
class Projection:
    """Unit length, minus `mean`, unit length again; then times `matrix`. Either may be absent."""

    mean: Floats | None = None
    matrix: Floats | None = None

    def __call__(self, vectors: Floats) -> Floats:
        """Project rows of vectors."""
        if self.mean is not None:
            vectors = unit_length(unit_length(vectors) - self.mean)
        return vectors if self.matrix is None else vectors @ self.matrix

    def of_rows(self, vectors: Floats, rows: Longs) -> Floats:
        """Project the given rows of a large matrix into a new array."""
        result = np.empty((len(rows), self(vectors[:1]).shape[1]), np.float32)
        for block in batches(len(rows), BLOCK_ROWS):
            result[block] = self(vectors[rows[block]])
        return result
