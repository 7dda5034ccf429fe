"""A text as arrays of token ids."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from crossgloss.core.arrays import Ints, Longs, Mask


@dataclass(frozen=True, eq=False)
class TokenIds:
    """Sentence `i` is `tokens[ends[i]:ends[i + 1]]`, and token `n` is `words[n]`."""

    words: Sequence[str]
    tokens: Ints
    ends: Longs

    @cached_property
    def ids(self) -> dict[str, int]:
        """Each word's id."""
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def counts(self) -> Longs:
        """How often each word occurs."""
        return np.bincount(self.tokens, minlength=len(self.words))

    def remapped(self, spellings: Sequence[str]) -> "TokenIds":
        """Spell each word anew. Those that then agree share an id."""
        ids = {word: at for at, word in enumerate(dict.fromkeys(spellings))}
        table = np.array([ids[word] for word in spellings], np.int32)
        return TokenIds(list(ids), table[self.tokens], self.ends)

    def count(self, word: str) -> int:
        """Say how often a word occurs, which may be never."""
        return int(self.counts[self.ids[word]]) if word in self.ids else 0

    def respelt(self, positions: Sequence[int] | Longs, words: Sequence[str]) -> "TokenIds":
        """Put other words at some positions. The old words keep their ids."""
        ids, tokens = dict(self.ids), self.tokens.copy()
        tokens[positions] = [ids.setdefault(word, len(ids)) for word in words]
        return TokenIds(list(ids), tokens, self.ends)

    def only(self, is_kept: Mask) -> "TokenIds":
        """Leave out the other tokens."""
        ends = self.ends - np.flatnonzero(~is_kept).searchsorted(self.ends)
        return TokenIds(self.words, self.tokens[is_kept], ends)

    def head(self, sentences: int) -> "TokenIds":
        """Take the first sentences, with only the words that occur in them."""
        used, tokens = np.unique(self.tokens[: self.ends[sentences]], return_inverse=True)
        words = [self.words[at] for at in used.tolist()]
        return TokenIds(words, tokens.astype(np.int32), self.ends[: sentences + 1])


class TokenIdBuilder:
    """Collects sentences, and gives each new word the next id."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self._tokens, self._ends = array("i"), array("q", [0])

    def add(self, words: Iterable[str]) -> None:
        """Append one sentence."""
        self._tokens.extend(map(self._ids.__getitem__, words))
        self._ends.append(len(self._tokens))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def finish(self) -> TokenIds:
        """Hand over all that was added, and keep none of it."""
        text = TokenIds(list(self._ids), np.asarray(self._tokens), np.asarray(self._ends))
        self._clear()
        return text
