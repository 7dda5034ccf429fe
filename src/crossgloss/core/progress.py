"""How long work tells its caller where it stands."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """The state of one task: `done` of `total` units, with a note such as the current loss."""

    task: str
    done: int
    total: int | None
    unit: str
    note: str = ""


Progress = Callable[[Step], None]


def no_progress(step: Step) -> None:
    """Ignore a step. This is the default wherever a function takes `progress`."""


def batches(
    count: int, size: int, progress: Progress = no_progress, task: str = "", unit: str = ""
) -> Iterator[slice]:
    """Cut `count` items into slices of `size`, and report a step before each."""
    for start in range(0, count, size):
        progress(Step(task, start, count, unit))
        yield slice(start, min(start + size, count))
