"""Search among many words in integers first, and then score the few best exactly."""

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.vectors.search import top_matches

# Below this many products, importing torch would take longer than it saves.
_WORTH_IT = 6 * 10**10
_BLOCK_QUERIES, _BLOCK_CANDIDATES = 256, 1024
_SPARE = 6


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
        import torch

        from crossgloss.models.int8 import has_fast_int8

        if has_fast_int8(torch.device("cpu")):
            return nearest_in_int8(queries, candidates, k, bias, progress)
    return top_matches(queries, candidates, k, bias=bias, progress=progress)


def nearest_in_int8(
    queries: Floats, candidates: Floats, k: int, bias: Floats | None, progress: Progress
) -> tuple[Longs, Floats]:
    """Find a few more than `k` candidates with 8-bit products, and keep the best `k` of them."""
    import torch

    from crossgloss.kernels.ranking import merge_best
    from crossgloss.models.int8 import PackedRows

    bias = np.zeros(len(candidates), np.float32) if bias is None else bias.astype(np.float32)
    # A rotation spreads the few large axes of a learnt space over all, which suits rounding.
    turn = np.linalg.qr(np.random.default_rng(0).standard_normal((queries.shape[1],) * 2))[0]
    turn = turn.astype(np.float32)
    firsts = range(0, len(candidates), _BLOCK_CANDIDATES)
    packed = [
        PackedRows(torch.from_numpy(candidates[at : at + _BLOCK_CANDIDATES] @ turn))
        for at in firsts
    ]
    width = min(k + _SPARE, len(candidates))
    k = min(k, width)
    rows, scores = np.empty((len(queries), k), np.int64), np.empty((len(queries), k), np.float32)
    for start in range(0, len(queries), _BLOCK_QUERIES):
        progress(Step("Searching", start, len(queries), "words"))
        asked = queries[start : start + _BLOCK_QUERIES]
        turned = asked @ turn
        step = max(float(np.abs(turned).max()), 1e-20) / 127
        levels = torch.from_numpy(np.rint(turned / step + 128).astype(np.uint8))
        found = np.full((len(asked), width), -1, np.int64)
        rough = np.full((len(asked), width), -np.inf, np.float32)
        for first, block in zip(firsts, packed, strict=True):
            products = block.times(levels, step, 128).numpy()
            merge_best(products, bias[first : first + _BLOCK_CANDIDATES], first, found, rough)
        exact = (candidates[found] @ asked[:, :, None])[..., 0] + bias[found]
        exact[found < 0] = -np.inf
        best = np.argsort(-exact, axis=1, kind="stable")[:, :k]
        rows[start : start + len(asked)] = np.take_along_axis(found, best, axis=1)
        scores[start : start + len(asked)] = np.take_along_axis(exact, best, axis=1)
    return rows, scores
