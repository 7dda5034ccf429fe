"""Read tables as people have them, with any common separator or in a workbook, and write them."""

import csv
import logging
import math
import re
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath, read_lines
from crossgloss.files.output import replacing_file
from crossgloss.files.workbooks import is_workbook, workbook_cells
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)

SAMPLE_LINES = 100
SEPARATORS = ("\t", ";", ",", "|")

_MAX_CELL_CHARACTERS = 1 << 24
_MAX_CELL_LINES = 2000
_QUOTED_CELL = re.compile(r'(?<![^\t;,| ])"(?:[^"]++|"")*+"')
# A table copied from Markdown may still have the fence of its code block.
_EMPTY_ROW = re.compile(r"\s*+(?:```[a-z]*\s*)?")
_SPACES = re.compile(r"[ \t]+")
# A spreadsheet runs such a cell unless an apostrophe stands before it.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


@dataclass(frozen=True, slots=True)
class Row:
    """The cells of one row, with the line on which it begins."""

    line: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        """Return one cell, which is empty if the row ends before it."""
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class RowStream:
    """Rows to be read once. `separator` is a space for runs of spaces, and None in a workbook."""

    separator: str | None
    rows: Iterator[Row]


def column_key(name: str) -> str:
    """Reduce a heading to lower-case letters and digits: `Pair ID` and `pair_id` are `pairid`."""
    return "".join(filter(str.isalnum, fold(name)))


def parse_number(cell: str) -> float | None:
    """Read a finite number with a decimal point or comma, if it is one."""
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def read_table(
    path: FilePath, *, encoding: str | None = None, separator: str | None = None
) -> RowStream:
    """Read a table by position. Cells lose their outer spaces, and empty rows are left out."""
    if is_workbook(path):
        table = RowStream(None, workbook_rows(path))
    else:
        table = split_cells(read_lines(path, encoding), path, separator)
    rows = (Row(row.line, tuple(cell.strip(" \xa0") for cell in row.cells)) for row in table.rows)
    return RowStream(table.separator, rows)


def split_cells(
    lines: Iterator[str],
    path: FilePath,
    separator: str | None = None,
    is_header: Callable[[Sequence[str]], bool] = lambda cells: False,
) -> RowStream:
    """Split lines into cells: at the separator that gives a header, or else at the commonest."""
    head = sample_lines(lines)
    by_header = (mark for mark in SEPARATORS if any(is_header(line.split(mark)) for line in head))
    mark = separator or next(by_header, None) or _commonest_separator(head, path)
    # Excel's line naming the separator is blanked, not removed, to keep the line numbers.
    lines = chain(("" if line == f"sep={mark}" else line for line in head), lines)
    rows: Iterable[Row]
    if mark == " " and not all(line.startswith('"') for line in head):
        rows = (
            Row(at, tuple(_SPACES.split(line.strip(" \t")))) for at, line in enumerate(lines, 1)
        )
    elif mark == "\t":
        rows = _tab_rows(lines, mode([line.count("\t") for line in head if "\t" in line] or [0]))
    else:
        rows = _csv_rows(lines, mark, path)
    filled = (row for row in rows if not _EMPTY_ROW.fullmatch("".join(row.cells)))
    return RowStream(mark, _with_a_heading_for_row_numbers(filled))


def _with_a_heading_for_row_numbers(rows: Iterator[Row]) -> Iterator[Row]:
    """R numbers the rows, and leaves that column out of the header."""
    head = list(islice(rows, 4))
    for header in head[:1]:
        below = [(row.cells[0], len(row.cells) - 1) for row in head[1:]]
        if below and below == [(str(n), len(header.cells)) for n in range(1, len(head))]:
            head[0] = Row(header.line, ("", *header.cells))
    yield from chain(head, rows)


def sample_lines(lines: Iterator[str]) -> list[str]:
    """Take the first lines, to tell a format by: fewer if they are long."""
    head, room = [], _MAX_CELL_CHARACTERS
    for line in islice(lines, SAMPLE_LINES):
        head.append(line)
        if (room := room - len(line)) < 0:
            break
    return head


def _commonest_separator(head: Sequence[str], path: FilePath) -> str:
    filled = [_QUOTED_CELL.sub("x", line) for line in head if not _EMPTY_ROW.fullmatch(line)]
    if filled and filled[0].startswith("sep=") and len(filled[0]) == 5:
        return filled[0][4]
    marks = [mark for mark in SEPARATORS if 2 * sum(mark in line for line in filled) > len(filled)]
    if len(marks) < 2 or marks[0] == "\t":
        # A cell of many lines leaves few with a tab.
        return marks[0] if marks else "\t" if any('\t"' in line for line in head) else " "
    # A mark before a space is punctuation, and a comma between digits is a decimal one.
    tight = {mark: re.compile(rf"(?!(?<=\d),\d)[{mark}](?! )") for mark in marks}
    votes = {m: sum((m in line) + bool(tight[m].search(line)) for line in filled) for m in marks}
    best, second = sorted(marks, key=lambda mark: -votes[mark])[:2]
    if votes[best] == votes[second]:
        message = "%s: splitting at %r, though %r would fit too; if so, add a first line sep=%s."
        logger.warning(message, path, best, second, second)
    return best


def _tab_rows(lines: Iterable[str], tabs: int) -> Iterator[Row]:
    """Split at tabs, of which a row usually has `tabs`."""
    numbered = enumerate(lines, 1)
    ahead: deque[tuple[int, str]] = deque()

    def onwards() -> Iterator[str]:
        for at in range(_MAX_CELL_LINES):
            ahead.extend(islice(numbered, int(at == len(ahead))))
            if at == len(ahead):
                return
            yield ahead[at][1] + "\n"

    while next(onwards(), None):
        number, line = ahead[0]
        cells, length = line.split("\t"), 1
        if line.startswith('"') or '\t"' in line:
            reader = _csv_reader(onwards(), "\t")
            try:
                quoted = next(reader)
            except csv.Error:
                quoted = cells
            # Tab files such as SNLI's hold bare quotes, which must not swallow whole rows or cells.
            are_rows = all(ahead[at][1].count("\t") == tabs for at in range(reader.line_num))
            is_same_shape = reader.line_num == 1 and len(quoted) == len(cells)
            if quoted is not cells and (
                is_same_shape or (len(quoted) == tabs + 1 and not are_rows)
            ):
                cells, length = quoted, reader.line_num
        yield Row(number, _unguarded(cells))
        for _ in range(length):
            ahead.popleft()


def _csv_rows(lines: Iterable[str], separator: str, path: FilePath) -> Iterator[Row]:
    reader = _csv_reader((line + "\n" for line in lines), separator)
    start = 1
    try:
        for cells in reader:
            yield Row(start, _unguarded(cells))
            start = reader.line_num + 1
    except csv.Error as error:
        problem = f'broken quoting ({error}); quote the whole cell and double each " inside it.'
        raise InputError(problem, path, start) from error


def _csv_reader(lines: Iterable[str], separator: str) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t", strict=True)


def _unguarded(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple(cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells)


def write_table(path: FilePath, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write `.csv` with commas, and any other name with tabs.

    Text that a spreadsheet would run as a formula gets an apostrophe, which our readers remove.
    """
    separator = "," if Path(path).suffix.lower() == ".csv" else "\t"
    # Excel takes a CSV file without a byte order mark for a legacy encoding.
    encoding = "utf-8-sig" if separator == "," else "utf-8"
    # Rows repeat much of the row before, so to spell each cell once is several times as fast.
    written = lru_cache(maxsize=1 << 10, typed=True)(partial(_written, separator))
    with (
        replacing_file(path) as temporary,
        temporary.open("w", encoding=encoding, newline="") as file,
    ):
        file.writelines(separator.join(map(written, row)) + "\n" for row in chain([header], rows))


def _written(separator: str, value: Hashable) -> str:
    if isinstance(value, float):
        return f"{value:.4f}"
    if not isinstance(value, str | tuple):
        return "" if value is None else str(value).lower()
    text = value if isinstance(value, str) else ", ".join(value)
    text = f"'{text}" if _FORMULA.match(text) else text
    if separator in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def workbook_rows(path: FilePath) -> Iterator[Row]:
    """Read the first sheet as text, leaving out empty rows."""
    return (Row(*row) for row in enumerate(workbook_cells(path), 1) if "".join(row[1]).strip())


def warn_of_lines(path: FilePath, lines: Sequence[int], reason: str, what: str = "") -> None:
    """Say once which lines of a file were skipped, or `what` of them, and why."""
    if lines:
        more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
        listed = ", ".join(map(str, lines[:5]))
        noun = "line" if len(lines) == 1 else "lines"
        logger.warning("%s: skipped %s%s %s%s: %s.", path, what, noun, listed, more, reason)
