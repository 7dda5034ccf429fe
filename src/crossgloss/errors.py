"""The one error that users are meant to see."""

from collections.abc import Collection
from os import PathLike


class InputError(ValueError):
    """Input that cannot be used. The message says where, what was found and what to do."""

    def __init__(
        self, problem: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        self.problem = problem
        self.path = path
        self.line = line
        place = [] if path is None else ["standard input" if path == "-" else str(path)]
        if line is not None:
            place.append(f"line {line}")
        super().__init__(f"{', '.join(place)}: {problem}" if place else problem)


def flag(option: str) -> str:
    """Spell an option as the command line does."""
    return "--" + option.replace("_", "-")


def require_range(option: str, value: float, low: float, high: float) -> None:
    """Refuse a number outside `low` to `high`, both included. NaN is outside every range."""
    if not low <= value <= high:
        raise InputError(f"{option} is {value}; give a value from {low:,} to {high:,}.")


def require_choice(option: str, value: str, choices: Collection[str]) -> None:
    """Refuse a name that is not among `choices`."""
    if value not in choices:
        raise InputError(f"{option} is {value!r}; choose one of {', '.join(choices)}.")
