"""Exact search for the largest dot products, in blocks, so that memory stays bounded."""

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress, Step, batches, no_progress

# A block of scores is 8 MB: large enough for the matrix product, and still in cache for the scan.
_BLOCK_QUERIES = 1024
_BLOCK_CANDIDATES = 2048
# Sorting this many scores takes less time than loading Numba.
_FEW_SCORES = 1 << 21


def top_matches(
    queries: Floats,
    candidates: Floats,
    k: int,
    *,
    bias: Floats | None = None,
    progress: Progress = no_progress,
) -> tuple[Longs, Floats]:
    """Find each query's `k` best candidates by dot product plus the candidate's `bias`.

    Returns their rows and scores, both (queries, min(k, candidates)), best first and the lower row
    first in a tie. A bias of minus infinity bars a candidate; a place that none can fill has
    row -1 and that score.
    """
    k = min(k, len(candidates))
    bias = np.zeros(len(candidates), np.float32) if bias is None else np.array(bias, np.float32)
    rows = np.full((len(queries), k), -1, np.int64)
    scores = np.full((len(queries), k), -np.inf, np.float32)
    if not rows.size:
        return rows, scores
    if len(queries) * len(candidates) <= _FEW_SCORES:
        return best_of((queries @ candidates.T + bias).astype(np.float32, copy=False), k)

    from crossgloss.kernels.ranking import merge_best

    buffer = np.empty(_BLOCK_QUERIES * _BLOCK_CANDIDATES, np.float32)
    for asked in batches(len(queries), _BLOCK_QUERIES, progress, "Searching", "words"):
        for first in range(0, len(candidates), _BLOCK_CANDIDATES):
            offered = slice(first, first + _BLOCK_CANDIDATES)
            left, right = queries[asked], candidates[offered]
            block = buffer[: len(left) * len(right)].reshape(len(left), len(right))
            np.matmul(left, right.T, out=block)
            merge_best(block, bias[offered], first, rows[asked], scores[asked])
    progress(Step("Searching", len(queries), len(queries), "words"))
    return rows, scores


def best_of(scores: Floats, k: int) -> tuple[Longs, Floats]:
    """Do as `top_matches` does with scores that are at hand, and which may be changed."""
    scores[np.isnan(scores)] = -np.inf
    rows = np.empty((len(scores), k), np.int64)
    for query, bar in enumerate(np.partition(scores, -k, axis=1)[:, -k]):
        above = np.flatnonzero(scores[query] >= bar)
        rows[query] = above[np.argsort(-scores[query, above], kind="stable")[:k]]
    best = np.take_along_axis(scores, rows, axis=1)
    rows[best == -np.inf] = -1
    return rows, best
