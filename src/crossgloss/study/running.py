"""Run the steps that are not stored yet, each as soon as its inputs are."""

import logging
import time
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import asdict, dataclass
from graphlib import TopologicalSorter
from pathlib import Path

from crossgloss.batch.cluster import SchedulerLostError
from crossgloss.batch.workers import alone_on_one_thread, result_of
from crossgloss.core.errors import InputError
from crossgloss.core.logs import collected_warnings
from crossgloss.core.progress import Progress, Step
from crossgloss.files.manifest import MANIFEST, read_manifest, write_manifest
from crossgloss.files.output import replacing_folder
from crossgloss.study.planning import PlannedStep, kind_of
from crossgloss.study.steps.kinds import Outcome

logger = logging.getLogger(__name__)

KIND = "study step"
FORMAT = 1
_OUTPUT = "output"


@dataclass(frozen=True)
class Stored:
    """A finished step, with the warnings that it gave and the CPU time that it took."""

    outcome: Outcome
    warnings: list[str]
    cpu_seconds: float


@dataclass(frozen=True)
class Ledger:
    """By name: the steps that are stored, and why the others failed. `ran` of them ran now."""

    stored: dict[str, Stored]
    failures: dict[str, str]
    ran: int


def run_task(task: PlannedStep, store: Path) -> None:
    """Run one step, wherever this is called. Its folder appears only once it is whole."""
    kind = kind_of(task.role)
    if not store.is_dir():
        raise InputError("a worker cannot see this folder; workers must share it.", store)
    inputs = {
        name: store / source.name / _OUTPUT if isinstance(source, PlannedStep) else source
        for name, source in task.inputs.items()
    }
    with (
        alone_on_one_thread(),
        collected_warnings() as warnings,
        replacing_folder(store / task.name, KIND) as temporary,
    ):
        started = time.process_time()
        outcome = kind.run(task.options, inputs, temporary / _OUTPUT)
        stored = Stored(outcome, warnings, time.process_time() - started)
        write_manifest(temporary, KIND, FORMAT, asdict(stored))


def read_stored(folder: Path) -> Stored:
    """Read a finished step."""
    fields = read_manifest(folder, KIND, FORMAT)
    try:
        return Stored(Outcome(**fields["outcome"]), fields["warnings"], fields["cpu_seconds"])
    except (KeyError, TypeError) as error:
        raise InputError(
            "this step is damaged; delete it, and it will run again.", folder
        ) from error


def run_tasks(
    tasks: Iterable[PlannedStep],
    store: Path,
    executor: Executor,
    in_flight: int,
    progress: Progress,
) -> Ledger:
    """Run each distinct step once. A failure stops only the steps that follow from it."""
    by_name = {task.name: task for task in tasks}
    before = {
        name: [source.name for source in task.inputs.values() if isinstance(source, PlannedStep)]
        for name, task in by_name.items()
    }
    order = TopologicalSorter(before)
    order.prepare()
    stored: dict[str, Stored] = {}
    failures: dict[str, str] = {}
    ready: list[str] = []
    running: dict[Future[None], str] = {}
    ran = 0
    while order.is_active():
        progress(Step("Running", len(stored) + len(failures), len(by_name), "steps"))
        ready += order.get_ready()
        if ready and len(running) < in_flight:
            name = ready.pop(0)
            if (store / name / MANIFEST).is_file():
                stored[name] = read_stored(store / name)
            elif causes := [failures[source] for source in before[name] if source in failures]:
                failures[name] = causes[0]
            else:
                running[executor.submit(run_task, by_name[name], store)] = name
                continue
            order.done(name)
            continue
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            name = running.pop(future)
            try:
                result_of(future)
                stored[name] = read_stored(store / name)
                ran += 1
            except SchedulerLostError:
                raise
            except Exception as error:
                reason = str(error) if isinstance(error, InputError | OSError) else repr(error)
                failures[name] = f"{by_name[name].role}: {reason}"
                logger.warning("A step failed, and the others go on. %s", failures[name])
            order.done(name)
    return Ledger(stored, failures, ran)
