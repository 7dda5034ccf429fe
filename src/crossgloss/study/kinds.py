"""What all kinds of step have in common."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Options = Mapping[str, Any]
Inputs = Mapping[str, Path]
"""What a step reads from the steps before it, under their names in the study file."""

Row = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    """A step's `scores`, which join its run's row, and further tables by name."""

    scores: Row = field(default_factory=dict)
    details: dict[str, list[Row]] = field(default_factory=dict)


@dataclass(frozen=True)
class Kind:
    """A kind of step. `run` writes what later steps need to the path that it is given."""

    name: str
    options: Mapping[str, Any]
    """The type of each option. Those of type Path or list[Path] are read from the data folder."""
    required: tuple[str, ...]
    needs: tuple[str, ...]
    uses: tuple[str, ...]
    """Steps that it reads if the experiment has them."""
    prepare: Callable[[Options, set[str]], Options]
    """Refuses wrong values, given the names of its inputs, and gives the options to run with."""
    run: Callable[[Options, Inputs, Path], Outcome]


def options_of(function: Callable[..., Any], *leaving_out: str) -> dict[str, Any]:
    """Take a step's options from a function's signature, so that the two cannot drift apart."""
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    return {
        parameter.name: parameter.annotation
        for parameter in parameters
        if parameter.default is not parameter.empty
        and parameter.name not in ("progress", "resume", "output", *leaving_out)
    }
