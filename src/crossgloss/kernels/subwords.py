"""Train words that are the mean of their parts: a row of their own, and their n-grams.

The words of a chunk are composed once, trained as plain rows, and their changes handed back to
their parts. That pays for the n-grams once a chunk and not once a pair.
"""

from typing import NamedTuple

import numpy as np

from crossgloss.core.arrays import Floats, Ints, Longs
from crossgloss.kernels import rows
from crossgloss.kernels.compiling import inner, kernel
from crossgloss.kernels.rows import row_address
from crossgloss.kernels.simd import address_of, load_address, prefetch
from crossgloss.kernels.windows import Outputs, Shape, Windows, train_windows

_AHEAD = 8


class Parts(NamedTuple):
    """Word w is the mean of the rows `rows[starts[w]:starts[w + 1]]` of `table`."""

    table: Floats
    starts: Longs
    rows: Ints


@kernel
def _list_parts(parts: Parts, words: Ints) -> tuple[Longs, Longs]:
    """List the addresses of all the words' parts in one run, and where each word's begin."""
    edges = np.zeros(len(words) + 1, np.int64)
    for slot, word in enumerate(words):
        prefetch(address_of(parts.rows) + 4 * parts.starts[word])
        edges[slot + 1] = edges[slot] + parts.starts[word + 1] - parts.starts[word]
    listed = np.full(edges[-1] + _AHEAD, address_of(parts.table))
    for slot, word in enumerate(words):
        own, into = parts.rows[parts.starts[word] :], listed[edges[slot] : edges[slot + 1]]
        for part in range(len(into)):
            into[part] = row_address(parts.table, own[part])
    return listed, edges


@inner
def _compose(target: int, listed: Longs, start: int, stop: int, length: int) -> None:
    rows.clear(target, length)
    share = 1 / (stop - start)
    for place in range(address_of(listed) + 8 * start, address_of(listed) + 8 * stop, 8):
        rows.add_fetching(
            target, load_address(place), share, load_address(place + 8 * _AHEAD), length
        )


@inner
def _hand_back(change: int, listed: Longs, start: int, stop: int, length: int) -> None:
    for place in range(address_of(listed) + 8 * start, address_of(listed) + 8 * stop, 8):
        rows.add_fetching(load_address(place), change, 1, load_address(place + 8 * _AHEAD), length)


@kernel
def compose_words(parts: Parts, target: Floats) -> None:
    """Fill `target` with the vector of every word."""
    for first in range(0, len(target), 1024):
        words = np.arange(first, min(first + 1024, len(target))).astype(np.int32)
        listed, edges = _list_parts(parts, words)
        for slot, word in enumerate(words):
            row = row_address(target, word)
            _compose(row, listed, edges[slot], edges[slot + 1], target.strides[0])


@kernel
def _distinct(words: Ints, slots: Longs) -> Ints:
    """List the words once each, and give each position its word's place in that list."""
    mask = 1
    while mask < 2 * len(words):
        mask = 2 * mask + 1
    seen = np.full(mask + 1, -1, np.int32)
    distinct, count = np.empty(len(words), np.int32), 0
    for position, word in enumerate(words):
        at = (word * 0x9E3779B1 >> 12) & mask
        while seen[at] >= 0 and distinct[seen[at]] != word:
            at = (at + 1) & mask
        if seen[at] < 0:
            seen[at], distinct[count] = count, word
            count += 1
        slots[position] = seen[at]
    return distinct[:count]


@inner
def _widest(windows: Windows) -> int:
    reach = 0
    for centre in range(len(windows.words)):
        reach = max(reach, centre - windows.starts[centre], windows.stops[centre] - centre - 1)
    return reach


@kernel
def train_subwords(
    windows: Windows, parts: Parts, chunk: int, outputs: Outputs, shape: Shape
) -> tuple[float, int]:
    """Do as `train_windows` does, with the words composed anew for every `chunk` of them."""
    length, size = parts.table.strides[0], len(windows.words)
    inputs = np.full(size, address_of(parts.table))
    # Each word has two rows: one that is trained, and what it was before.
    reach = _widest(windows)
    composed = rows.aligned_zeros(2 * (chunk + 2 * reach), parts.table.shape[1])
    loss, examples = 0.0, 0
    for start in range(0, size, chunk):
        stop = min(start + chunk, size)
        first, last = max(start - reach, 0), min(stop + reach, size)
        words = _distinct(windows.words[first:last], inputs[first:last])
        listed, edges = _list_parts(parts, words)
        for slot in range(len(words)):
            row = row_address(composed, 2 * slot)
            _compose(row, listed, edges[slot], edges[slot + 1], length)
            rows.assign(row + length, row, 1, length)
        for position in range(first, last):
            inputs[position] = row_address(composed, 2 * inputs[position])
        result = train_windows(windows, start, stop, inputs, outputs, shape)
        loss, examples = loss + result[0], examples + result[1]
        for slot in range(len(words)):
            row = row_address(composed, 2 * slot)
            rows.add(row, row + length, -1, length)
            _hand_back(row, listed, edges[slot], edges[slot + 1], length)
    return loss, examples
