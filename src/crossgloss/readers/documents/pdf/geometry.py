"""What stands on a page, in points from the left and from the top as its text is read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

# Gaps, in font sizes, that part two words and two cells or columns.
WORD_GAP, CELL_GAP = 0.15, 0.9


class Box(NamedTuple):
    """A rectangle. A rule is one with no height or no width."""

    left: float
    right: float
    top: float
    bottom: float


class Placed(Protocol):
    """Anything that fills a rectangle."""

    @property
    def box(self) -> Box:
        """Where it stands."""


Item = TypeVar("Item", bound=Placed)


@dataclass(slots=True)
class Word:
    """Letters that are drawn in one go, with no space.

    `order` counts them as they are drawn. A gap before them of over `least_gap` is a space.
    """

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    order: int
    least_gap: float = WORD_GAP
    box: Box = field(init=False)

    def __post_init__(self) -> None:
        # From the top of a capital to the baseline, since the heights that fonts state mislead.
        self.box = Box(self.left, self.right, self.baseline - 0.7 * self.size, self.baseline)


@dataclass
class Page:
    """The words of a page that run in one direction, with the rules that are drawn among them."""

    number: int
    box: Box
    words: list[Word] = field(default_factory=list)
    across: list[Box] = field(default_factory=list)
    down: list[Box] = field(default_factory=list)


def around(boxes: Iterable[Box]) -> Box:
    """Return the smallest box that holds all these."""
    lefts, rights, tops, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), max(rights), min(tops), max(bottoms))


def middle(box: Box) -> float:
    """Return the place halfway across a box."""
    return (box.left + box.right) / 2


def holds(outer: Box, inner: Box) -> bool:
    """Tell whether the middle of `inner` lies in `outer`."""
    x, y = middle(inner), (inner.top + inner.bottom) / 2
    return outer.left <= x <= outer.right and outer.top <= y <= outer.bottom


def shared_width(first: Box, second: Box) -> float:
    """Measure how far two boxes stand under each other. A gap between them is negative."""
    return min(first.right, second.right) - max(first.left, second.left)


def are_level(first: Box, second: Box) -> bool:
    """Tell whether two boxes stand on one line, where a raised figure also does."""
    shared = min(first.bottom, second.bottom) - max(first.top, second.top)
    return shared > 0.3 * min(first.bottom - first.top, second.bottom - second.top)


def bands(items: Sequence[Item]) -> list[list[Item]]:
    """Group items from the top down, with a cut wherever a line could be drawn between them."""
    groups: list[list[Item]] = []
    reached = -float("inf")
    for item in sorted(items, key=lambda each: each.box.top):
        if item.box.top >= reached:
            groups.append([])
        groups[-1].append(item)
        reached = max(reached, item.box.bottom)
    return groups
