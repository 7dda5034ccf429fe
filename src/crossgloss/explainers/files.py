"""Explain every pair of a file: in order, streamed, and resumable."""

import json
import logging
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import TypeAlias, Unpack

from crossgloss.errors import InputError
from crossgloss.explainers.explainer import Explainer, Options
from crossgloss.explainers.remote import map_on_cluster
from crossgloss.highlights.explanation import Explanation, FailedRow
from crossgloss.nli.rows import PairRow, read_pair_rows
from crossgloss.nli.windows import Focus, focus
from crossgloss.progress import Progress, Step, no_progress
from crossgloss.text.files import FilePath, read_lines
from crossgloss.text.journal import Journal, open_journal, require_journaled_output
from crossgloss.text.records import require_a_usable_row

logger = logging.getLogger(__name__)

Row: TypeAlias = PairRow | FailedRow
Result: TypeAlias = Explanation | FailedRow

# How far a score may move with the pairs that share its batch.
_BATCH_NOISE = 1e-3


@dataclass(frozen=True)
class FileSummary:
    """The rows of a finished output. `resumed` of all its `rows` came from an earlier run."""

    rows: int
    failed: int
    resumed: int

    def to_dict(self) -> dict[str, int]:
        """Give what `explain --input PAIRS -o OUT --json` prints."""
        return asdict(self)


def explain_shard(explainer: Explainer, rows: Sequence[Row]) -> list[Result]:
    """Explain a few rows. The results depend on these rows alone, and keep their order."""
    results: dict[int, Result] = {}
    usable: list[tuple[int, PairRow, Focus]] = []
    for index, row in enumerate(rows):
        if isinstance(row, FailedRow):
            results[index] = row
            continue
        try:
            usable.append((index, row, focus(explainer.classifier, row.pair)))
        except InputError as error:
            results[index] = FailedRow(row.id, f"line {row.record.line}: {error}")
    attributions = explainer.attribute([read.pair for _, _, read in usable])
    for (index, row, read), found in zip(usable, attributions, strict=True):
        results[index] = replace(explainer.describe(row.pair, read, found), id=row.id)
    return [results[index] for index in range(len(rows))]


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
        resumed, failed, shards = _skip_finished(journal, shards, explainer)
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
        yield _parse(line, path, number)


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


def _skip_finished(
    journal: Journal, shards: Iterator[list[Row]], explainer: Explainer
) -> tuple[int, int, Iterator[list[Row]]]:
    """Pass over the shards that the journal holds whole.

    Gives the number of rows kept, how many of them failed, and the shards that remain.
    """
    kept = failed = 0
    unproven = journal.adopted
    for shard in shards:
        if not (lines := journal.take(len(shard))):
            return kept, failed, chain([shard], shards)
        for row, (number, line) in zip(shard, lines, strict=True):
            result = _parse(line, journal.source, number)
            if not _answers(result, row, explainer):
                problem = "this result is of another input or method; leave out --resume."
                raise InputError(problem, journal.source, number)
            if unproven and isinstance(result, Explanation):
                _require_same_again(result, row, explainer, journal.source, number)
                unproven = False
            failed += isinstance(result, FailedRow)
        kept += len(shard)
    return kept, failed, shards


def _answers(result: Result, row: Row, explainer: Explainer) -> bool:
    if isinstance(result, FailedRow) or isinstance(row, FailedRow):
        return explain_shard(explainer, [row]) == [result]
    found = result.id, result.premise.text, result.hypothesis.text, result.method
    return found == (row.id, *row.pair.texts, explainer.method)


def _require_same_again(
    earlier: Explanation, row: Row, explainer: Explainer, path: FilePath, line: int
) -> None:
    """A finished output records no options, so one of its rows is explained again."""
    (again,) = explain_shard(explainer, [row])
    if isinstance(again, FailedRow) or not _alike(earlier, again):
        problem = "this result is of another model or options; leave out --resume."
        raise InputError(problem, path, line)
    logger.info("%s: line %d comes out the same again, so its rows are kept.", path, line)


def _alike(first: Explanation, second: Explanation) -> bool:
    def numbers(found: Explanation) -> list[float]:
        scores = [token.score or 0 for token in (*found.premise.tokens, *found.hypothesis.tokens)]
        return [found.model_calls, *found.probabilities.values(), *scores]

    return list(first.probabilities) == list(second.probabilities) and all(
        math.isclose(*pair, abs_tol=_BATCH_NOISE)
        for pair in zip(numbers(first), numbers(second), strict=False)
    )


def _parse(line: str | bytes, path: FilePath, number: int) -> Result:
    try:
        fields = json.loads(line)
        return FailedRow(**fields) if "error" in fields else Explanation.from_dict(fields)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError("this is not a line that `explain` wrote.", path, number) from error
