"""Read tables as people have them: with any common separator, or in a workbook."""

import csv
import logging
import math
import re
import zipfile
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from statistics import multimode

from crossgloss.errors import InputError
from crossgloss.text.files import FilePath, read_lines
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)

SAMPLE_LINES = 100
_MAX_CELL_CHARACTERS = 1 << 24
SEPARATORS = ("\t", ";", ",", "|")
_QUOTED_CELL = re.compile(r'"(?:[^"]++|"")*+"')
_OPEN_CELL = re.compile(r'"(?:[^"]++|"")*+')
_SPACES = re.compile(r"[ \t]+")


@dataclass(frozen=True, slots=True)
class Row:
    """The cells of one row, with the line on which it begins."""

    line: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        """Give one cell, which is empty if the row ends before it."""
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """Rows to be read once. `separator` is a space for runs of spaces, and None in a workbook."""

    separator: str | None
    rows: Iterator[Row]


def column_key(name: str) -> str:
    """Reduce a heading to lower-case letters and digits: `Pair ID` and `pair_id` are `pairid`."""
    return "".join(filter(str.isalnum, fold(name)))


def parse_number(cell: str) -> float | None:
    """Read a finite number with a decimal point or comma, or give None."""
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def read_table(
    path: FilePath, *, encoding: str | None = None, separator: str | None = None
) -> Table:
    """Read a table by position. Cells lose their outer spaces, and empty rows are left out.

    Unless it is given, the separator is the one that most of the first lines hold.
    """
    if is_workbook(path):
        table = Table(None, workbook_rows(path))
    else:
        lines = read_lines(path, encoding)
        head = list(islice(lines, SAMPLE_LINES))
        separator = separator or _commonest_separator(head)
        table = Table(separator, delimited_rows(head, lines, separator, path))
    rows = (Row(row.line, tuple(cell.strip(" \xa0") for cell in row.cells)) for row in table.rows)
    return Table(table.separator, rows)


def _commonest_separator(head: Sequence[str]) -> str:
    filled = [line for line in head if line.strip()]
    for line in filled[:1]:
        if line.startswith("sep=") and len(line) == 5:
            return line[4]
    holding = Counter({mark: sum(mark in line for line in filled) for mark in SEPARATORS})
    # A decimal comma or a list of translations can put a comma on every line of another table.
    return next((mark for mark in SEPARATORS if 2 * holding[mark] > len(filled)), " ")


def delimited_rows(
    head: Sequence[str], rest: Iterable[str], separator: str, path: FilePath
) -> Iterator[Row]:
    """Split the lines of `head` and then of `rest` into cells, leaving out empty rows."""
    # Excel's line naming the separator is blanked, not removed, to keep the line numbers.
    lines = chain(("" if line == f"sep={separator}" else line for line in head), rest)
    if separator == " ":
        rows: Iterable[Row] = (
            Row(number, tuple(_SPACES.split(line.strip(" \t"))))
            for number, line in enumerate(lines, 1)
        )
    elif separator == "\t" and not _quotes_every_cell(head):
        tabs = [line.count("\t") for line in head if "\t" in line]
        rows = _tab_rows(lines, max(multimode(tabs), default=0))
    else:
        rows = _csv_rows(lines, separator, path)
    return (row for row in rows if any(cell.strip() for cell in row.cells))


def _tab_rows(lines: Iterable[str], tabs: int) -> Iterator[Row]:
    """Split at tabs, of which a row usually has `tabs`."""
    numbered = enumerate(lines, 1)
    ahead: deque[tuple[int, str]] = deque()
    while True:
        ahead.extend(islice(numbered, SAMPLE_LINES - len(ahead)))
        if not ahead:
            return
        number, line = ahead[0]
        own_cells = map(_without_escaping, line.split("\t"))
        cells, length = _cells_over_lines(ahead, tabs) or (own_cells, 1)
        yield Row(number, tuple(cells))
        for _ in range(length):
            ahead.popleft()


def _cells_over_lines(ahead: deque[tuple[int, str]], tabs: int) -> tuple[list[str], int] | None:
    """Read a row whose quoted cell holds line ends, as spreadsheets write it, with its lines.

    Only a row of the usual width is believed, so a bare quote never swallows the next row.
    """
    if not _OPEN_CELL.fullmatch(ahead[0][1].rpartition("\t")[2]):
        return None
    reader = csv.reader((f"{line}\n" for _, line in ahead), delimiter="\t", strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    is_whole = len(cells) == tabs + 1 and not any("\t" in cell for cell in cells)
    return (cells, reader.line_num) if is_whole else None


def _quotes_every_cell(head: Sequence[str]) -> bool:
    first = next((line for line in head if "\t" in line.strip()), "")
    return all(_QUOTED_CELL.fullmatch(cell) for cell in first.split("\t"))


def _without_escaping(cell: str) -> str:
    """Undo CSV quoting only where it is unmistakable: SNLI's tab files hold bare quotes."""
    if '""' in cell[1:-1] and _QUOTED_CELL.fullmatch(cell):
        return cell[1:-1].replace('""', '"')
    return cell


def _csv_rows(lines: Iterable[str], separator: str, path: FilePath) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    start = 1
    try:
        for cells in reader:
            yield Row(start, tuple(cells))
            start = reader.line_num + 1
    except csv.Error as error:
        problem = f'broken quoting ({error}); quote the whole cell and double each " inside it.'
        raise InputError(problem, path, start) from error


def is_workbook(path: FilePath) -> bool:
    """Tell an xlsx file by its content."""
    if not Path(path).is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (OSError, RuntimeError, ValueError, zipfile.BadZipFile):
        return False


def workbook_rows(path: FilePath) -> Iterator[Row]:
    """Read the first sheet as text, leaving out empty rows."""
    import openpyxl

    with Path(path).open("rb") as file:
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            first, *others = book.worksheets
            if others:
                logger.info("%s: reading the first sheet, %r.", path, first.title)
            for number, values in enumerate(first.iter_rows(values_only=True), 1):
                cells = tuple("" if value is None else str(value) for value in values)
                if any(cell.strip() for cell in cells):
                    yield Row(number, cells)
        # Damage surfaces as whatever zipfile, zlib, the XML parser or openpyxl then raises.
        except Exception as error:
            raise InputError(f"the workbook is damaged ({error}); save it again.", path) from error


def warn_of_lines(path: FilePath, lines: Sequence[int], reason: str, what: str = "") -> None:
    """Say once which lines of a file were skipped, or `what` of them, and why."""
    if lines:
        more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
        listed = ", ".join(map(str, lines[:5]))
        noun = "line" if len(lines) == 1 else "lines"
        logger.warning("%s: skipped %s%s %s%s: %s.", path, what, noun, listed, more, reason)
