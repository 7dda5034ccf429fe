"""Read a study file, and spread each experiment's grid into runs."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import product
from pathlib import Path
from typing import Any

from crossgloss.core.errors import InputError, require_choice
from crossgloss.files.manifest import read_toml

FORMAT = 1
MAX_RUNS = 10_000

ROLES = (
    *("vectors", "target", "seeds", "test", "analogies", "similarity", "dictionary"),
    *("classifier", "explainer"),
)
"""The tables that describe steps, in an order in which each follows those that it reads."""

VIEWS = ("size", "correlation", "cutoffs", "examples", "cost")

Tables = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Cell:
    """One point of a grid: its value on each axis, and the options of each of its steps."""

    labels: Mapping[str, Any]
    tables: Tables


@dataclass(frozen=True)
class Experiment:
    """One table of the report. `show` names its plots and further tables."""

    title: str
    note: str
    show: Sequence[str]
    cells: Sequence[Cell]


@dataclass(frozen=True)
class Study:
    """A study file, with the folders in which its paths are looked up, in order."""

    title: str
    data: Sequence[Path]
    experiments: Sequence[Experiment]


def require_known(keys: Mapping[str, Any], known: Sequence[str]) -> None:
    """Refuse a key that means nothing here, and guess what was meant."""
    for key in keys.keys() - known:
        close = get_close_matches(key, known, 1)
        advice = f"did you mean {close[0]}?" if close else f"use {', '.join(known)}."
        raise InputError(f"unknown key {key!r}; {advice}")


def read_study(path: Path) -> Study:
    """Read a study, naming the experiment in which a mistake lies."""
    document = read_toml(path, FORMAT)
    place = ""
    try:
        require_known(document, ("title", "data", "defaults", "experiment"))
        defaults = _tables(document.get("defaults", {}))
        if not isinstance(document.get("experiment"), list):
            raise InputError("found no [[experiment]]; write at least one.")
        experiments = []
        for number, table in enumerate(document["experiment"], 1):
            place = f"experiment {number}: "
            experiments.append(_experiment(table, number, defaults))
    except InputError as error:
        raise InputError(place + error.problem, path) from error
    names = document.get("data", ".")
    data = [path.parent / str(name) for name in (names if isinstance(names, list) else [names])]
    return Study(str(document.get("title", path.stem)), data, experiments)


def _experiment(table: Any, number: int, defaults: Tables) -> Experiment:
    require_known(_table(table, "an experiment"), ("title", "note", "show", "grid", *ROLES))
    show = table.get("show", [])
    show = show if isinstance(show, list) else [show]
    for view in show:
        require_choice("show", view, VIEWS)
    own = _tables({role: table[role] for role in ROLES if role in table})
    axes = dict(_axes(_table(table.get("grid", {}), "grid")))
    if not 0 < (runs := math.prod(map(len, axes.values()))) <= MAX_RUNS:
        raise InputError(f"the grid has {runs:,} runs; give it 1 to {MAX_RUNS:,}.")
    cells = []
    for point in product(*axes.values()):
        layers = [own, *(changes for _, changes in point)]
        labels = {name: label for name, (label, _) in zip(axes, point, strict=True)}
        cells.append(Cell(labels, _merge(defaults, layers)))
    title = str(table.get("title", f"Experiment {number}"))
    return Experiment(title, str(table.get("note", "")), show, cells)


def _axes(grid: Mapping[str, Any]) -> Iterator[tuple[str, list[tuple[Any, Tables]]]]:
    """Read axes: `step.option = [values]`, or `name.label = {changes}` for each label."""
    for name, axis in grid.items():
        if name not in ROLES:
            labelled = _table(axis, f"grid.{name}").items()
            yield name, [(label, _tables(changes)) for label, changes in labelled]
            continue
        for option, values in _table(axis, f"grid.{name}").items():
            if not isinstance(values, list):
                raise InputError(f"grid.{name}.{option} must be a list of values.")
            yield f"{name}.{option}", [(value, {name: {option: value}}) for value in values]


def _merge(defaults: Tables, layers: Sequence[Tables]) -> Tables:
    """Fill the defaults into the steps that an experiment names, except those with a `path`."""
    merged: dict[str, dict[str, Any]] = {}
    for layer in layers:
        for role, options in layer.items():
            merged[role] = {**merged.get(role, {}), **options}
    return {
        role: merged[role] if "path" in merged[role] else {**defaults.get(role, {}), **merged[role]}
        for role in ROLES
        if role in merged
    }


def _tables(value: Any) -> Tables:
    require_known(_table(value, "each value of a named axis, and defaults,"), ROLES)
    return {role: _table(options, role) for role, options in value.items()}


def _table(value: Any, name: str) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{name} must be a table, not {value!r}.")
    return value
