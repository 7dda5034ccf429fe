"""fastText's subwords: n-grams are hashed into a table, and a word is the mean of its rows."""

import numpy as np

from crossgloss.core.arrays import Bytes, Floats, Ints, Longs
from crossgloss.kernels.compiling import inner, kernel

_FNV_START = 2166136261


@inner
def _hashed_on(state: int, byte: int) -> int:
    """Take a step of FNV-1a as fastText does, whose bytes are signed."""
    return ((state ^ int(np.int8(byte))) * 16777619) & 0xFFFFFFFF


@inner
def _continues(byte: int) -> bool:
    return byte & 0xC0 == 0x80


@kernel
def ngram_buckets(
    text: Bytes, edges: Longs, shortest: int, longest: int, buckets: int
) -> tuple[Longs, Ints]:
    """Hash the n-grams of each word, which is `text[edges[w]:edges[w + 1]]` with its brackets.

    Word w's buckets are `rows[starts[w]:starts[w + 1]]`. A bracket alone is no n-gram.
    """
    starts = np.zeros(len(edges), np.int64)
    rows = np.empty(len(text) * max(longest - shortest + 1, 0), np.int32)
    count = 0
    for word in range(len(edges) - 1):
        end = edges[word + 1]
        for first in range(edges[word], end):
            if _continues(text[first]):
                continue
            state, length = _FNV_START, 0
            for at in range(first, end):
                state = _hashed_on(state, text[at])
                if at + 1 < end and _continues(text[at + 1]):
                    continue
                length += 1
                if length > longest:
                    break
                if length >= shortest and (length > 1 or (first > edges[word] and at + 1 < end)):
                    rows[count] = state % buckets
                    count += 1
        starts[word + 1] = count
    return starts, rows[:count]


@kernel
def string_buckets(text: Bytes, edges: Longs, buckets: int) -> Longs:
    """Hash each whole string."""
    rows = np.empty(len(edges) - 1, np.int64)
    for string in range(len(rows)):
        state = _FNV_START
        for at in range(edges[string], edges[string + 1]):
            state = _hashed_on(state, text[at])
        rows[string] = state % buckets
    return rows


@kernel
def sum_rows(table: Floats, starts: Longs, rows: Ints) -> Floats:
    """Add up `table[rows[starts[w]:starts[w + 1]]]` for each w."""
    sums = np.zeros((len(starts) - 1, table.shape[1]), np.float32)
    for word in range(len(sums)):
        for row in rows[starts[word] : starts[word + 1]]:
            for column in range(table.shape[1]):
                sums[word, column] += table[row, column]
    return sums
