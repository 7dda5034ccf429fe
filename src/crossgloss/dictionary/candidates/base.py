"""What a candidate generator is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress
from crossgloss.dictionary.entry import Pair
from crossgloss.dictionary.inputs import Inputs
from crossgloss.dictionary.lexicon import NONE, Lexicon

Features = dict[str, Floats]
"""By name, a value for each word and candidate, or for each word alone. NaN is "not known"."""


@dataclass(frozen=True)
class Resources:
    """What generators are made from: the user's inputs, and the words of both languages.

    `spans` counts the phrases that the parallel text aligns with each word.
    """

    inputs: Inputs
    source: Lexicon
    target: Lexicon
    spans: Mapping[Pair, int]
    progress: Progress


class Proposals(NamedTuple):
    """A row of target indices for each word, the best first, filled with `NONE`.

    `describe` takes a slice of those words and the candidates that all the generators proposed for
    them, and returns this generator's features.
    """

    candidates: Longs
    describe: Callable[[slice, Longs], Features]


class CandidateGenerator(ABC):
    """One kind of evidence, which proposes translations and describes those of the others too.

    Attributes:
        name: What `evidence` calls it. The ranker knows its features as `NAME.feature`.
        backs: It is named as evidence for a candidate in which this feature reaches this value.
    """

    name: str
    backs: tuple[str, float] | None = None

    @abstractmethod
    def propose(self, words: Sequence[str], progress: Progress) -> Proposals:
        """Find candidates for folded source words."""

    def without(self, words: Collection[str]) -> Self:
        """Return the generator as it would be if these words had not been among the seeds."""
        return self


def padded(rows: Sequence[Sequence[int] | Longs], width: int) -> Longs:
    """Cut or fill each row to `width`."""
    table = np.full((len(rows), width), NONE, np.int64)
    for at, row in enumerate(rows):
        table[at, : min(len(row), width)] = row[:width]
    return table
