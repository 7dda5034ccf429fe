"""Turn rows of activations into bytes, and the integer products back into numbers.

A transformer's activations hold a few values that are many times the rest. Those are kept out of
the bytes and multiplied in float32, as in LLM.int8() (Dettmers et al. 2022), but row by row.
"""

import numpy as np

from crossgloss.core.arrays import Bytes, Floats, Ints
from crossgloss.kernels.compiling import reordering_kernel

# In root mean squares of the row. At most one value in its square can lie beyond it.
OUTLIER = 6
_SCAN = 128


@reordering_kernel
def quantize(rows: Floats, levels: Bytes, grids: Floats, outliers: Ints) -> None:
    """Fill `levels` so that `rows[i, j]` is about `(levels[i, j] - zero) * step`.

    `grids[i]` gets the step and the zero. `outliers[i]` gets the columns left out, and then -1.
    """
    width = rows.shape[1]
    for i in range(len(rows)):
        row, level = rows[i], levels[i]
        squares, least = np.float32(0), np.float32(0)
        for j in range(width):
            squares += row[j] * row[j]
            least += np.float32(row[j] < -0.2)
        high = max(np.float32(OUTLIER) * np.sqrt(squares / np.float32(width)), np.float32(1e-20))
        # What comes out of a GELU has next to no negative range.
        low = high if least else min(high, np.float32(0.2))
        step = (high + low) / np.float32(253)
        zero = np.float32(np.int32(low / step) + 1)
        scale = np.float32(1) / step
        for j in range(width):
            kept = row[j] if abs(row[j]) <= high else np.float32(0)
            level[j] = np.uint8(np.int32(kept * scale + zero + np.float32(0.5)))
        count = 0
        for first in range(0, width, _SCAN):
            part = row[first : first + _SCAN]
            beyond = np.float32(0)
            for j in range(len(part)):
                beyond += np.float32(abs(part[j]) > high)
            for j in range(len(part) if beyond else 0):
                if abs(part[j]) > high:
                    outliers[i, count] = first + j
                    count += 1
        outliers[i, count] = -1
        grids[i, 0], grids[i, 1] = step, zero


@reordering_kernel
def restore(
    products: Floats,
    grids: Floats,
    sums: Floats,
    bias: Floats,
    rows: Floats,
    outliers: Ints,
    weights: Floats,
) -> None:
    """Turn the `products` of levels and weights, in place, into `rows @ weights + bias`.

    `sums` holds the sum of each column of the rounded weights.
    """
    for i in range(len(products)):
        out = products[i]
        step, zero = grids[i, 0], grids[i, 1]
        for j in range(len(out)):
            out[j] = (out[j] - zero * sums[j]) * step + bias[j]
        for column in outliers[i]:
            if column < 0:
                break
            value, exact = rows[i, column], weights[column]
            for j in range(len(out)):
                out[j] += value * exact[j]
