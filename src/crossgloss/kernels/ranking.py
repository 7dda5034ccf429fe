"""Keep the best few of many scores, without sorting the rest."""

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.kernels.compiling import kernel

# Almost no score enters a list, so scores are tested a run at a time, in SIMD and with no branch.
_RUN = 64


@kernel
def merge_best(
    scores: Floats,
    bias: Floats,
    first_row: int,
    best_rows: Longs,
    best_scores: Floats,
) -> None:
    """Merge a block of `scores + bias`, (queries, candidates), into each query's falling list.

    The block's candidates are numbered from `first_row`. Of equal scores the earlier stays ahead.
    """
    width = scores.shape[1]
    last = best_scores.shape[1] - 1
    for query in range(scores.shape[0]):
        rows, best = best_rows[query], best_scores[query]
        for start in range(0, width, _RUN):
            run, run_bias = scores[query, start : start + _RUN], bias[start : start + _RUN]
            bar = best[last]
            above = np.int32(0)
            for column in range(len(run)):
                above |= np.int32(run[column] + run_bias[column] > bar)
            if not above:
                continue
            for column in range(len(run)):
                score = run[column] + run_bias[column]
                if score > best[last]:
                    place = last
                    while place and best[place - 1] < score:
                        rows[place], best[place] = rows[place - 1], best[place - 1]
                        place -= 1
                    rows[place], best[place] = first_row + start + column, score
