"""All the chance in training: which words are kept, how far windows reach, and negative samples.

It is drawn ahead, so that the training kernels are plain functions of their arrays and can fetch
rows before they need them.
"""

import numpy as np
from numpy.typing import NDArray

from crossgloss.core.arrays import Ints, Longs
from crossgloss.kernels.compiling import inner, kernel
from crossgloss.kernels.simd import address_of, prefetch

LINE_END = -1
"""Stands between the lines of an encoded corpus. No window crosses it."""

REUSE_GAP = 12
"""How many windows after one use a negative sample has its next."""

RADIUS_RUN = 32
"""So many tokens in a row share a radius, which lets the CPU predict the loops over a window."""

CERTAIN = 1 << 32
"""A probability of 1, in the whole numbers that random bits are compared with."""

_AHEAD = 24


@inner
def random_bits(seed: int, index: int) -> tuple[int, int]:
    """Draw two 32-bit numbers: item `index` of the SplitMix64 stream that starts at `seed`."""
    bits = np.uint64(seed) + np.uint64(index) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return np.int64(bits >> np.uint64(32)), np.int64(bits & np.uint64(CERTAIN - 1))  # type: ignore[return-value]


@kernel
def draw_windows(
    tokens: Ints, keep: Longs, window: int, shrink: bool, seed: int
) -> tuple[Ints, Ints, Ints]:
    """Drop words by their chance to `keep`, then return those left with each one's window.

    A window is a start and a stop among the words left. With `shrink`, its radius is uniform in
    1 to `window`.
    """
    words = np.empty(len(tokens), np.int32)
    starts = np.empty(len(tokens), np.int32)
    stops = np.empty(len(tokens), np.int32)
    kept = line_start = 0
    radius = window
    for index in range(len(tokens) + 1):
        word = tokens[index] if index < len(tokens) else LINE_END
        chance, reach = random_bits(seed, index)
        if shrink and not index & (RADIUS_RUN - 1):
            radius = 1 + (reach * window >> 32)
        if word == LINE_END:
            for position in range(max(line_start, kept - window), kept):
                stops[position] = min(stops[position], kept)
            line_start = kept
            continue
        # Writing first and counting after avoids a branch that no CPU can predict.
        place = np.uint64(kept)
        words[place] = word
        starts[place] = max(kept - radius, line_start)
        stops[place] = kept + radius + 1
        kept += chance < keep[np.uint64(word)]
    return words[:kept], starts[:kept], stops[:kept]


def alias_table(weights: NDArray[np.float64]) -> NDArray[np.uint32]:
    """Prepare weights for `draw_negatives`, by Vose's method: a share, a word and its alias."""
    shares = weights * (len(weights) / weights.sum())
    table = np.empty((len(weights), 3), np.uint32)
    table[:, 0] = CERTAIN - 1
    table[:, 1] = table[:, 2] = np.arange(len(weights))
    small, large = np.flatnonzero(shares < 1), np.flatnonzero(shares >= 1)
    _pair_off(shares, np.append(small, 0), len(small), large, table)
    return table


@kernel
def _pair_off(
    shares: NDArray[np.float64], small: Longs, smalls: int, large: Longs, table: NDArray[np.uint32]
) -> None:
    """Fill up each small share from a large one. Both lists are stacks."""
    larges = len(large)
    while smalls and larges:
        smalls -= 1
        word, alias = small[smalls], large[larges - 1]
        table[word, 0] = shares[word] * (CERTAIN - 1)
        table[word, 2] = alias
        shares[alias] = max(shares[alias] + shares[word] - 1, 0.0)
        if shares[alias] < 1:
            small[smalls] = alias
            smalls, larges = smalls + 1, larges - 1


@kernel
def draw_negatives(
    table: NDArray[np.uint32], positions: int, negative: int, fresh: int, seed: int
) -> Ints:
    """Give each position `negative` negative samples, of which the first `fresh` are new draws.

    The others are the first ones of the position `REUSE_GAP` earlier. Their rows are still in the
    cache, and their contexts are other words.
    """
    samples = np.empty((positions, negative), np.int32)
    for position in range(positions):
        drawn = negative if position < REUSE_GAP else fresh
        for draw in range(drawn):
            coming, _ = random_bits(seed, (position + _AHEAD) * negative + draw)
            prefetch(address_of(table) + (coming * len(table) >> 32) * table.strides[0])
            place, chance = random_bits(seed, position * negative + draw)
            word = np.uint64(place * len(table) >> 32)
            samples[position, draw] = table[word, np.uint64(1 + (chance > table[word, 0]))]
    for position in range(REUSE_GAP, positions):
        row, earlier = np.uint64(position), np.uint64(position - REUSE_GAP)
        for draw in range(negative - fresh):
            samples[row, np.uint64(fresh + draw)] = samples[earlier, draw]
    return samples
