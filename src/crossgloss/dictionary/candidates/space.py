"""Nearest neighbours by CSLS, in a space that both languages share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import Features, Proposals
from crossgloss.dictionary.lexicon import NONE
from crossgloss.dictionary.mapping.retrieval import CSLS_NEIGHBOURS, log_rank, nearest
from crossgloss.vectors.vectors import unit_length

HUBNESS_WORDS = 15_000

Search = Callable[..., tuple[Longs, Floats]]

_FREQUENCY_PRIOR = 0.01
_NO_VECTOR = -10


@dataclass(frozen=True, eq=False)
class Space:
    """The targets at length 1, with zeros for those that have no vector, and their hubness.

    `back` has each target's cosine to its nearest source, which translates it back.
    `nearest` does the searches.
    """

    targets: Floats
    hubness: Floats
    back: Floats
    nearest: Search

    @classmethod
    def of(
        cls, targets: Floats, sources: Floats, progress: Progress, nearest: Search = nearest
    ) -> "Space":
        """Measure the targets' hubness against the most frequent `sources`."""
        frequent = unit_length(sources[:HUBNESS_WORDS])
        _, cosines = nearest(targets, frequent, CSLS_NEIGHBOURS, progress=progress)
        cosines[~targets.any(axis=1)] = np.nan
        return cls(targets, cosines.mean(axis=1), cosines[:, 0], nearest)

    def search(self, queries: Floats, count: int, progress: Progress) -> Proposals:
        """Find each query's best targets by CSLS, with a small prior for frequent ones."""
        bias = -self.hubness / 2 - _FREQUENCY_PRIOR * log_rank(np.arange(len(self.targets)))
        bias = np.nan_to_num(bias, nan=_NO_VECTOR).astype(np.float32)
        found, scores = self.nearest(queries, self.targets, count, bias=bias, progress=progress)
        unusable = ~queries.any(axis=1, keepdims=True) | (scores < _NO_VECTOR / 2)
        proposed = np.where(unusable, np.nan, scores - bias[found] - self.hubness[found] / 2)

        def describe(rows: slice, pool: Longs) -> Features:
            vectors = self.targets[pool]
            cosines = (vectors @ queries[rows, :, None])[..., 0]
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
                "back": cosines - self.back[pool],
                "central": _centrality(vectors, pool),
            }

        return Proposals(np.where(unusable, NONE, found), describe)


def _centrality(vectors: Floats, pool: Longs) -> Floats:
    """Give each candidate its mean cosine to the word's others, of which the first count most."""
    weights = ((pool != NONE) & vectors.any(axis=2)) / np.arange(1, pool.shape[1] + 1, dtype="f")
    sums = (vectors @ (weights[:, None] @ vectors).transpose(0, 2, 1))[..., 0]
    others = (weights.sum(axis=1, keepdims=True) - weights).clip(min=1e-6)
    return np.where(weights > 0, (sums - weights) / others, np.float32(np.nan))
