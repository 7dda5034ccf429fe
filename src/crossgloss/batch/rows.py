"""The one loop over the rows of a file: in order, streamed, resumable, here or on a cluster."""

import json
import logging
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain, islice, tee
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar

from crossgloss.batch.workers import alone_on_one_thread, map_in_order, open_workers
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step
from crossgloss.core.results import Result
from crossgloss.files.opening import STANDARD_INPUT, FilePath
from crossgloss.files.partial import open_partial

logger = logging.getLogger(__name__)

Row = TypeVar("Row")
Worker = TypeVar("Worker")
Answer = TypeVar("Answer", bound=Result)

_PATHS = ("model", "vectors", "encoder", "calibration")

Fields = dict[str, Any]
Rows = FilePath | Iterable[Any]
"""A file, or its rows in memory."""


@dataclass(frozen=True)
class RowSource(Generic[Row]):
    """Rows to be read once. `total` is None for a pipe."""

    name: FilePath
    rows: Iterator[Row]
    total: int | None

    @classmethod
    def open(
        cls,
        given: Rows,
        read: Callable[[Rows], Iterator[Row]],
        preview: Callable[[Row], object] | None = None,
    ) -> "RowSource[Row]":
        """Read a file through first, so that a fault in it does not surface after hours.

        `preview` is shown every row then, for which those of a pipe are held in memory.
        """
        is_path = isinstance(given, str | PathLike)
        name: Any = given if is_path else "the rows"
        source = given if isinstance(given, str | PathLike) else list(given)
        rows = read(source)
        if (first := next(rows, None)) is None:
            raise InputError("there are no rows here.", name)
        rows, again = chain([first], rows), None
        if is_path and (name == STANDARD_INPUT or not Path(name).is_file()):
            if preview is None:
                return cls(name, rows, None)
            rows, again = tee(rows)
        total = sum(1 for _ in (map(preview, rows) if preview else rows))
        return cls(name, again or read(source), total)


@dataclass(frozen=True)
class RowJob(Generic[Worker, Row, Answer]):
    """What is done to rows.

    Attributes:
        worker: The loaded model, which a cluster's workers make again as `type(worker)(**options)`.
        answer: Gives one result for each of a few rows. One with an `error` is a failure.
        step: The name and the unit of the progress.
    """

    source: RowSource[Row]
    worker: Worker
    options: Mapping[str, Any]
    answer: Callable[[Worker, Sequence[Row]], list[Answer]]
    shard_size: int
    cluster: str | None
    step: tuple[str, str]
    progress: Progress

    def results(self) -> Iterator[Answer]:
        """Yield each row's result."""
        return chain.from_iterable(self._answered(self._shards(), 0))

    def write(
        self,
        output: FilePath,
        signature: Mapping[str, Any],
        require_kept: Callable[[Row, Fields, bool], bool],
        *,
        resume: bool,
        adopt_output: bool = False,
    ) -> Iterator[tuple[Fields, bool]]:
        """Write a line for each row, and yield its fields and whether an earlier run made it.

        `require_kept(row, fields, needs_proof)` refuses an earlier line that does not belong, and
        says whether it has proved the line by working it out again. One proof is needed where the
        signature cannot tell: for a finished output, which `resume` adopts, and for a model with no
        weights to name it by, unless `resume` vouches for that.
        """
        shards, done, failed = self._shards(), 0, 0
        with open_partial(output, signature, adopt_output=resume and adopt_output) as file:
            needs_proof = file.adopted or not (resume or signature["weights"])
            for shard in shards:
                if not (lines := file.take(len(shard))):
                    shards = chain([shard], shards)
                    break
                for row, (number, line) in zip(shard, lines, strict=True):
                    try:
                        if require_kept(row, fields := json.loads(line), needs_proof):
                            needs_proof = False
                    except (KeyError, RecursionError, TypeError, ValueError) as error:
                        problem = getattr(error, "problem", "this is not a line that we wrote")
                        raise InputError(
                            f"{problem}; {file.remedy}.", file.source, number
                        ) from error
                    done, failed = done + 1, failed + ("error" in fields)
                    yield fields, True
            for results in self._answered(shards, done):
                file.add(written := [result.to_dict() for result in results])
                for fields in written:
                    done, failed = done + 1, failed + ("error" in fields)
                    yield fields, False
            require_a_usable_row(self.source.name, done, failed)

    def _shards(self) -> Iterator[list[Row]]:
        return iter(lambda: list(islice(self.source.rows, self.shard_size)), [])

    def _answered(self, shards: Iterable[list[Row]], done: int) -> Iterator[list[Answer]]:
        task, unit = self.step
        work = partial(self.answer, self.worker)
        if self.cluster:
            # A worker has a working directory of its own.
            options = {
                name: Path(value).resolve() if name in _PATHS and _exists(value) else value
                for name, value in self.options.items()
            }
            run = _Run(uuid.uuid4().hex, partial(type(self.worker), **options))
            work = partial(_on_worker, self.answer, run)
        self.progress(Step(task, done, self.source.total, unit))
        with open_workers(self.cluster) as workers:
            for results in map_in_order(work, shards, *workers):
                for error in filter(None, (getattr(result, "error", None) for result in results)):
                    logger.warning("%s, %s", self.source.name, error)
                yield results
                done += len(results)
                self.progress(Step(task, done, self.source.total, unit))


def require_a_usable_row(path: FilePath, rows: int, failed: int) -> None:
    """Refuse a file that gave nothing but errors, lest they pass for results or replace any."""
    if failed == rows:
        raise InputError("no row could be used; mend what is reported for each.", path)


def paths_among(*values: object) -> list[FilePath]:
    """Pick out the arguments that name files, which no output may replace."""
    return [value for value in values if isinstance(value, str | PathLike)]


def _exists(value: object) -> bool:
    return isinstance(value, str | PathLike) and Path(value).exists()


@dataclass(frozen=True)
class _Run:
    """Equal by name alone, which is how a worker knows that it has the model already."""

    name: str
    load: Callable[[], Any] = field(compare=False)


@lru_cache(maxsize=1)
def _loaded(run: _Run) -> Any:
    return run.load()


def _on_worker(answer: Callable[[Any, Any], list[Answer]], run: _Run, shard: Any) -> list[Answer]:
    with alone_on_one_thread():
        worker = _loaded(run)
    # Loading the model may have brought in torch, whose threads the first hold could not limit.
    with alone_on_one_thread():
        return answer(worker, shard)
