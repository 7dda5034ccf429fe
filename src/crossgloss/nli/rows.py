"""Read sentence pairs from a file, in our layout or that of a public data set."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from crossgloss.errors import InputError, require_choice
from crossgloss.highlights.explanation import FailedRow
from crossgloss.nli.pairs import Pair
from crossgloss.text.files import FilePath
from crossgloss.text.records import Record, read_records
from crossgloss.text.tables import column_key

# Ours first; then those of SNLI, MultiNLI, XNLI and e-SNLI; then SICK's.
_COLUMNS = {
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
    path: FilePath, *, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> Iterator[PairRow | FailedRow]:
    """Read every row, in order. A row without an id gets its number, counted from 1.

    `columns` maps `premise`, `hypothesis`, `label` or `id` to the file's own heading.
    """
    names = dict(_COLUMNS)
    for role, heading in (columns or {}).items():
        require_choice("--column", role, _COLUMNS)
        names[role] = (heading,)
    keys = {role: tuple(map(column_key, headings)) for role, headings in names.items()}
    required = [names[role] for role in dict.fromkeys(["premise", "hypothesis", *(columns or {})])]
    advice = "Add one, or for other headings give --column premise=NAME --column hypothesis=NAME."
    records = read_records(path, required, encoding=encoding, advice=advice)
    return (_row(record, number, keys) for number, record in enumerate(records, 1))


def _row(record: Record, number: int, keys: Mapping[str, tuple[str, ...]]) -> PairRow | FailedRow:
    def field(role: str) -> Any:
        return next((record.fields[key] for key in keys[role] if key in record.fields), None)

    row_id = str(number if field("id") in (None, "") else field("id")).strip()
    try:
        if record.problem:
            raise InputError(record.problem)
        pair = Pair(_text(field("premise"), "premise"), _text(field("hypothesis"), "hypothesis"))
    except InputError as error:
        return FailedRow(row_id, f"line {record.line}: {error}")
    return PairRow(row_id, pair, None if field("label") is None else str(field("label")), record)


def _text(value: Any, side: str) -> str:
    if value is None:
        raise InputError(f"the row has no {side}; add it, or name its field with --column.")
    if isinstance(value, list) and all(isinstance(word, str) for word in value):
        return " ".join(value)
    if not isinstance(value, str):
        raise InputError(f"the {side} is not text; give a string or a list of words.")
    return value
