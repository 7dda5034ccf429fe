"""Excel: each cell as its number format shows it, and each row with its number in the sheet."""

import io
import warnings
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import range_boundaries
from xlfmt import format_value

from crossgloss.files.workbooks import blaming_the_workbook
from crossgloss.readers.documents.builder import ContentBuilder
from crossgloss.readers.documents.office.drawn_text import mend_drawn_run
from crossgloss.readers.documents.opener import LINK_ID, Package
from crossgloss.readers.documents.sheets import add_sheet
from crossgloss.readers.documents.structure import Content
from crossgloss.readers.documents.tables import EMPTY, Cell, require_cells
from crossgloss.readers.documents.typography import SCRIPTS, in_font

_X = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_WORKBOOK = "xl/workbook.xml"
# Excel shows these two in the order of the viewer's country, so they are written in ISO's.
_LOCAL_DATES = {BUILTIN_FORMATS[14]: "yyyy-mm-dd", BUILTIN_FORMATS[22]: "yyyy-mm-dd hh:mm"}
_DAY = timedelta(days=1)
_ON = ("1", "true")


def read(path: Path, encoding: str | None) -> Content:
    """Read the sheets that are shown. Where there are several, each is under its name."""
    package, builder = Package(path), ContentBuilder()
    parts = package.links(_WORKBOOK)
    entries = package.tree(_WORKBOOK).iter(f"{_X}sheet")
    files = {each.get("name"): parts.get(each.get(LINK_ID), "of a sheet") for each in entries}
    markup = {title: package.tree(name) for title, name in files.items()}
    for root in (*package.trees(r"xl/[sS]haredStrings\.xml"), *markup.values()):
        for run in root.iter(f"{_X}r"):
            _mend_run(run)
    if package.trees(r"xl/(threadedComments/|comments).*\.xml"):
        builder.unread("the comments on its cells")
    # openpyxl warns of the parts that it could not save again.
    with blaming_the_workbook(path), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(package.packed()), read_only=True, data_only=True)
        sheets = {}
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                sheets[sheet.title] = _shown_rows(sheet, markup[sheet.title], builder)
            else:
                builder.unread(f"the hidden sheet {sheet.title}")
    for title, rows in sheets.items():
        is_named = len(sheets) > 1 and any(cell.text for row in rows.values() for cell in row)
        builder.heading(1, title if is_named else "")
        add_sheet(builder, list(rows.items()))
        for text in _text_boxes(package, files[title]):
            builder.paragraph(text)
    return builder.finish()


def _text_boxes(package: Package, sheet: str) -> Iterator[str]:
    for name in package.links(sheet).values():
        if name.startswith("xl/drawings/") and name in package:
            for paragraph in package.tree(name).iter("{*}p"):
                for run in paragraph.iter("{*}r"):
                    mend_drawn_run(run)
                yield "".join(text.text or "" for text in paragraph.iter("{*}t"))


def _mend_run(run: Any) -> None:
    """Write a part of a cell in plain characters, or drop it if it is struck out."""
    style = {each.tag.removeprefix(_X): each.get("val", "1") for each in run.iterfind(f"{_X}rPr/*")}
    for text in run.iter(f"{_X}t"):
        words = in_font(text.text or "", style.get("rFont", ""))
        words = SCRIPTS.get(style.get("vertAlign", ""), str)(words)
        text.text = "" if style.get("strike") in _ON else words


def _shown_rows(sheet: Any, markup: Any, builder: ContentBuilder) -> dict[int, list[Cell]]:
    rows = dict(_rows(sheet))
    size = sum(map(len, rows.values()))
    last_row, width = max(rows, default=0), max(map(len, rows.values()), default=0)
    for merged in markup.iter(f"{_X}mergeCell"):
        left, top, right, bottom = (at or 1 for at in range_boundaries(merged.get("ref")))
        if left <= len(rows.get(top, ())):
            cell, right = rows[top][left - 1], min(right, width)
            for number in range(top, min(bottom, last_row) + 1):
                row = rows.get(number)
                require_cells(size := size + (right - left + 1 if row else 1))
                if row:
                    row += [EMPTY] * (right - len(row))
                    row[left - 1 : right] = [cell] * (right - left + 1)
    _hide(rows, markup, width, builder, sheet.title)
    formulas = (formula.getparent() for formula in markup.iter(f"{_X}f"))
    if lost := [
        c.get("r", "") for c in formulas if not c.findtext(f"{_X}v") and c.get("t") != "str"
    ]:
        cells = ", ".join(lost[:5]) + (f" and {len(lost) - 5:,} more" if lost[5:] else "")
        builder.unread(f"formulas with no stored value, at {cells} of the sheet {sheet.title}")
    return rows


def _rows(sheet: Any) -> Iterator[tuple[int, list[Cell]]]:
    # The size that a sheet states may be too small, or vast.
    sheet.reset_dimensions()
    size = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        require_cells(size := size + len(cells) + 1)
        if any(cell.value is not None for cell in cells):
            yield number, list(map(_shown, cells))


def _shown(cell: Any) -> Cell:
    value = cell.value
    if value is None or (font := cell.font).strike:
        return EMPTY
    pattern = _LOCAL_DATES.get(cell.number_format, cell.number_format)
    if isinstance(value, str):
        text = in_font(value, font.name or "")
    elif pattern == "General" and type(value) is int:
        text = str(value)  # Excel would round a long code to fit the cell.
    else:
        # xlfmt takes a duration only as a number of days.
        text = format_value(value / _DAY if isinstance(value, timedelta) else value, pattern)
    return Cell(" ".join(text.split()), bool(font.bold))


def _hide(
    rows: dict[int, list[Cell]], markup: Any, width: int, builder: ContentBuilder, title: str
) -> None:
    """Empty the rows and columns that are hidden or filtered out."""
    lines = {int(row.get("r", 0)) for row in markup.iter(f"{_X}row") if row.get("hidden") in _ON}
    columns = {
        at
        for column in markup.iter(f"{_X}col")
        if column.get("hidden") in _ON
        for at in range(max(int(column.get("min")), 1) - 1, min(int(column.get("max")), width))
    }
    for number, row in rows.items():
        for at in range(len(row)) if number in lines else columns:
            if at < len(row) and row[at].text:
                builder.unread(f"hidden rows or columns of the sheet {title}")
                row[at] = EMPTY
