"""Explain every pair of a file: in order, streamed, and resumable."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Unpack

from crossgloss.errors import InputError
from crossgloss.explainers.explainer import Explainer, Options
from crossgloss.explainers.remote import map_on_cluster
from crossgloss.explainers.resuming import parse_result, skip_finished
from crossgloss.explainers.shards import Result, Row, explain_shard
from crossgloss.highlights.explanation import FailedRow
from crossgloss.nli.rows import read_pair_rows
from crossgloss.progress import Progress, Step, no_progress
from crossgloss.text.files import FilePath, read_lines
from crossgloss.text.journal import open_journal, require_journaled_output
from crossgloss.text.records import require_a_usable_row

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class FileSummary:
    """The rows of a finished output. `resumed` of all its `rows` came from an earlier run."""

    rows: int
    failed: int
    resumed: int

    def to_dict(self) -> dict[str, int]:
        """Give what `explain --input PAIRS -o OUT --json` prints."""
        return asdict(self)


def explain_rows(
    path: FilePath,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
    **options: Unpack[Options],
) -> Iterator[Result]:
    """Yield an `Explanation`, or a `FailedRow`, for each row of a file of pairs."""
    rows, total = _open_rows(path, columns, encoding)
    explainer = Explainer(**options)
    shards = _shards(rows, explainer.shard_size)
    results = _explain_shards(explainer, shards, options, cluster)
    return chain.from_iterable(_reported(results, path, 0, total, progress))


def explain_file(
    path: FilePath,
    output: FilePath,
    *,
    resume: bool = False,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
    **options: Unpack[Options],
) -> FileSummary:
    """Write one line of JSON to `output` for each row of a file of pairs.

    Lines collect in `OUTPUT.partial` until the last is done. With `resume`, the rows that it holds
    are kept, provided that they match the input and were made with the same options. `cluster` is
    the address of a Dask scheduler whose workers are to share the rows.
    """
    given = path, options.get("vectors"), options.get("model")
    inputs = [item for item in given if isinstance(item, str | PathLike)]
    require_journaled_output(output, inputs)
    rows, total = _open_rows(path, columns, encoding)
    explainer = Explainer(**options)
    shards = _shards(rows, explainer.shard_size)
    with open_journal(output, explainer.signature, resume=resume, adopt_output=True) as journal:
        resumed, failed, shards = skip_finished(journal, shards, explainer)
        done = resumed
        explained = _explain_shards(explainer, shards, options, cluster)
        for results in _reported(explained, path, resumed, total, progress):
            journal.add([result.to_dict() for result in results])
            done += len(results)
            failed += sum(isinstance(result, FailedRow) for result in results)
        require_a_usable_row(path, done, failed)
    return FileSummary(done, failed, resumed)


def read_explanations(path: FilePath) -> Iterator[Result]:
    """Read back what `explain_file` wrote."""
    for number, line in enumerate(read_lines(path), 1):
        yield parse_result(line, path, number)


def _open_rows(
    path: FilePath, columns: Mapping[str, str] | None, encoding: str | None
) -> tuple[Iterator[Row], int | None]:
    """Open the input and, unless it is a pipe, read it through to count and check it."""
    rows = read_pair_rows(path, columns=columns, encoding=encoding)
    first = next(rows, None)
    if first is None:
        raise InputError("there are no pairs in this file.", path)
    if not Path(path).is_file():
        return chain([first], rows), None
    return read_pair_rows(path, columns=columns, encoding=encoding), 1 + sum(1 for _ in rows)


def _shards(rows: Iterator[Row], size: int) -> Iterator[list[Row]]:
    while shard := list(islice(rows, size)):
        yield shard


def _explain_shards(
    explainer: Explainer, shards: Iterable[list[Row]], options: Options, cluster: str | None
) -> Iterator[list[Result]]:
    if cluster is None:
        return (explain_shard(explainer, shard) for shard in shards)
    return map_on_cluster(explain_shard, shards, options, cluster)


def _reported(
    shards: Iterable[list[Result]], path: FilePath, done: int, total: int | None, progress: Progress
) -> Iterator[list[Result]]:
    """Pass results on, warning of failed rows and telling of progress."""
    progress(Step("Explaining", done, total, "pairs"))
    for results in shards:
        for result in results:
            if isinstance(result, FailedRow):
                logger.warning("%s, %s", path, result.error)
        yield results
        done += len(results)
        progress(Step("Explaining", done, total, "pairs"))
