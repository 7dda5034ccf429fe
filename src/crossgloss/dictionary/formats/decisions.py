"""A reviewer's decisions on a dictionary, as the review page or the workbook saves them."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from types import MappingProxyType

from crossgloss.core.errors import InputError
from crossgloss.dictionary.entry import Decisions, Pair, fold_pair
from crossgloss.dictionary.formats.sheets import EXPORT_COLUMNS, RANKING_COLUMNS
from crossgloss.dictionary.formats.vetting import parse_decision, row_decisions
from crossgloss.files.opening import FilePath
from crossgloss.files.records import Record, read_records
from crossgloss.files.tables import column_key, read_table
from crossgloss.files.workbooks import is_workbook, workbook_comments
from crossgloss.text.words import compose


class Review(dict[Pair, bool]):
    """Decisions that were read from a file.

    Attributes:
        remarks: The columns that a reviewer added to a workbook: by heading, each pair's cell.
            What they pinned to a row's cells is under `comments`.
        notes: Each pair's cell in the column `note`.
    """

    remarks: Mapping[str, Mapping[Pair, str]] = MappingProxyType({})
    notes: Mapping[Pair, str] = MappingProxyType({})


def read_decisions(path: FilePath, *, encoding: str | None = None) -> dict[Pair, bool]:
    """Read the columns `source`, `target`, `decision` and, if it is there, `correction`.

    A correction is accepted in place of its row's target. Of two rows on a pair, the later holds.
    """
    decisions, notes = Review(), {}
    for record in read_records(path, [["source"], ["target"], ["decision"]], encoding=encoding):
        if record.problem:
            raise InputError(record.problem, path, record.line)
        row = {name: _cell(record, name) for name in ("source", "target", "decision", "correction")}
        decisions.update(row_decisions(row, path, record.line))
        if note := _cell(record, "note"):
            notes[row["source"], row["target"]] = note
    decisions.notes = notes
    if is_workbook(path):
        decisions.remarks = _added_columns(path)
    return decisions


def remarks_of(decisions: Decisions) -> Mapping[str, Mapping[Pair, str]]:
    """Return the columns that a reviewer added, if the decisions came from their workbook."""
    return decisions.remarks if isinstance(decisions, Review) else {}


def notes_of(decisions: Decisions) -> Iterator[tuple[Pair, str]]:
    """Yield all that a reviewer wrote beside a pair, worded for the note of its entry."""
    notes = decisions.notes if isinstance(decisions, Review) else {}
    yield from notes.items()
    for heading, cells in remarks_of(decisions).items():
        for pair, cell in cells.items():
            if compose(cell).strip() != notes.get(pair):
                yield pair, f"{pair[1]} ({heading}): {cell}".lstrip()


def _added_columns(path: FilePath) -> dict[str, dict[Pair, str]]:
    rows = read_table(path).rows
    header = next((r for r in rows if {"source", "target"} <= set(map(column_key, r.cells))), None)
    if header is None:
        return {}
    keys = list(map(column_key, header.cells))
    names = {at: name for at, name in enumerate(header.cells) if name}
    added: dict[str, dict[Pair, str]] = {}
    comments: dict[int, list[str]] = {}
    for line, text in workbook_comments(path):
        comments.setdefault(line, []).append(text.strip())
    for row in rows:
        pair = compose(row.cell(keys.index("source"))), compose(row.cell(keys.index("target")))
        if row.line in comments:
            added.setdefault("comments", {})[pair] = "\n".join(comments[row.line])
        for at, cell in enumerate(row.cells):
            if cell and not _is_own_column(at, keys):
                name = names.get(at, f"column {at + 1}")
                repeated = header.cells[:at].count(name)
                added.setdefault(f"{name} {at + 1}" if repeated else name, {})[pair] = cell
    return added


def _is_own_column(at: int, keys: Sequence[str]) -> bool:
    written = RANKING_COLUMNS if "cosine" in keys else EXPORT_COLUMNS
    own = {"decision", "correction", *map(column_key, written)}
    return at < len(keys) and keys[at] in own and keys.index(keys[at]) == at


def require_no_lost_review(path: FilePath, kept: Decisions) -> None:
    """Refuse to replace a workbook in which someone has made decisions beyond those `kept`."""
    if not is_workbook(path):
        return
    carried = {fold_pair(pair): right for pair, right in kept.items()}
    advice = "give it as `decisions`, and write to another name."
    try:
        found = read_decisions(path)
    except InputError as error:
        if error.line is None:
            return
        raise InputError(f"this workbook has been edited; {advice}", path, error.line) from error
    if any(carried.get(fold_pair(pair)) != right for pair, right in found.items()):
        raise InputError(f"this workbook holds decisions that would be lost; {advice}", path)
    for heading, cells in remarks_of(found).items():
        if not cells.items() <= remarks_of(kept).get(heading, {}).items():
            raise InputError(f"this workbook's column {heading!r} would be lost; {advice}", path)


def as_decisions(decisions: Decisions | FilePath | None) -> Decisions:
    """Take decisions from a file, or as they are given."""
    if isinstance(decisions, str | PathLike):
        return read_decisions(decisions)
    if isinstance(decisions, Review):
        return decisions
    return {
        pair: parse_decision(right) if isinstance(right, str) else bool(right)
        for pair, right in (decisions or {}).items()
    }


def _cell(record: Record, name: str) -> str:
    value = record.fields.get(name)
    return "" if value is None else compose(str(value)).strip()
