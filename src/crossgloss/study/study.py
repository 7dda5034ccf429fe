"""`run_study`: from a study file to its tables, plots and report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from crossgloss.batch.workers import open_workers
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.files.manifest import MANIFEST, read_manifest, write_manifest
from crossgloss.files.opening import FilePath
from crossgloss.files.output import clear_scratch, replacing_folder, require_output
from crossgloss.report.sections import Section
from crossgloss.report.study import write_study
from crossgloss.study.grid import Experiment, read_study
from crossgloss.study.options import StudyOptions
from crossgloss.study.planning import PlannedRun, plan_study
from crossgloss.study.running import Ledger, run_tasks
from crossgloss.study.steps.kinds import ScoreRow

KIND = "study"
FORMAT = 1

_ALWAYS_SHOWN = ("baselines", "viterbi")


@dataclass(frozen=True)
class StudyResult:
    """The tables of a study. Of its `steps`, `ran` ran now and `failed` did not finish.

    `cpu_seconds` is what all finished steps took, whenever they ran.
    """

    sections: Sequence[Section]
    steps: int
    ran: int
    failed: int
    cpu_seconds: float

    def to_dict(self) -> dict[str, Any]:
        """Convert to what `study run --json` prints."""
        experiments = [
            {"title": section.title, "rows": section.rows, "failures": section.failures}
            for section in self.sections
        ]
        counts = {"steps": self.steps, "ran": self.ran, "failed": self.failed}
        return {"experiments": experiments, **counts, "cpu_seconds": self.cpu_seconds}


@takes(StudyOptions)
def run_study(
    study: FilePath,
    output: FilePath,
    *,
    data: FilePath | Sequence[FilePath] = (),
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress = no_progress,
) -> StudyResult:
    """Run a study file's grids, and write `results.csv`, `results.md` and `report.html`.

    Args:
        study: A TOML file of experiments.
        output: The folder for the steps and the report. Steps that it already holds are reused.

    Returns:
        Each experiment's table, and how many steps ran.

    Example:
        ```python
        result = crossgloss.run_study("studies/makrai.toml", "makrai", data="data", jobs=2)
        result.sections[0].rows
        ```
    """
    options = StudyOptions.among(locals())
    described = read_study(Path(study))
    if folders := [data] if isinstance(data, str | PathLike) else data:
        described = replace(described, data=list(map(Path, folders)))
    folder = Path(output).resolve()
    require_output(output, inputs=[study, *described.data], folder=KIND)
    if folder.exists() and any(folder.iterdir()):
        read_manifest(folder, KIND, FORMAT)
    runs = plan_study(described, Path(study))
    tasks = [task for experiment in runs for run in experiment for task in run.tasks.values()]
    with open_workers(options.cluster, options.jobs) as (executor, in_flight):
        _prepare(folder)
        ledger = run_tasks(tasks, folder / "steps", executor, in_flight, progress)
    sections = [_section(*pair, ledger) for pair in zip(described.experiments, runs, strict=True)]
    write_study(folder, described.title, sections)
    return StudyResult(
        sections,
        steps=len(ledger.stored) + len(ledger.failures),
        ran=ledger.ran,
        failed=len(ledger.failures),
        cpu_seconds=sum(step.cpu_seconds for step in ledger.stored.values()),
    )


def _prepare(folder: Path) -> None:
    if not folder.exists():
        with replacing_folder(folder, KIND) as temporary:
            write_manifest(temporary, KIND, FORMAT, {})
    elif not (folder / MANIFEST).exists():
        # An empty folder may be a mount point, which cannot be replaced.
        write_manifest(folder, KIND, FORMAT, {})
    (folder / "steps").mkdir(exist_ok=True)
    clear_scratch(folder / "steps")


def _section(experiment: Experiment, runs: Sequence[PlannedRun], ledger: Ledger) -> Section:
    rows, failures, warnings = [], [], []
    details: dict[str, list[ScoreRow]] = {}
    for run in runs:
        labels = {axis: _label(value) for axis, value in run.labels.items()}
        name = ", ".join(map(str, labels.values())) or "the run"
        rows.append(dict(labels))
        for role, task in run.tasks.items():
            if task.name in ledger.failures:
                failures.append(f"{name}: {ledger.failures[task.name]}")
                continue
            step = ledger.stored[task.name]
            prefix = "target " if role == "target" else ""
            rows[-1] |= {prefix + key: value for key, value in step.outcome.scores.items()}
            warnings += [f"{role}: {warning}" for warning in step.warnings]
            for view, extra in step.outcome.details.items():
                if view in (*experiment.show, *_ALWAYS_SHOWN):
                    details.setdefault(view, []).extend(labels | row for row in extra)
    return Section(
        title=experiment.title,
        note=experiment.note,
        axes=tuple(runs[0].labels),
        rows=rows,
        details=details,
        show=experiment.show,
        failures=list(dict.fromkeys(failures)),
        warnings=list(dict.fromkeys(warnings)),
    )


def _label(value: Any) -> Any:
    return " + ".join(map(str, value)) if isinstance(value, list) else value
