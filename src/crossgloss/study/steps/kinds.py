"""What all kinds of step have in common."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from crossgloss.core import options

StepTable = Mapping[str, Any]
Inputs = Mapping[str, Path]
"""What a step reads from the steps before it, under their names in the study file."""

ScoreRow = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    """A step's `scores`, which join its run's row, and further tables by name."""

    scores: ScoreRow = field(default_factory=dict)
    details: dict[str, list[ScoreRow]] = field(default_factory=dict)


@dataclass(frozen=True)
class Kind:
    """A kind of step. `run` writes what later steps need to the path that it is given."""

    name: str
    options: Mapping[str, Any]
    """The type of each option. Those of type Path or list[Path] are read from the data folder."""
    prepare: Callable[[StepTable, set[str]], StepTable]
    """Refuses wrong values, given the names of its inputs, and gives the options to run with."""
    run: Callable[[StepTable, Inputs, Path], Outcome]
    required: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    """Steps that it reads if the experiment has them."""


def keys_of(model: type[options.Options], *leaving_out: str) -> dict[str, Any]:
    """Take a step's keys, with their types, from the options of its job."""
    keys = {}
    for name, option in model.model_fields.items():
        flag = options.marker(option, options.Flag)
        keys[name] = flag.kind if flag and flag.kind and not flag.parse else option.annotation
    return {name: kind for name, kind in keys.items() if name not in ("resume", *leaving_out)}
