"""Evidence from a space that both languages share."""

from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import NONE, Features
from crossgloss.dictionary.mapping.retrieval import measure_hubness, rarity
from crossgloss.dictionary.mapping.search import nearest

HUBNESS_WORDS = 15_000

_FREQUENCY_PRIOR = 0.01
_NO_VECTOR = -10


@dataclass(frozen=True, eq=False)
class Space:
    """The targets at length 1, with zeros for those that have no vector, and their hubness."""

    name: str
    targets: Floats
    hubness: Floats

    @classmethod
    def of(cls, name: str, targets: Floats, sources: Floats, progress: Progress) -> "Space":
        """Measure the targets' hubness against the most frequent `sources`."""
        hubness = measure_hubness(targets, sources[:HUBNESS_WORDS], progress)
        return cls(name, targets, np.where(targets.any(axis=1), hubness, np.float32(np.nan)))

    def search(self, queries: Floats, count: int, progress: Progress) -> "Neighbours":
        """Find each query's best targets by CSLS, with a small prior for frequent ones."""
        bias = -self.hubness / 2 - _FREQUENCY_PRIOR * rarity(np.arange(len(self.targets)))
        bias = np.nan_to_num(bias, nan=_NO_VECTOR).astype(np.float32)
        places, scores = nearest(queries, self.targets, count, bias=bias, progress=progress)
        unusable = ~queries.any(axis=1, keepdims=True) | (scores < _NO_VECTOR / 2)
        closeness = scores - bias[places] - self.hubness[places] / 2
        closeness = np.sort(np.where(unusable, np.nan, closeness), axis=1)
        return Neighbours(self, queries, np.where(unusable, NONE, places), closeness)


@dataclass(frozen=True, eq=False)
class Neighbours:
    """What a space thinks of some words. `closeness` is that of the proposals."""

    space: Space
    queries: Floats
    proposals: Longs
    closeness: Floats

    def describe(self, rows: slice, pool: Longs) -> Features:
        """Return the cosine, half the CSLS, and how far that lies behind the word's best."""
        space, queries = self.space, self.queries[rows]
        cosines = np.stack([space.targets[row] @ q for row, q in zip(pool, queries, strict=True)])
        cosines[(cosines == 0) | (pool == NONE)] = np.nan
        closeness = cosines - space.hubness[pool] / 2
        best = np.fmax.reduce(self.closeness[rows], axis=1, keepdims=True)
        return {
            f"{space.name}.cosine": cosines,
            f"{space.name}.closeness": closeness,
            f"{space.name}.behind": closeness - best,
            f"{space.name}.lead": closeness - self.closeness[rows].mean(axis=1, keepdims=True),
            f"{space.name}.best": best,
        }
