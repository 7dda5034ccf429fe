"""One language's half of a mapping: how its vectors reach the shared space."""

from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.vectors.vectors import unit_length

_BLOCK_ROWS = 8192


def lengths(vectors: Floats) -> Floats:
    """Return each row's length, with 1 for a zero row so that dividing by it is safe."""
    result: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    result[result == 0] = 1
    return result


def blocks(count: int, size: int = _BLOCK_ROWS) -> list[slice]:
    """Split `count` rows so that a whole vocabulary is never copied at once."""
    return [slice(start, start + size) for start in range(0, count, size)]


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
        for block in blocks(len(rows)):
            result[block] = self(vectors[rows[block]])
        return result
