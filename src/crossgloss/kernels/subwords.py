"""Train words that are the mean of their parts: a row of their own, and their n-grams.

The words of a short chunk are composed once, trained as plain rows, and their changes handed back
to their parts. That pays for the n-grams once a chunk and not once a pair.
"""

from typing import NamedTuple

import numpy as np

from crossgloss.arrays import Floats, Ints, Longs
from crossgloss.kernels import rows
from crossgloss.kernels.compiling import inner, kernel
from crossgloss.kernels.logistic import Block
from crossgloss.kernels.rows import prefetch_row, row_address
from crossgloss.kernels.windows import Inputs, Outputs, Windows, train_windows

CHUNK = 64
_AHEAD = 6


class Parts(NamedTuple):
    """Word w is the mean of the rows `rows[starts[w]:starts[w + 1]]` of `table`."""

    table: Floats
    starts: Longs
    rows: Ints


@inner
def _compose(parts: Parts, word: int, following: int, target: int) -> None:
    length = parts.table.strides[0]
    start, stop = parts.starts[word], parts.starts[word + 1]
    rows.clear(target, length)
    for place in range(start, stop):
        ahead = place + _AHEAD
        if ahead >= stop:
            ahead = min(parts.starts[following] + ahead - stop, len(parts.rows) - 1)
        prefetch_row(row_address(parts.table, parts.rows[ahead]), length)
        rows.add(target, row_address(parts.table, parts.rows[place]), 1 / (stop - start), length)


@kernel
def compose_words(parts: Parts, target: Floats) -> None:
    """Fill `target` with the vector of every word."""
    for word in range(len(target)):
        _compose(parts, word, min(word + 1, len(target) - 1), row_address(target, word))


@inner
def _list_distinct(words: Ints, first: int, last: int, slots: Ints, distinct: Ints) -> int:
    count = 0
    for position in range(first, last):
        distinct[count] = words[position]
        slot = 0
        while distinct[slot] != words[position]:
            slot += 1
        slots[position] = 2 * slot
        count += slot == count
    return count


@kernel
def train_subwords(
    windows: Windows, parts: Parts, chunk: Inputs, outputs: Outputs, block: Block, scratch: Floats
) -> tuple[float, int]:
    """Do as `train_windows` does, with the words composed in the working memory `chunk`.

    Its table has two rows for each word of a chunk and its margins, and its `rows` are all zero.
    """
    length = scratch.strides[0]
    distinct = np.empty(len(chunk.table) // 2, np.int32)
    loss, examples = 0.0, 0
    for start in range(0, len(windows.words), CHUNK):
        stop = min(start + CHUNK, len(windows.words))
        first, last = windows.starts[start:stop].min(), windows.stops[start:stop].max()
        count = _list_distinct(windows.words, first, last, chunk.rows, distinct)
        for slot in range(count):
            composed = row_address(chunk.table, 2 * slot)
            _compose(parts, distinct[slot], distinct[min(slot + 1, count - 1)], composed)
            rows.assign(composed + length, composed, 1, length)
        result = train_windows(windows, start, stop, chunk, outputs, block, scratch)
        loss, examples = loss + result[0], examples + result[1]
        for slot in range(count):
            change = row_address(chunk.table, 2 * slot)
            rows.add(change, change + length, -1, length)
            for place in range(parts.starts[distinct[slot]], parts.starts[distinct[slot] + 1]):
                rows.add(row_address(parts.table, parts.rows[place]), change, 1, length)
    return loss, examples
