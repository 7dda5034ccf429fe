"""Count how often words stand near each other, one dense row of the matrix at a time.

The matrix is symmetric, so only columns up to the row are kept. Words are numbered by falling
frequency, which keeps the busy part of a row in the cache. Weights are whole numbers, so sums do
not depend on their order.
"""

from typing import NamedTuple

import numpy as np

from crossgloss.core.arrays import Ints, Longs
from crossgloss.kernels.compiling import inner, kernel
from crossgloss.kernels.sampling import LINE_END, random_bits
from crossgloss.kernels.simd import address_of, prefetch

CELL = np.dtype([("row", np.int32), ("column", np.int32), ("weight", np.int64)])
Cells = np.ndarray[tuple[int], np.dtype[np.void]]
_AHEAD = 8


class DenseRow(NamedTuple):
    """Sums for one row, all zero between rows, and room to list the columns that were touched."""

    sums: Longs
    touched: Ints


@kernel
def index_positions(tokens: Ints, start: int, stop: int, size: int) -> tuple[Longs, Ints]:
    """Sort the positions from `start` to `stop` by word: word w has `starts[w]:starts[w + 1]`."""
    starts = np.zeros(size + 2, np.int64)
    for word in tokens[start:stop]:
        if word != LINE_END:
            starts[word + 2] += 1
    starts = np.cumsum(starts)
    positions = np.empty(starts[-1], np.int32)
    for position in range(start, stop):
        word = tokens[position]
        if word != LINE_END:
            positions[starts[word + 1]] = position
            starts[word + 1] += 1
    return starts[:-1], positions


@inner
def _add(dense: DenseRow, touched: int, column: int, weight: int) -> int:
    dense.touched[np.uint64(touched)] = column
    touched += int(dense.sums[np.uint64(column)] == 0)
    dense.sums[np.uint64(column)] += weight
    return touched


@inner
def _empty_into(dense: DenseRow, touched: int, row: int, cells: Cells, count: int) -> int:
    for column in dense.touched[:touched]:
        if column <= row:
            cells[count]["row"], cells[count]["column"] = row, column
            cells[count]["weight"] = dense.sums[column]
            count += 1
        dense.sums[column] = 0
    return count


@kernel
def count_rows(
    tokens: Ints,
    starts: Longs,
    positions: Ints,
    rows: tuple[int, int],
    weights: Longs,
    dense: DenseRow,
) -> Cells:
    """Count a range of rows, with `weights[k - 1]` for a neighbour k words away.

    `tokens` begins and ends with LINE_END. A row's columns come in the order of first sight.
    """
    room = 0
    for row in range(rows[0], rows[1]):
        room += min(row + 1, (starts[row + 1] - starts[row]) * 2 * len(weights))
    cells = np.empty(room, CELL)
    count = 0
    for row in range(rows[0], rows[1]):
        touched = 0
        for place in range(starts[row], starts[row + 1]):
            coming = address_of(tokens) + 4 * positions[min(place + _AHEAD, len(positions) - 1)]
            prefetch(coming - 32)
            prefetch(coming + 32)
            for direction in (-1, 1):
                at = np.int64(positions[place])
                for weight in weights:
                    at += direction
                    column = tokens[np.uint64(at)]
                    if column == LINE_END:
                        break
                    # Columns past the row share one cell, which is thrown away.
                    touched = _add(dense, touched, min(column, row + 1), weight)
        count = _empty_into(dense, touched, row, cells, count)
    return cells[:count]


@kernel
def merge_rows(cells: Cells, dense: DenseRow) -> Cells:
    """Add up the cells that share a row and a column, in place. They are sorted by row."""
    count = touched = 0
    for index in range(len(cells)):
        row = cells[index]["row"]
        touched = _add(dense, touched, cells[index]["column"], cells[index]["weight"])
        if index + 1 == len(cells) or cells[index + 1]["row"] != row:
            count = _empty_into(dense, touched, row, cells, count)
            touched = 0
    return cells[:count]


@kernel
def shuffle_in_tiles(cells: Cells, tile: int, seed: int) -> Cells:
    """Group cells by their range of `tile` columns, in a random order within each group."""
    ends = np.zeros(cells["column"].max() // tile + 2, np.int64)
    for index in range(len(cells)):
        ends[cells[index]["column"] // tile + 1] += 1
    ends = np.cumsum(ends)
    starts = ends.copy()
    shuffled = np.empty_like(cells)
    for index in range(len(cells)):
        group = cells[index]["column"] // tile
        place = starts[group] + (
            random_bits(seed, index)[0] * (ends[group] - starts[group] + 1) >> 32
        )
        shuffled[ends[group]] = shuffled[place]
        shuffled[place] = cells[index]
        ends[group] += 1
    return shuffled
