"""Find the target words that lie nearest to projected source words."""

from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress, no_progress
from crossgloss.dictionary.mapping.projection import lengths
from crossgloss.dictionary.mapping.search import nearest
from crossgloss.vectors.search import top_matches
from crossgloss.vectors.vectors import unit_length

CSLS_NEIGHBOURS = 10
HUBNESS_SOURCES = 50_000
"""Hubness is measured against this many of the most frequent source words."""


@dataclass(frozen=True, eq=False)
class Matches:
    """The best targets of each query, (queries, k).

    `places` index the targets. `scores` are the cosines less the target's penalty.
    """

    places: Longs
    cosines: Floats
    scores: Floats


def measure_hubness(targets: Floats, sources: Floats, progress: Progress = no_progress) -> Floats:
    """Return each target's mean cosine to its ten nearest sources: r(y) of Conneau et al. 2018."""
    _, products = nearest(targets, unit_length(sources), CSLS_NEIGHBOURS, progress=progress)
    hubness: Floats = products.mean(axis=1) / lengths(targets)
    return hubness


def log_rank(rows: Longs) -> Floats:
    """Return the logarithm of ranks by frequency, softened so that the first hundred are alike."""
    return np.log(rows + 100, dtype=np.float32)


def penalties(rows: Longs, hubness: Floats | None, frequency_prior: float) -> Floats:
    """Return what is taken off the cosine of each target, whose ranks by frequency are `rows`.

    CSLS is `2 cos(x, y) - r(x) - r(y)`. As r(x) is the same for all of a word's candidates,
    ranking by `cos(x, y) - r(y) / 2` gives the same order.
    """
    prior = np.float32(frequency_prior) * log_rank(rows)
    return prior if hubness is None else prior + hubness / np.float32(2)


class Retriever:
    """Search among projected target words."""

    def __init__(self, targets: Floats, retrieval: str, penalties: Floats) -> None:
        self._euclidean = retrieval == "euclidean"
        self._lengths = lengths(targets)
        self._targets = targets if self._euclidean else unit_length(targets)
        self._penalties = penalties

    def search(self, queries: Floats, k: int, progress: Progress = no_progress) -> Matches:
        """Return the `k` best targets of each query."""
        if self._euclidean:
            # The smallest |x - y|^2 is the largest x.y - |y|^2 / 2.
            bias = (-np.square(self._lengths) / 2).astype(np.float32)
            places, scores = top_matches(queries, self._targets, k, bias=bias, progress=progress)
            scale = self._lengths[places] * lengths(queries)[:, None]
            cosines = ((scores - bias[places]) / scale).astype(np.float32)
            return Matches(places, cosines, cosines)
        places, scores = nearest(
            unit_length(queries), self._targets, k, bias=-self._penalties, progress=progress
        )
        return Matches(places, scores + self._penalties[places], scores)
