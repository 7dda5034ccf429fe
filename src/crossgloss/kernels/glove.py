"""GloVe's AdaGrad step, as Stanford's program takes it, but never so long as to overshoot."""

import math

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.kernels.compiling import inner, kernel
from crossgloss.kernels.rows import prefetch_row, row_address
from crossgloss.kernels.simd import STRIDE, broadcast, load, rough_inverse_root, store, total

RECORD = np.dtype(
    [("row", np.int32), ("column", np.int32), ("log_count", np.float32), ("weight", np.float32)]
)
Records = np.ndarray[tuple[int], np.dtype[np.void]]
_AHEAD = 3


@inner
def _step_bias(biases: Floats, row: int, gradient: np.float32) -> None:
    biases[row, 0] -= gradient / math.sqrt(biases[row, 1])
    biases[row, 1] += gradient * gradient


@inner
def _fit(
    table: Floats, biases: Floats, word: int, context: int, record: np.void, rate: float
) -> float:
    length = table.strides[0]
    left, right = row_address(table, 2 * word), row_address(table, 2 * context)
    product = squares = broadcast(0)
    for at in range(0, length, STRIDE):
        left_value, right_value = load(left + at), load(right + at)
        product += left_value * right_value
        squares += left_value * left_value + right_value * right_value
    error = total(product) + biases[word, 0] + biases[context, 0] - record["log_count"]
    gradient = record["weight"] * error
    # A longer step would carry the product past its goal, which is how a high rate diverges.
    scale = broadcast(
        error * min(record["weight"] * np.float32(rate), np.float32(1) / total(squares))
    )
    for at in range(0, length, STRIDE):
        left_value, right_value = load(left + at), load(right + at)
        left_step, right_step = scale * right_value, scale * left_value
        left_sum, right_sum = load(left + length + at), load(right + length + at)
        store(left + at, left_value - left_step * rough_inverse_root(left_sum))
        store(right + at, right_value - right_step * rough_inverse_root(right_sum))
        store(left + length + at, left_sum + left_step * left_step)
        store(right + length + at, right_sum + right_step * right_step)
    _step_bias(biases, word, gradient)
    _step_bias(biases, context, gradient)
    return 0.5 * gradient * error  # type: ignore[no-any-return]


@kernel
def train_records(
    records: Records, mirrored: bool, table: Floats, biases: Floats, rate: float
) -> tuple[float, int]:
    """Fit word . context + both biases to each log count. Return the summed loss and the count.

    Vectors 0 to V are words and V to 2V contexts. Vector v is row 2v of `table`, and its AdaGrad
    sums are the next row; `biases[v]` is its bias and that bias's sum. With `mirrored`, each record
    stands for the cell across the diagonal.
    """
    size = len(biases) // 2
    row_offset, column_offset = (size, 0) if mirrored else (0, size)
    loss, examples = 0.0, 0
    for index in range(len(records)):
        coming = records[min(index + _AHEAD, len(records) - 1)]
        prefetch_row(row_address(table, 2 * (coming["row"] + row_offset)), 2 * table.strides[0])
        prefetch_row(
            row_address(table, 2 * (coming["column"] + column_offset)), 2 * table.strides[0]
        )
        record = records[index]
        if mirrored and record["row"] == record["column"]:
            continue
        left, right = record["row"] + row_offset, record["column"] + column_offset
        loss += _fit(table, biases, left, right, record, rate)
        examples += 1
    return loss, examples
