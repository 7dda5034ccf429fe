"""Tell the words that stand together far more often than by chance."""

from collections.abc import Iterable

import numpy as np

from crossgloss.core.arrays import Longs, Mask

_LEAST_NPMI = 0.5


def is_collocation(together: Longs, first: Longs, second: Longs, tokens: int) -> Mask:
    """Test the counts of pairs of words by normalised pointwise mutual information (Bouma 2009).

    Unlike word2phrase's score, it means the same at any size of corpus.
    """
    joint, by_chance = together / tokens, (first / tokens) * (second / tokens)
    return np.asarray(np.log(joint / by_chance) > -_LEAST_NPMI * np.log(joint))


def count_pairs(blocks: Iterable[Longs], most: int = 1 << 24) -> tuple[Longs, Longs]:
    """Give the distinct keys in order, and their counts. Past `most`, the rarest are forgotten."""
    keys, sums = np.empty(0, np.int64), np.empty(0, np.int64)
    waiting: list[Longs] = []
    for block in blocks:
        waiting.append(block)
        # Merging only when as much waits as is merged keeps the time near linear.
        if sum(map(len, waiting)) > len(keys):
            keys, sums = _merged(keys, sums, waiting, most)
            waiting = []
    return _merged(keys, sums, waiting, most)


def _merged(keys: Longs, sums: Longs, waiting: list[Longs], most: int) -> tuple[Longs, Longs]:
    new_keys, new_sums = np.unique(np.concatenate([keys[:0], *waiting]), return_counts=True)
    keys, sums = np.concatenate((keys, new_keys)), np.concatenate((sums, new_sums))
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    keys, sums = keys[order[firsts]], np.add.reduceat(sums[order], firsts)
    if len(keys) > most:
        kept = sums > np.partition(sums, -most // 2)[-most // 2]
        return keys[kept], sums[kept]
    return keys, sums
