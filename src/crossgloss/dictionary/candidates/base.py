"""What every kind of evidence does, and the words among which it chooses."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress
from crossgloss.dictionary.mapping.retrieval import rarity
from crossgloss.text.lemmas import Lemmatizer
from crossgloss.text.words import fold

NONE = -1
"""Fills a row of candidates."""

Features = dict[str, Floats]
"""By name, a value for each word and candidate, or for each word alone. NaN is "not known"."""


@dataclass(frozen=True, eq=False)
class Inventory:
    """The words of one language, in lower case and the most frequent first."""

    words: Sequence[str]
    lemmatize: Lemmatizer
    spellings: Mapping[str, str]

    @classmethod
    def of(cls, words: Iterable[str], lemmatize: Lemmatizer) -> "Inventory":
        """Keep the first spelling of each word."""
        spellings: dict[str, str] = {}
        for word in words:
            spellings.setdefault(fold(word), word)
        return cls(list(spellings), lemmatize, spellings)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each word's place."""
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def lemmas(self) -> list[str]:
        """Each word's lemma."""
        return self.lemmatize(self.words)

    def places(self, words: Iterable[str]) -> Longs:
        """Find words, with `NONE` for those that are missing."""
        return np.array([self.numbers.get(word, NONE) for word in words], np.int64)

    def rarities(self, words: Iterable[str]) -> Floats:
        """The log of each word's rank. A missing word comes last."""
        places = self.places(words)
        return rarity(np.where(places == NONE, len(self.words), places))


class Opinion(Protocol):
    """What one kind of evidence thinks of some words."""

    @property
    def proposals(self) -> Longs:
        """A row of candidates for each word."""

    def describe(self, rows: slice, pool: Longs) -> Features:
        """Describe the candidates in `pool` for those of the words."""


class EvidenceKind(Protocol):
    """One kind of evidence."""

    @property
    def name(self) -> str:
        """Its features are named `NAME.something`."""

    def consider(self, words: Sequence[str], progress: Progress) -> Opinion:
        """Look at source words, in lower case."""

    def without(self, words: Collection[str]) -> "EvidenceKind":
        """Be as if these words had not been among the seeds."""


def padded(rows: Sequence[Sequence[int]], width: int) -> Longs:
    """Cut or fill each row to `width`."""
    table = np.full((len(rows), width), NONE, np.int64)
    for at, row in enumerate(rows):
        table[at, : min(len(row), width)] = row[:width]
    return table
