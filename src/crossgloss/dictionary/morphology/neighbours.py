"""Tell which common words stand before and after a text's tokens."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from crossgloss.core.arrays import Ints, Longs
from crossgloss.dictionary.token_file import Tier
from crossgloss.text.collocations import count_pairs

CONTEXTS = 301
"""A neighbour is one of 299 common forms, any other form, or the edge of the sentence."""

_EDGE = CONTEXTS - 1
_MOST_COUNTED = 32_000_000


class Neighbours:
    """The contexts of a text. Those before a token are numbered first, and then those after it."""

    def __init__(self, forms: Tier) -> None:
        self._tokens = forms.tokens
        ranks = np.full(len(forms.words), _EDGE - 1, np.int32)
        commonest = np.argsort(-forms.counts, kind="stable")[:_EDGE]
        ranks[commonest] = np.arange(len(commonest))
        self._contexts: Ints = ranks[forms.of]

    def at(self, positions: Longs) -> tuple[Ints, Ints]:
        """Name the context before each of some tokens, and the one after it."""
        tokens, sentences = self._tokens, self._tokens.sentences_at(positions)
        before = self._contexts[tokens.ids[positions - 1]]
        after = self._contexts[tokens.ids.take(positions + 1, mode="clip")]
        before[positions == tokens.ends[sentences]] = _EDGE
        after[positions + 1 == tokens.ends[sentences + 1]] = _EDGE
        return before, after + CONTEXTS

    def counts(self, groups: Ints, size: int) -> csr_array:
        """Count the contexts of `size` groups of readings, such as the lemmas, a row for each."""
        cells = np.ones(len(groups), np.int32), (groups, np.arange(len(groups)))
        return csr_array(cells, (size, len(groups))) @ self._counts

    @cached_property
    def _counts(self) -> csr_array:
        keys, counts = count_pairs(self._keys())
        shape = len(self._contexts), 2 * CONTEXTS
        return csr_array((counts.astype(np.int32), np.divmod(keys, shape[1])), shape)

    def _keys(self) -> Iterator[Longs]:
        """Pair each token with its contexts. Of a large text, an even sample is enough."""
        step = len(self._tokens) // _MOST_COUNTED + 1
        for _, ids, ends in islice(self._tokens.blocks(), 0, None, step):
            rows, own = ids.astype(np.int64) * 2 * CONTEXTS, self._contexts[ids]
            before, after = np.roll(own, 1), np.roll(own, -1)
            before[ends[:-1]] = after[ends[1:] - 1] = _EDGE
            yield from (rows + before, rows + after + CONTEXTS)
