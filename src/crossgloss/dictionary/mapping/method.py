"""What every way of fitting a mapping is made of."""

from collections.abc import Callable
from dataclasses import dataclass

from crossgloss.core.arrays import Floats
from crossgloss.core.progress import Progress

Matrices = tuple[Floats | None, Floats | None]
"""A matrix for each side; None leaves a side where it is."""


@dataclass(frozen=True)
class Problem:
    """The seeds' vectors, row for row. `negatives` makes those of each side's frequent words."""

    sources: Floats
    targets: Floats
    negatives: Callable[[], tuple[Floats, Floats]]
    rounds: int
    progress: Progress


@dataclass(frozen=True)
class MappingMethod:
    """One way to bring two spaces together.

    Attributes:
        fit: Finds the matrices.
        as_in_paper: It takes raw vectors, one translation a word, and 5,000 words by default.
        iterative: A fit is costly, so `auto` does not try it, and few folds are held out.
    """

    fit: Callable[[Problem], Matrices]
    as_in_paper: bool = False
    iterative: bool = False
