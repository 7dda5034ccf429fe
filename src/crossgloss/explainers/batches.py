"""Explain every pair of a file: in order, streamed, and resumable."""

import json
import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from crossgloss.batch.rows import Fields, RowJob, Rows, RowSource, paths_among
from crossgloss.core.errors import InputError, ModelUnavailableError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.core.results import Result
from crossgloss.explainers.explainer import Explainer, Task, explain_tasks
from crossgloss.explainers.migration import upgrade_stopped_run
from crossgloss.explainers.options import (
    ExplainerOptions,
    ExplainFileOptions,
    ExplainRowsOptions,
    Perturbation,
    SelectionName,
)
from crossgloss.files.opening import FilePath, read_lines
from crossgloss.files.partial import require_lines_output
from crossgloss.nli.data.sentence_pairs import PairRow, read_pair_rows
from crossgloss.nli.highlights.explanation import Explanation, FailedRow
from crossgloss.nli.loading import Model
from crossgloss.vectors.vectors import VectorSource

logger = logging.getLogger(__name__)

Explained: TypeAlias = Explanation | FailedRow
_Job: TypeAlias = RowJob[Explainer, PairRow | FailedRow, Explained]

# How far a score may move with the pairs that share its batch.
_BATCH_NOISE = 1e-3


@dataclass(frozen=True)
class FileSummary(Result):
    """The rows of a finished output. `resumed` of all its `rows` came from an earlier run."""

    rows: int
    failed: int
    resumed: int


@takes(ExplainRowsOptions, ExplainerOptions)
def explain_rows(
    path: Rows,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
    model: Model | None = None,
    labels: Sequence[str] | None = None,
    vectors: VectorSource | None = None,
    method: str | None = None,
    perturbation: Perturbation | None = None,
    max_calls: int | None = None,
    seed: int = 0,
    selection: SelectionName = "tuned",
    edit: bool = False,
    target: str | None = None,
    raw: bool = False,
    device: str = "cpu",
) -> Iterator[Explained]:
    """Explain the rows of a file one after the other, without holding them all.

    Args:
        path: A file of pairs, or rows in memory.

    Returns:
        An `Explanation`, or a `FailedRow`, for each row.

    Example:
        ```python
        labels = [result.label for result in crossgloss.explain_rows("pairs.tsv")]
        ```
    """
    given = locals()
    return _job(
        path, ExplainRowsOptions.among(given), ExplainerOptions.among(given), progress
    ).results()


@takes(ExplainFileOptions, ExplainerOptions)
def explain_file(
    path: Rows,
    output: FilePath,
    *,
    resume: bool = False,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
    model: Model | None = None,
    labels: Sequence[str] | None = None,
    vectors: VectorSource | None = None,
    method: str | None = None,
    perturbation: Perturbation | None = None,
    max_calls: int | None = None,
    seed: int = 0,
    selection: SelectionName = "tuned",
    edit: bool = False,
    target: str | None = None,
    raw: bool = False,
    device: str = "cpu",
) -> FileSummary:
    """Write one line of JSON for each row of a file of pairs.

    Args:
        path: A file of pairs, or rows in memory.
        output: Lines collect in `OUTPUT.partial` until the last is done. A stopped run goes on
            from there if the rows, the model and the options are the same, and is else refused.

    Returns:
        How many rows there were, and how many failed.

    Example:
        ```python
        crossgloss.explain_file("pairs.tsv", "explained.jsonl", resume=True)
        ```
    """
    reading, options = ExplainFileOptions.among(given := locals()), ExplainerOptions.among(given)
    require_lines_output(output, paths_among(path, vectors, model))
    job = _job(path, reading, options, progress)
    upgrade_stopped_run(output)
    rows = failed = resumed = 0
    require_kept = partial(_require_kept, job.worker)
    for fields, kept in job.write(
        output, job.worker.signature, require_kept, resume=resume, adopt_output=True
    ):
        rows, failed, resumed = rows + 1, failed + ("error" in fields), resumed + kept
    return FileSummary(rows, failed, resumed)


def read_explanations(path: FilePath) -> Iterator[Explained]:
    """Read back what `explain_file` wrote."""
    for number, line in enumerate(read_lines(path), 1):
        try:
            yield _restored(json.loads(line))
        except (KeyError, RecursionError, TypeError, ValueError) as error:
            raise InputError("this is not a line that `explain` wrote.", path, number) from error


def _restored(fields: Fields) -> Explained:
    return FailedRow(**fields) if "error" in fields else Explanation.from_dict(fields)


def _job(
    path: Rows, reading: ExplainRowsOptions, options: ExplainerOptions, progress: Progress
) -> _Job:
    read = partial(read_pair_rows, columns=reading.columns, encoding=reading.encoding)
    source = RowSource.open(path, read)
    explainer = Explainer(**options.given())
    sharing = explainer.shard_size, reading.cluster, ("Explaining", "pairs"), progress
    return RowJob(source, explainer, options.given(), _explain_shard, *sharing)


def _explain_shard(explainer: Explainer, rows: Sequence[PairRow | FailedRow]) -> list[Explained]:
    results: dict[int, Explained] = {}
    tasks: dict[int, Task] = {}
    for index, row in enumerate(rows):
        if isinstance(row, FailedRow):
            results[index] = row
            continue
        try:
            tasks[index] = explainer.task(row.pair)
        except ModelUnavailableError:
            raise
        except InputError as error:
            results[index] = FailedRow(row.id, f"line {row.record.line}: {error}")
    for index, found in zip(tasks, explain_tasks([*tasks.values()]), strict=True):
        results[index] = replace(found, id=rows[index].id)
    return [results[index] for index in range(len(rows))]


def _require_kept(
    explainer: Explainer, row: PairRow | FailedRow, fields: Fields, needs_proof: bool
) -> bool:
    result = _restored(fields)
    if isinstance(result, FailedRow) or isinstance(row, FailedRow):
        (again,) = _explain_shard(explainer, [row])
        if (type(again), again.id) != (type(result), result.id):
            raise InputError("this result is of another input or method")
        return False
    found = result.id, result.premise.text, result.hypothesis.text, result.method
    if found != (row.id, *row.pair.texts, explainer.method):
        raise InputError("this result is of another input or method")
    if not needs_proof:
        return False
    (again,) = _explain_shard(explainer, [row])
    if isinstance(again, FailedRow) or not _alike(result, again):
        raise InputError("this result is of another model or options")
    logger.info("Row %s comes out the same again, so the earlier rows are kept.", row.id)
    return True


def _alike(first: Explanation, second: Explanation) -> bool:
    def numbers(found: Explanation) -> list[float]:
        scores = [token.score or 0 for token in (*found.premise.tokens, *found.hypothesis.tokens)]
        return [found.model_calls, *found.probabilities.values(), *scores]

    asked = [(list(found.probabilities), found.target, found.raw) for found in (first, second)]
    return asked[0] == asked[1] and all(
        math.isclose(*pair, abs_tol=_BATCH_NOISE)
        for pair in zip(numbers(first), numbers(second), strict=False)
    )
