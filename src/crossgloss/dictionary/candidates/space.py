"""Nearest neighbours by CSLS, in a space that both languages share."""

from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import Features, Proposals
from crossgloss.dictionary.lexicon import NONE
from crossgloss.dictionary.mapping.retrieval import log_rank, measure_hubness, nearest

HUBNESS_WORDS = 15_000

_FREQUENCY_PRIOR = 0.01
_NO_VECTOR = -10


@dataclass(frozen=True, eq=False)
class Space:
    """The targets at length 1, with zeros for those that have no vector, and their hubness."""

    targets: Floats
    hubness: Floats

    @classmethod
    def of(cls, targets: Floats, sources: Floats, progress: Progress) -> "Space":
        """Measure the targets' hubness against the most frequent `sources`."""
        hubness = measure_hubness(targets, sources[:HUBNESS_WORDS], progress)
        return cls(targets, np.where(targets.any(axis=1), hubness, np.float32(np.nan)))

    def search(self, queries: Floats, count: int, progress: Progress) -> Proposals:
        """Find each query's best targets by CSLS, with a small prior for frequent ones."""
        bias = -self.hubness / 2 - _FREQUENCY_PRIOR * log_rank(np.arange(len(self.targets)))
        bias = np.nan_to_num(bias, nan=_NO_VECTOR).astype(np.float32)
        found, scores = nearest(queries, self.targets, count, bias=bias, progress=progress)
        unusable = ~queries.any(axis=1, keepdims=True) | (scores < _NO_VECTOR / 2)
        proposed = np.where(unusable, np.nan, scores - bias[found] - self.hubness[found] / 2)

        def describe(rows: slice, pool: Longs) -> Features:
            pairs = zip(pool, queries[rows], strict=True)
            cosines = np.stack([self.targets[row] @ query for row, query in pairs])
            cosines[(cosines == 0) | (pool == NONE)] = np.nan
            csls = cosines - self.hubness[pool] / 2
            best = np.fmax.reduce(proposed[rows], axis=1, keepdims=True)
            lead = csls - proposed[rows].mean(axis=1, keepdims=True)
            return {
                "cosine": cosines,
                "csls": csls,
                "margin": csls - best,
                "lead": lead,
                "best": best,
            }

        return Proposals(np.where(unusable, NONE, found), describe)
