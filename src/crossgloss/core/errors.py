"""The one error that users are meant to see.

Messages, logged ones too, name an option in backticks as Python spells it: `max_words`, or with a
value, `architecture='glove'`. A front end that spells options otherwise calls `respell`.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike

_OPTION = re.compile(r"`(\w+)(?:=([^`]+))?`")
_ITEM = re.compile(r"'(\w+)': '([^']*)'")


class InputError(ValueError):
    """Input that cannot be used. The message says where, what was found and what to do.

    Attributes:
        problem: The message without its place.
        path: The file at fault, if there is one.
        line: Its line, counted from 1, if that is known.
    """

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

    def __reduce__(self) -> tuple[type["InputError"], tuple[object, ...]]:
        return type(self), (self.problem, self.path, self.line)

    @property
    def options(self) -> list[str]:
        """The options that the message names, as keywords."""
        return [mention[1] for mention in _OPTION.finditer(self.problem)]


class ModelUnavailableError(InputError):
    """A model could not be loaded, which is no fault of the row or the request that needed it."""


@contextmanager
def loading_on_demand() -> Iterator[None]:
    """Blame a failure on the model, and not on the row or the request that first needed it."""
    try:
        yield
    except InputError as error:
        raise ModelUnavailableError(error.problem, error.path) from error


def full_temporary_folder(error: OSError) -> OSError:
    """Name the folder in the failure to write a temporary file, which has no name of its own."""
    from tempfile import gettempdir  # `--help` imports this module.

    advice = f"{error.strerror}; make room, or set TMPDIR to a folder that has some."
    return OSError(error.errno, advice, error.filename or gettempdir())


def flag(option: str) -> str:
    """Spell an option as the command line does."""
    return "--" + option.replace("_", "-")


def respell(message: str, flags: Mapping[str, str]) -> str:
    """Write the options that a message names as the `flags` that stand for them."""

    def spell(mention: re.Match[str]) -> str:
        name, value = mention.groups()
        if name not in flags:
            return mention[0]
        if value in (None, "True"):
            return flags[name]
        items = [f"{role}={heading}" for role, heading in _ITEM.findall(value)]
        return " ".join(f"{flags[name]} {item}" for item in items or [value.strip("'")])

    return _OPTION.sub(spell, message)


def require_range(option: str, value: float, low: float, high: float) -> None:
    """Refuse a number outside `low` to `high`, both included. NaN is outside every range."""
    if not low <= value <= high:
        raise InputError(f"`{option}` is {value}; give a value from {low:,} to {high:,}.")


def require_choice(option: str, value: str, choices: Collection[str]) -> None:
    """Refuse a name that is not among `choices`."""
    if value not in choices:
        raise InputError(f"`{option}` is {value!r}; choose one of {', '.join(choices)}.")
