"""Read pairs with their gold labels, counting every row that is left out."""

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike

from crossgloss.batch.rows import Rows
from crossgloss.core.arrays import Mask
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.files.opening import FilePath
from crossgloss.nli.data.gold import read_highlights
from crossgloss.nli.data.sentence_pairs import PairRow, read_pair_rows
from crossgloss.nli.highlights.explanation import FailedRow
from crossgloss.nli.labels import model_labels, standard_label
from crossgloss.nli.pairs import Both, Pair

logger = logging.getLogger(__name__)

# SNLI writes a dash where its annotators did not agree, and its numbered copies write -1.
_NO_LABEL = ("", "-", "-1")
_ROWS_NAMED = 5
_ROWS_BETWEEN_STEPS = 10_000


@dataclass(frozen=True, slots=True)
class LabelledPair:
    """A pair with its label and, where people marked any, a mark for each spaced word.

    `targets` are the probabilities to learn in place of the label, where a teacher gave any.
    """

    id: str
    pair: Pair
    label: str
    highlights: Both[Mask] | None = None
    targets: tuple[float, ...] | None = None


@dataclass(frozen=True)
class LabelledReader:
    """How to read labelled files. `gold_labels` names the labels 0, 1, 2 of a numbered file."""

    columns: Mapping[str, str] | None = None
    encoding: str | None = None
    gold_labels: Sequence[str] | None = None
    progress: Progress = no_progress

    def read(self, path: Rows, limit: int | None = None) -> tuple[list[LabelledPair], int]:
        """Return a file's usable pairs, from its first `limit` rows, and how many were skipped."""
        names = () if self.gold_labels is None else model_labels(self.gold_labels)
        numbered = {str(number): name for number, name in enumerate(names)}
        examples: list[LabelledPair] = []
        counts: Counter[str] = Counter()
        rows = read_pair_rows(path, columns=self.columns, encoding=self.encoding)
        path = path if isinstance(path, str | PathLike) else "the rows"
        for number, row in enumerate(islice(rows, limit)):
            if not number % _ROWS_BETWEEN_STEPS:
                self.progress(Step("Reading pairs", number, None, "rows"))
            result = _labelled(row, path, numbered, counts) if isinstance(row, PairRow) else row
            if isinstance(result, LabelledPair):
                examples.append(result)
            elif result is not None:
                counts["bad"] += 1
                if counts["bad"] <= _ROWS_NAMED:
                    logger.warning("%s, %s", path, result.error)
        _report(path, counts)
        if not examples:
            problem = "no row has a pair and a label; if the labels have another heading, give"
            raise InputError(f"{problem} `columns={{'label': 'NAME'}}`.", path)
        return examples, counts["bad"] + counts["unlabelled"]


def _labelled(
    row: PairRow, path: FilePath, numbered: Mapping[str, str], counts: Counter[str]
) -> LabelledPair | FailedRow | None:
    # A column with one empty cell comes out of pandas as floats.
    spelling = re.sub(r"^(-?\d+)[.,]0+$", r"\1", (row.label or "").strip())
    if spelling in _NO_LABEL:
        counts["unlabelled"] += 1
        return None
    if spelling.isdecimal() and numbered and spelling not in numbered:
        problem = f"the label is {spelling}, and `gold_labels` names 0 to {len(numbered) - 1}"
        raise InputError(f"{problem}; number the labels from 0.", path, row.record.line)
    if spelling.isdecimal() and not numbered:
        raise InputError(
            f"the label is the number {spelling}, and data sets differ in what that means. Name "
            "the labels in order, as in `gold_labels='entailment,neutral,contradiction'`.",
            path,
            row.record.line,
        )
    try:
        highlights, disagrees = read_highlights(row.record.fields, row.pair)
    except InputError as error:
        return FailedRow(row.id, f"line {row.record.line}: {error}")
    counts["disagreeing"] += disagrees
    label = numbered.get(spelling) or standard_label(spelling)
    return LabelledPair(row.id, row.pair, label, highlights)


def _report(path: FilePath, counts: Counter[str]) -> None:
    if counts["bad"]:
        logger.warning("%s: rows skipped as unreadable: %s.", path, f"{counts['bad']:,}")
    if counts["unlabelled"]:
        logger.info("%s: rows skipped for having no label: %s.", path, f"{counts['unlabelled']:,}")
    if counts["disagreeing"]:
        message = "%s: rows whose stars and indices disagree: %s. The stars were used."
        logger.info(message, path, f"{counts['disagreeing']:,}")
