"""A sheet of cells, which may hold several tables and loose notes. CSV and TSV are one sheet."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from crossgloss.files.tables import read_table
from crossgloss.readers.documents.builder import ContentBuilder
from crossgloss.readers.documents.structure import Content
from crossgloss.readers.documents.tables import (
    Cell,
    Row,
    filled,
    is_figure,
    names_columns,
    stands_out,
)

Lines = Sequence[tuple[int, Row]]

_ROWS_JUDGED = 20


def read(path: Path, encoding: str | None) -> Content:
    """Read CSV or TSV. A file of one column is prose."""
    table = read_table(path, encoding=encoding)
    if table.separator == " ":
        table = read_table(path, encoding=encoding, separator="\t")
    builder = ContentBuilder()
    add_sheet(
        builder, [(row.line, [Cell(text.strip()) for text in row.cells]) for row in table.rows]
    )
    return builder.finish()


def add_sheet(builder: ContentBuilder, lines: Lines, *, keep_lines: bool = True) -> None:
    """Add the tables of a sheet, whose rows each come after their number."""
    for band in _stacked([(number, row) for number, row in lines if filled(row)]):
        for table in (part for side in _side_by_side(band) for part in _stacked(side)):
            numbers = [number if keep_lines else None for number, _ in table]
            rows = [row for _, row in table]
            first = next((row for row in rows if len(filled(row)) > 1), None)
            if first is None:
                for number, row in zip(numbers, rows, strict=True):
                    builder.paragraph(filled(row)[0].text, line=number)
                continue
            # In a sheet, words above words are the names of columns too.
            are_names = rows[-1] is not first and not any(cell.text[:1].isdigit() for cell in first)
            is_form = first[0].text.endswith(":") or (first[0].stands_out and not stands_out(first))
            builder.table(rows, header=(are_names and not is_form) or None, lines=numbers)


def _stacked(lines: Lines) -> Iterator[Lines]:
    """Cut at the empty rows below which a new header stands. Other empty rows mean nothing."""
    start = 0
    for at in range(1, len(lines)):
        if lines[at][0] - lines[at - 1][0] > 1:
            above = [row for _, row in lines[max(start, at - _ROWS_JUDGED) : at]]
            if _begins_table(above, [row for _, row in lines[at : at + _ROWS_JUDGED]]):
                yield lines[start:at]
                start = at
    if lines:
        yield lines[start:]


def _begins_table(above: Sequence[Row], below: Sequence[Row]) -> bool:
    body = [row for row in above if len(filled(row)) > 1]
    first = next((at for at, row in enumerate(below) if len(filled(row)) > 1), None)
    if first is None or len(body) < 2:
        return first is None and bool(body)
    header, last = below[first], body[-1]
    if any(is_figure(cell.text) for cell in header):
        return False
    is_elsewhere = not set(_used([header])) <= set(_used(body))
    is_set_off = stands_out(header) and not stands_out(last)
    return is_elsewhere or is_set_off or names_columns(header, [last, *below[first + 1 :][:1]])


def _side_by_side(lines: Lines) -> Iterator[Lines]:
    """Cut at an empty column, unless it only spaces out the columns of one table."""
    used = _used([row for _, row in lines])
    runs = [[at for _, at in run] for _, run in groupby(enumerate(used), lambda x: x[1] - x[0])]
    start, last = used[0], _within(lines, runs[0][0], runs[0][-1] + 1)
    for run in runs[1:]:
        part = _within(lines, run[0], run[-1] + 1)
        labels = [row[0].text for _, row in part[1:] if row[0].text]
        has_labels = bool(labels) and not any(map(is_figure, labels))
        is_beside = {number for number, _ in part[1:]} <= {number for number, _ in last}
        has_own_header = part[0][0] > last[0][0] + 1 and not is_figure(part[0][1][0].text)
        is_table = len(run) > 1 and len(last[-1][1]) > 1
        if is_table and (has_labels or has_own_header or not is_beside):
            yield _within(lines, start, run[0])
            start, last = run[0], part
    yield _within(lines, start, used[-1] + 1)


def _used(rows: Sequence[Row]) -> list[int]:
    return sorted({at for row in rows for at, cell in enumerate(row) if cell.text})


def _within(lines: Lines, start: int, end: int) -> Lines:
    return [(number, row[start:end]) for number, row in lines if filled(row[start:end])]
