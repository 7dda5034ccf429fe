"""Check every run of a study, and turn the runs into steps that they share."""

import glob
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import TypeAdapter, ValidationError

from crossgloss import __version__
from crossgloss.core.errors import InputError
from crossgloss.study.grid import Cell, Experiment, Study, require_known
from crossgloss.study.steps.kinds import Kind, StepTable

# A module is imported only if its steps are used, so a study of vectors never loads torch.
_KINDS = {
    "vectors": "vectors:VECTORS",
    "target": "vectors:VECTORS",
    "analogies": "vectors:ANALOGIES",
    "similarity": "vectors:SIMILARITY",
    "seeds": "dictionary:PAIRS",
    "test": "dictionary:PAIRS",
    "dictionary": "dictionary:DICTIONARY",
    "classifier": "nli:CLASSIFIER",
    "explainer": "nli:EXPLAINER",
}
_NEEDED_BY_VIEW = {
    "size": ("analogies",),
    "correlation": ("analogies", "dictionary"),
    "cutoffs": ("dictionary",),
    "examples": ("dictionary",),
    "cost": ("explainer",),
}


@dataclass(frozen=True)
class PlannedStep:
    """One step. `name` holds a hash of its options and of the content of all that it reads."""

    name: str
    role: str
    options: StepTable
    inputs: Mapping[str, "PlannedStep | Path"]


@dataclass(frozen=True)
class PlannedRun:
    """The steps behind one row of an experiment's table."""

    labels: Mapping[str, Any]
    tasks: Mapping[str, PlannedStep]


def kind_of(role: str) -> Kind:
    """Find the kind of step that a table of the study file describes."""
    kind: Kind = resolve_name(f"crossgloss.study.steps.{_KINDS[role]}")
    return kind


def plan_study(study: Study, path: Path) -> list[list[PlannedRun]]:
    """List each experiment's runs, or name the first mistake in them."""
    planner = _Planner(study.data)
    planned = []
    for experiment in study.experiments:
        try:
            planned.append([planner.plan(cell) for cell in experiment.cells])
            _check_views(experiment, planned[-1])
        except InputError as error:
            raise InputError(f"{experiment.title}: {error}", path) from error
    return planned


def _check_views(experiment: Experiment, runs: Sequence[PlannedRun]) -> None:
    for view in experiment.show:
        if any(role not in run.tasks for run in runs for role in _NEEDED_BY_VIEW[view]):
            raise InputError(f"show = {view!r} needs {' and '.join(_NEEDED_BY_VIEW[view])}.")
    if "size" in experiment.show and "vectors.words" not in runs[0].labels:
        raise InputError("show = 'size' needs vectors.words in the grid.")
    if not all(run.tasks for run in runs):
        raise InputError("there is nothing to run; add a table such as [experiment.analogies].")


class _Planner:
    def __init__(self, data: Sequence[Path]) -> None:
        self._data = [folder.resolve() for folder in data]
        self._digests: dict[Path, str] = {}

    def plan(self, cell: Cell) -> PlannedRun:
        made: dict[str, PlannedStep | Path] = {}
        for role, table in cell.tables.items():
            try:
                made[role] = self._step(role, table, made)
            except InputError as error:
                raise InputError(f"{role}: {error}") from error
        tasks = {role: task for role, task in made.items() if isinstance(task, PlannedStep)}
        return PlannedRun(cell.labels, tasks)

    def _step(
        self, role: str, table: StepTable, made: Mapping[str, PlannedStep | Path]
    ) -> PlannedStep | Path:
        if "path" in table and role in ("vectors", "target"):
            if len(table) > 1:
                raise InputError("a path gives finished vectors, so no other key can go with it.")
            return self._existing(table["path"])
        kind = kind_of(role)
        require_known(table, list(kind.options))
        if missing := [key for key in kind.required if key not in table]:
            raise InputError(f"{missing[0]} is missing.")
        if missing := [need for need in kind.needs if need not in made]:
            raise InputError(f"this needs a {missing[0]} table; an empty one takes the defaults.")
        inputs = {name: made[name] for name in (*kind.needs, *kind.uses) if name in made}
        typed = {key: self._typed(key, value, kind.options[key]) for key, value in table.items()}
        options = kind.prepare(typed, set(inputs))
        identity = json.dumps([__version__, options, inputs], default=self._key, sort_keys=True)
        digest = hashlib.sha256(identity.encode()).hexdigest()[:20]
        return PlannedStep(f"{kind.name}-{digest}", role, options, inputs)

    def _typed(self, key: str, value: Any, expected: Any) -> Any:
        if expected is Path:
            return self._existing(value)
        if expected == list[Path]:
            patterns = value if isinstance(value, list) else [value]
            return [path for pattern in patterns for path in self._matching(pattern)]
        if expected == str | Path and any((folder / str(value)).is_dir() for folder in self._data):
            return self._existing(value)
        try:
            adapter = TypeAdapter(expected, config={"arbitrary_types_allowed": True})
            return adapter.validate_json(json.dumps(value, default=str), strict=True)
        except ValidationError as error:
            raise InputError(f"{key} is {value!r}. {error.errors()[0]['msg']}.") from error

    def _matching(self, pattern: Any) -> list[Path]:
        for folder in self._data:
            if names := glob.glob(str(pattern), root_dir=folder):  # noqa: PTH207
                return [folder / name for name in sorted(names)]
        return [self._existing(pattern)]

    def _existing(self, name: Any) -> Path:
        for folder in self._data:
            if isinstance(name, str) and name and (folder / name).exists():
                return folder / name
        folders = " or ".join(map(str, self._data))
        raise InputError(f"there is no {name!r} in {folders}; check it, or give `data`.")

    def _key(self, item: PlannedStep | Path) -> str:
        """Stand for a step by its name, and for a file or a folder by a hash of its content."""
        if isinstance(item, PlannedStep):
            return item.name
        if item not in self._digests:
            digest = hashlib.sha256()
            for path in filter(Path.is_file, [item, *sorted(item.rglob("*"))]):
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
            self._digests[item] = digest.hexdigest()
        return self._digests[item]
