"""A dictionary as a workbook, with columns for a reviewer's decisions."""

import errno
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from lxml.etree import SerialisationError
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from crossgloss.core.errors import InputError
from crossgloss.dictionary.entry import fold_pair
from crossgloss.dictionary.formats.base import Edition, ExportFormat
from crossgloss.dictionary.formats.decisions import as_decisions, remarks_of
from crossgloss.dictionary.formats.sheets import as_table
from crossgloss.files.workbooks import SHEET_ROWS

_MAX_ROWS = SHEET_ROWS - 1
_TEXT_FORMAT = "@"
# What XML cannot hold is spelt _xHHHH_, and so is the underscore of text that looks like that.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WORD_COLUMNS = ("source", "target", "correction", "forms")


def _write(edition: Edition, path: Path) -> None:
    """Write the table, with `decision` and `correction` after the source and the target.

    Decisions on pairs that are no longer listed follow the last row, so that none is lost. Nor is
    a column that the reviewer added.
    """
    columns, listed = as_table(edition)
    rows, decisions = list(listed), as_decisions(edition.review)
    remarks = {
        heading: {fold_pair(pair): cell for pair, cell in cells.items()}
        for heading, cells in remarks_of(decisions).items()
    }
    undecided = {pair: None for cells in remarks_of(decisions).values() for pair in cells}
    pending = {
        fold_pair(pair): (*pair, right) for pair, right in [*undecided.items(), *decisions.items()]
    }
    if len(rows) + len(pending) > _MAX_ROWS:
        problem = f"{len(rows):,} rows do not fit in a sheet"
        raise InputError(f"{problem}; lower `top`, set a cut-off, or write .html.")
    header = [*columns[:2], "decision", "correction", *columns[2:], *remarks]
    book = Workbook(write_only=True)
    sheet: Any = book.create_sheet("dictionary")
    for number, name in enumerate(header, 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width = 24 if name in _WORD_COLUMNS else 13
        if name in _WORD_COLUMNS:
            column.number_format = _TEXT_FORMAT
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(rows) + len(pending) + 1}"
    choices = DataValidation(type="list", formula1='"accept,reject"', sqref=f"C2:C{_MAX_ROWS}")
    sheet.data_validations.append(choices)

    def append(source: str, target: str, right: bool | None, rest: Sequence[Any] = ()) -> None:
        decision = None if right is None else "accept" if right else "reject"
        words = _text_cell(sheet, source), _text_cell(sheet, target)
        added = [cells.get(fold_pair((source, target))) for cells in remarks.values()]
        rest = [*(rest or [None] * len(columns[2:])), *added]
        rest = [_text_cell(sheet, cell) if isinstance(cell, str) else cell for cell in rest]
        sheet.append([*words, decision, None, *rest])

    with _saving(book, path):
        sheet.append([_text_cell(sheet, name) for name in header])
        for source, target, *rest in rows:
            decided = pending.pop(fold_pair((source, target)), None)
            append(source, target, decided[2] if decided else None, rest)
        for decided in pending.values():
            append(*decided)


@contextmanager
def _saving(book: Any, path: Path) -> Iterator[None]:
    """Save the rows that the block appends, which openpyxl gathers in a temporary file."""
    try:
        yield
        book.save(packed := io.BytesIO())
    except (OSError, SerialisationError) as error:
        # Left open, each of the sheet's two writers would print a traceback when it is collected.
        for part in (sheet := book.worksheets[0], sheet._writer):
            with suppress(Exception):
                part.close()
        advice = "the workbook could not be written here; make room, or set TMPDIR."
        raise OSError(errno.ENOSPC, advice, gettempdir()) from error
    path.write_bytes(packed.getbuffer())


def _text_cell(sheet: Any, text: str) -> Any:
    """Make a cell that stays text even when edited, so `=x`, `-ban` and `007` remain words."""
    if not text:
        return None
    escaped = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    cell = WriteOnlyCell(sheet, escaped)
    cell.data_type, cell.number_format = "s", _TEXT_FORMAT
    return cell


WORKBOOK = ExportFormat("Excel workbook", _write)
