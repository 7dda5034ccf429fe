"""A premise and a hypothesis, with their tokens."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias, TypeVar

from crossgloss.core.errors import InputError
from crossgloss.text.words import Token, tokenize

_T = TypeVar("_T")

# Whatever exists once for each sentence is a tuple, indexed by side.
Both: TypeAlias = tuple[_T, _T]
PREMISE, HYPOTHESIS = SIDES = (0, 1)
SIDE_NAMES = ("premise", "hypothesis")
MAX_CHARACTERS = 1_000_000

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Pair:
    """Two texts that a model can judge. An empty or unreadable one is refused."""

    premise: str
    hypothesis: str

    def __post_init__(self) -> None:
        for side, text in zip(SIDE_NAMES, self.texts, strict=True):
            if not isinstance(text, str):
                raise InputError(f"the {side} is of type {type(text).__name__}; give a string.")
            if len(text) > MAX_CHARACTERS:
                size = f"{len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
                raise InputError(f"the {side} has {size}; split it.")
            if _SURROGATE.search(text):
                raise InputError(f"the {side} is not valid Unicode; check its encoding.")
            if not text[:1].isalnum() and not tokenize(text):
                raise InputError(f"the {side} is empty; give a sentence.")

    @classmethod
    def of(cls, given: Sequence[str] | Mapping[str, str]) -> "Pair":
        """Take two texts in order, or by their names."""
        try:
            if isinstance(given, str):
                raise TypeError("one text")
            first, second = [given[k] for k in SIDE_NAMES] if isinstance(given, Mapping) else given
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"found {given!r:.60}; give a premise and a hypothesis.") from error
        return cls(first, second)

    @property
    def texts(self) -> Both[str]:
        """The premise and the hypothesis."""
        return self.premise, self.hypothesis

    @cached_property
    def tokens(self) -> Both[list[Token]]:
        """The tokens of each."""
        return tokenize(self.premise), tokenize(self.hypothesis)
