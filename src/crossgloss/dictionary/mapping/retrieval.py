"""Find the target words that lie nearest to projected source words."""

from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress, batches, no_progress
from crossgloss.dictionary.mapping.vocabulary import lengths
from crossgloss.vectors.search import top_matches
from crossgloss.vectors.vectors import unit_length

CSLS_NEIGHBOURS = 10
HUBNESS_SOURCES = 50_000
"""Hubness is measured against this many of the most frequent source words."""

# Below this many products, loading the kernels would take longer than it saves.
_WORTH_IT = 6 * 10**10
_BLOCK_QUERIES, _BLOCK_CANDIDATES = 256, 1024
_SPARE = 6


@dataclass(frozen=True, eq=False)
class Matches:
    """The best targets of each query, (queries, k).

    `indices` are those of the targets. `scores` are the cosines less the target's penalty.
    """

    indices: Longs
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
            indices, scores = top_matches(queries, self._targets, k, bias=bias, progress=progress)
            scale = self._lengths[indices] * lengths(queries)[:, None]
            cosines = ((scores - bias[indices]) / scale).astype(np.float32)
            return Matches(indices, cosines, cosines)
        indices, scores = nearest(
            unit_length(queries), self._targets, k, bias=-self._penalties, progress=progress
        )
        return Matches(indices, scores + self._penalties[indices], scores)


def nearest(
    queries: Floats,
    candidates: Floats,
    k: int,
    *,
    bias: Floats | None = None,
    progress: Progress = no_progress,
) -> tuple[Longs, Floats]:
    """Do as `top_matches` does. A large search may miss a candidate that nearly ties the last."""
    if queries.size * len(candidates) >= _WORTH_IT:
        from crossgloss.models.prepared import uses_integers

        if uses_integers():
            return nearest_in_int8(queries, candidates, k, bias, progress)
    return top_matches(queries, candidates, k, bias=bias, progress=progress)


def nearest_in_int8(
    queries: Floats, candidates: Floats, k: int, bias: Floats | None, progress: Progress
) -> tuple[Longs, Floats]:
    """Find a few more than `k` candidates with 8-bit products, and keep the best `k` of them."""
    from crossgloss.kernels.byte_products import pack_weights, times
    from crossgloss.kernels.ranking import merge_best

    bias = np.zeros(len(candidates), np.float32) if bias is None else bias.astype(np.float32)
    firsts = range(0, len(candidates), _BLOCK_CANDIDATES)
    packed = [pack_weights(candidates[at : at + _BLOCK_CANDIDATES]) for at in firsts]
    width = min(k + _SPARE, len(candidates))
    k = min(k, width)
    rows, scores = np.empty((len(queries), k), np.int64), np.empty((len(queries), k), np.float32)
    for batch in batches(len(queries), _BLOCK_QUERIES, progress, "Searching", "words"):
        asked = queries[batch]
        found = np.full((len(asked), width), -1, np.int64)
        rough = np.full((len(asked), width), -np.inf, np.float32)
        for first, block in zip(firsts, packed, strict=True):
            own = bias[first : first + _BLOCK_CANDIDATES]
            products = np.ascontiguousarray(times(asked, *block, np.zeros_like(own)))
            merge_best(products, own, first, found, rough)
        exact = (candidates[found] @ asked[:, :, None])[..., 0] + bias[found]
        exact[found < 0] = -np.inf
        best = np.argsort(-exact, axis=1, kind="stable")[:, :k]
        rows[batch] = np.take_along_axis(found, best, axis=1)
        scores[batch] = np.take_along_axis(exact, best, axis=1)
    return rows, scores
