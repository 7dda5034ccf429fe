"""Read tables as people have them: any common separator, JSON Lines or a workbook."""

import csv
import json
import logging
import math
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from crossgloss.errors import InputError
from crossgloss.text.files import FilePath, read_lines
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)

_SAMPLE_LINES = 100
_MAX_CELL_CHARACTERS = 1 << 24
_SEPARATORS = ("\t", ";", ",", "|")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')
_SPACES = re.compile(r"[ \t]+")


@dataclass(frozen=True, slots=True)
class Row:
    """The cells of one row, with the line on which it begins."""

    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """Rows to be read once. `separator` is a space for runs of spaces, and None in a workbook."""

    separator: str | None
    rows: Iterator[Row]


@dataclass(frozen=True, slots=True)
class Record:
    """One row by column name, or the reason why it could not be read."""

    line: int
    fields: Mapping[str, Any]
    problem: str | None = None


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
    if _is_workbook(path):
        table = Table(None, _workbook_rows(path))
    else:
        lines = read_lines(path, encoding)
        head = list(islice(lines, _SAMPLE_LINES))
        separator = separator or _commonest_separator(head)
        table = Table(separator, _delimited_rows(head, lines, separator, path))
    rows = (Row(row.line, tuple(cell.strip(" \xa0") for cell in row.cells)) for row in table.rows)
    return Table(table.separator, rows)


def read_records(
    path: FilePath, required: Sequence[Collection[str]], *, encoding: str | None = None
) -> Iterator[Record]:
    """Read JSON Lines, or a table with a header, by column name. Fields are under `column_key`.

    `required` gives the accepted names of each column that must be there. The header is the first
    row that has them all, so a title may stand above it. Cells are kept as they are.
    """
    if _is_workbook(path):
        candidates = [_workbook_rows(path)]
    else:
        lines = read_lines(path, encoding)
        head = list(islice(lines, _SAMPLE_LINES))
        if _is_json_lines(head):
            return _json_records(chain(head, lines))
        candidates = [
            _delimited_rows(head, lines, separator, path)
            for separator in _SEPARATORS
            if any(_is_header(line.split(separator), required) for line in head)
        ]
    for rows in candidates[:1]:
        for titles, row in enumerate(islice(rows, _SAMPLE_LINES)):
            if _is_header(row.cells, required):
                if titles:
                    logger.info("%s: the table begins at line %d.", path, row.line)
                return _named_records(row, rows)
    wanted = " and one of ".join("/".join(names) for names in required)
    raise InputError(f"found no header row; it must name one of {wanted}.", path)


def _is_header(cells: Iterable[str], required: Sequence[Collection[str]]) -> bool:
    keys = set(map(column_key, cells))
    return all(keys.intersection(map(column_key, names)) for names in required)


def _named_records(header: Row, rows: Iterator[Row]) -> Iterator[Record]:
    keys = [column_key(cell) for cell in header.cells]
    for row in rows:
        problem = None
        if any(cell.strip() for cell in row.cells[len(keys) :]):
            problem = (
                f"{len(row.cells)} cells under {len(keys)} headings; "
                "put quotes around a cell that holds the separator."
            )
        # Reversed, so that the first of two columns with one name wins.
        fields = dict(reversed(list(zip(keys, row.cells, strict=False))))
        yield Record(row.line, fields, problem)


def _is_json_lines(head: Sequence[str]) -> bool:
    filled = [line.lstrip() for line in head if line.strip()]
    return 2 * sum(line.startswith("{") for line in filled) >= len(filled) > 0


def _json_records(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else "too large"
            yield Record(number, {}, f"not JSON ({reason}); write one object a line.")
            continue
        if isinstance(value, dict):
            yield Record(number, {column_key(key): item for key, item in reversed(value.items())})
        else:
            yield Record(number, {}, "not a JSON object; write one object a line.")


def _commonest_separator(head: Sequence[str]) -> str:
    filled = [line for line in head if line.strip()]
    for line in filled[:1]:
        if line.startswith("sep=") and len(line) == 5:
            return line[4]
    holding = Counter({mark: sum(mark in line for line in filled) for mark in _SEPARATORS})
    # A decimal comma or a list of translations can put a comma on every line of another table.
    return next((mark for mark in _SEPARATORS if 2 * holding[mark] > len(filled)), " ")


def _delimited_rows(
    head: Sequence[str], rest: Iterable[str], separator: str, path: FilePath
) -> Iterator[Row]:
    # Excel's line naming the separator is blanked, not removed, to keep the line numbers.
    lines = chain(("" if line == f"sep={separator}" else line for line in head), rest)
    if separator == " ":
        rows: Iterable[Row] = (
            Row(number, tuple(_SPACES.split(line.strip(" \t"))))
            for number, line in enumerate(lines, 1)
        )
    elif separator == "\t" and not _quotes_every_cell(head):
        rows = (
            Row(number, tuple(map(_without_escaping, line.split("\t"))))
            for number, line in enumerate(lines, 1)
        )
    else:
        rows = _csv_rows(lines, separator, path)
    return (row for row in rows if any(cell.strip() for cell in row.cells))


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


def _is_workbook(path: FilePath) -> bool:
    if not Path(path).is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def _workbook_rows(path: FilePath) -> Iterator[Row]:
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
        except (KeyError, SyntaxError, ValueError, zipfile.BadZipFile) as error:
            raise InputError(f"the workbook is damaged ({error}); save it again.", path) from error


def warn_of_lines(path: FilePath, lines: Sequence[int], fault: str) -> None:
    """Report the lines that a reader left out, if there are any."""
    if lines:
        count = f"{len(lines):,} lines" if len(lines) > 1 else "1 line"
        logger.warning("%s: left out %s with %s, first line %d.", path, count, fault, lines[0])
