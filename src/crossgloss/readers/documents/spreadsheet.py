"""CSV, TSV and xlsx. Each row is a block, with the names of its columns."""

from pathlib import Path

from crossgloss.files.tables import is_workbook, read_table, workbook_sheets
from crossgloss.readers.documents.structure import Content, ContentBuilder


def read(path: Path, encoding: str | None) -> Content:
    """Read a table. In a workbook of several sheets, a sheet's name is the heading of its rows."""
    builder = ContentBuilder()
    if is_workbook(path):
        sheets = [(title, list(rows)) for title, rows in workbook_sheets(path)]
    else:
        sheets = [("", list(read_table(path, encoding=encoding).rows))]
    for title, rows in sheets:
        builder.heading(1, title if sheets[1:] and rows else "")
        builder.table(((row.line, row.cells) for row in rows), header=True)
    return builder.finish()
