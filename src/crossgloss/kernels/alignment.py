"""Expectation and maximisation for word alignment, over a hash table of the pairs that meet."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossgloss.core.arrays import Floats, Ints, Longs
from crossgloss.kernels.compiling import inner, kernel
from crossgloss.kernels.rows import row_address
from crossgloss.kernels.simd import prefetch

EMPTY = -1
LONGEST_SENTENCE = 200


@inner
def _home(keys: Longs, key: int) -> int:
    """Find where to look for a key first. The table's size is a power of two."""
    return int((np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)) & (len(keys) - 1)


@inner
def _fetch(table: NDArray[Any], keys: Longs, source: int, targets: Ints) -> None:
    """Start to fetch the rows of a word's pairs, which lie all over a large table."""
    for target in targets:
        prefetch(row_address(table, _home(keys, int(np.int64(source) << 32 | target))))


@inner
def _slot(keys: Longs, key: int) -> int:
    """Find where a key is, or would go."""
    mask, at = len(keys) - 1, _home(keys, key)
    while keys[at] != key and keys[at] != EMPTY:
        at = (at + 1) & mask
    return at


@kernel
def enter_pairs(
    sources: Ints, source_ends: Longs, targets: Ints, target_ends: Longs, keys: Longs
) -> bool:
    """Enter `source << 32 | target` for all words that meet, unless the table gets too full."""
    room = len(keys) * 3 // 4
    for line in range(len(source_ends) - 1):
        left = sources[source_ends[line] : source_ends[line + 1]]
        right = targets[target_ends[line] : target_ends[line + 1]]
        for source in left:
            _fetch(keys, keys, source, right)
        for source in left:
            for target in right:
                key = np.int64(source) << 32 | target
                at = _slot(keys, int(key))
                room -= keys[at] == EMPTY
                keys[at] = key
                if not room:
                    return False
    return True


@kernel
def expect_links(
    sources: Ints,
    source_ends: Longs,
    targets: Ints,
    target_ends: Longs,
    keys: Longs,
    probs: Floats,
    counts: Floats,
    null: Floats,
    null_counts: Floats,
    tension: float,
    partners: Ints,
) -> None:
    """Add each link's posterior to `counts`. Each slot has P(t | s) and P(s | t) in `probs`.

    With no `tension` this is IBM Model 1: `null` is P(t | NULL). With it, links near the
    diagonal are likelier (Dyer et al. 2013), and both directions must agree (Liang et al. 2006).
    Each target token's partner is the position of the source token that it likely has, or -1.
    """
    slots = np.empty((LONGEST_SENTENCE, LONGEST_SENTENCE), np.int64)
    forward = np.empty((LONGEST_SENTENCE, LONGEST_SENTENCE))
    backward = np.empty((LONGEST_SENTENCE, LONGEST_SENTENCE))
    for line in range(len(source_ends) - 1):
        left = sources[source_ends[line] : source_ends[line + 1]]
        right = targets[target_ends[line] : target_ends[line + 1]]
        totals = np.zeros(len(right))
        for source in left:
            _fetch(keys, keys, source, right)
            _fetch(probs, keys, source, right)
            _fetch(counts, keys, source, right)
        for i in range(len(left)):
            total = 1e-4
            for j in range(len(right)):
                at = slots[i, j] = _slot(keys, int(np.int64(left[i]) << 32 | right[j]))
                near = 1 / (1 + tension * abs((i + 0.5) / len(left) - (j + 0.5) / len(right)))
                forward[i, j], backward[i, j] = probs[at, 0] * near, probs[at, 1] * near
                totals[j] += forward[i, j]
                total += backward[i, j]
            backward[i, : len(right)] /= total
        for j in range(len(right)):
            totals[j] += null[right[j]] + 1e-30
            null_counts[right[j]] += null[right[j]] / totals[j]
            best, partner = 0.5, -1
            for i in range(len(left)):
                link = forward[i, j] / totals[j]
                if link > best:
                    best, partner = link, source_ends[line] + i
                counts[slots[i, j]] += np.sqrt(link * backward[i, j]) if tension else link
            partners[target_ends[line] + j] = partner
