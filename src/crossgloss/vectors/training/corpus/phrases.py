"""Join two words that stand together far more often than by chance, as in `new_york`."""

from collections.abc import Iterable, Iterator

import numpy as np

from crossgloss.core.arrays import Ints, Longs
from crossgloss.text.collocations import count_pairs, is_collocation

JOINER = "_"

_MOST_PAIRS = 1 << 25


def _pair_keys(tokens: Ints) -> Longs:
    """Number each two neighbours. A key is negative if either is a line end."""
    return tokens[:-1].astype(np.int64) << 32 | tokens[1:]


def find_phrases(blocks: Iterable[Ints], counts: Longs, min_count: int) -> Longs:
    """Return the sorted keys, `first << 32 | second`, of the pairs that are phrases."""

    def frequent_pairs() -> Iterator[Longs]:
        last = np.empty(0, np.int32)
        for block in blocks:
            tokens, last = np.concatenate((last, block)), block[-1:]
            found, is_frequent = _pair_keys(tokens), counts[tokens] >= min_count
            yield found[(found >= 0) & is_frequent[:-1] & is_frequent[1:]]

    keys, sums = count_pairs(frequent_pairs(), _MOST_PAIRS)
    keys, sums = keys[sums >= min_count], sums[sums >= min_count]
    return keys[is_collocation(sums, counts[keys >> 32], counts[keys & 0xFFFFFFFF], counts.sum())]


def join_phrases(blocks: Iterable[Ints], phrases: Longs, ids: Ints) -> Iterator[Ints]:
    """Replace each phrase by its number. Of two that overlap, the first is taken."""
    last = np.empty(0, np.int32)
    for block in blocks:
        tokens = np.concatenate((last, block))
        keys = _pair_keys(tokens)
        indices = np.minimum(np.searchsorted(phrases, keys), len(phrases) - 1)
        starts = np.flatnonzero(phrases[indices] == keys)
        run_starts = np.maximum.accumulate(np.where(np.diff(starts, prepend=-2) > 1, starts, 0))
        starts = starts[(starts - run_starts) % 2 == 0]
        # The last word may begin a phrase that ends in the next block.
        held = 0 if len(tokens) - 2 in starts[-1:] else 1
        tokens[starts] = ids[indices[starts]]
        tokens = np.delete(tokens, starts + 1)
        yield tokens[: len(tokens) - held]
        last = tokens[len(tokens) - held :]
    yield last
