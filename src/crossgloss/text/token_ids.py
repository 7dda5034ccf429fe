"""A text as arrays of token ids."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count

import numpy as np

from crossgloss.core.arrays import Ints, Longs


class Counted:
    """The `words` of a text, and the `counts` of how often each occurs."""

    words: Sequence[str]
    counts: Longs

    @cached_property
    def ids(self) -> dict[str, int]:
        """Each word's id."""
        return dict(zip(self.words, count(), strict=False))

    def count(self, word: str) -> int:
        """Say how often a word occurs, which may be never."""
        return int(self.counts[self.ids[word]]) if word in self.ids else 0


class TokenIds(Counted):
    """Sentence `i` is `tokens[ends[i]:ends[i + 1]]`, and token `n` is `words[n]`."""

    def __init__(self, words: Sequence[str], tokens: Ints, ends: Longs) -> None:
        self.words, self.tokens, self.ends = words, tokens, ends
        self.counts = np.bincount(tokens, minlength=len(words))


class TokenIdBuilder:
    """Collects sentences, and gives each new word the next id."""

    def __init__(self) -> None:
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self._tokens, self._ends = array("i"), array("q", [0])

    def add(self, words: Iterable[str]) -> None:
        """Append one sentence."""
        self._tokens.extend(map(self._ids.__getitem__, words))
        self._ends.append(len(self._tokens))

    def finish(self) -> TokenIds:
        """Hand over all that was added."""
        return TokenIds(list(self._ids), np.asarray(self._tokens), np.asarray(self._ends))
