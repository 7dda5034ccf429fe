"""Tell which rows of an earlier run may be kept."""

import json
import logging
import math
from collections.abc import Iterator
from itertools import chain

from crossgloss.errors import InputError
from crossgloss.explainers.explainer import Explainer
from crossgloss.explainers.shards import Result, Row, explain_shard
from crossgloss.highlights.explanation import Explanation, FailedRow
from crossgloss.text.files import FilePath
from crossgloss.text.journal import Journal

logger = logging.getLogger(__name__)

# How far a score may move with the pairs that share its batch.
_BATCH_NOISE = 1e-3


def skip_finished(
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
            result = parse_result(line, journal.source, number)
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


def parse_result(line: str | bytes, path: FilePath, number: int) -> Result:
    """Read one line that `explain_file` wrote."""
    try:
        fields = json.loads(line)
        return FailedRow(**fields) if "error" in fields else Explanation.from_dict(fields)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError("this is not a line that `explain` wrote.", path, number) from error
