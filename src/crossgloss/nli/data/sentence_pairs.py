"""Read sentence pairs from a file, in our layout or that of a public data set."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

from crossgloss.batch.rows import Rows, paths_among
from crossgloss.core.errors import InputError
from crossgloss.files.columns import Headings
from crossgloss.files.opening import FilePath
from crossgloss.files.records import Record, as_records
from crossgloss.nli.highlights.explanation import FailedRow
from crossgloss.nli.pairs import SIDE_NAMES, Pair

# Ours first; then those of SNLI, MultiNLI, XNLI and e-SNLI; then SICK's.
_HEADINGS: dict[str, tuple[str, ...]] = {
    "premise": ("premise", "sentence1", "sentence_A"),
    "hypothesis": ("hypothesis", "sentence2", "sentence_B"),
    "label": ("label", "gold_label", "entailment_judgment", "entailment_label"),
    "id": ("id", "pairID", "uid", "idx"),
}


@dataclass(frozen=True, slots=True)
class PairRow:
    """A usable row. `label` is as the file has it, and `record` holds all of its columns."""

    id: str
    pair: Pair
    label: str | None
    record: Record


def read_pair_rows(
    rows: Rows, *, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> Iterator[PairRow | FailedRow]:
    """Read every row, in order. A row without an id gets its number, counted from 1.

    `columns` maps `premise`, `hypothesis`, `label` or `id` to the file's own heading.
    """
    headings = Headings(_HEADINGS, columns or {})
    required = headings.required("premise", "hypothesis")
    if not isinstance(rows, str | PathLike):
        required = [headings.of(role) for role in ("premise", "hypothesis", "label")]
    advice = "Add one, or give `columns={'premise': 'NAME', 'hypothesis': 'NAME'}`."
    records = as_records(rows, required, encoding=encoding, advice=advice)
    path = next(iter(paths_among(rows)), None)
    return (_row(record, number, headings, path) for number, record in enumerate(records, 1))


def _row(
    record: Record, number: int, headings: Headings, path: FilePath | None
) -> PairRow | FailedRow:
    headings.require_one_each(SIDE_NAMES, record, path)
    row_id, label = headings.row_id(record.fields, number), headings.pick("label", record.fields)
    try:
        if record.problem:
            raise InputError(record.problem)
        pair = Pair(*(_text(headings.pick(side, record.fields), side) for side in SIDE_NAMES))
    except InputError as error:
        return FailedRow(row_id, f"line {record.line}: {error}")
    return PairRow(row_id, pair, None if label is None else str(label), record)


def _text(value: Any, side: str) -> str:
    if value is None:
        raise InputError(f"the row has no {side}; add it, or name its field with `columns`.")
    if isinstance(value, list) and all(isinstance(word, str) for word in value):
        return " ".join(value)
    if not isinstance(value, str):
        raise InputError(f"the {side} is not text; give a string or a list of words.")
    return value
