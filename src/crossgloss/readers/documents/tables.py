"""Tell a table's titles, headers and rows apart, and give each value all the headers above it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median
from typing import Literal, NamedTuple

from crossgloss.readers.documents.opener import MAX_CELLS, past_limit
from crossgloss.readers.documents.structure import Fields, shortened
from crossgloss.readers.documents.typography import TICKED, UNTICKED

_FIGURE = re.compile(r"\W*(?:[A-Z]{1,2}\$|[A-Z]{3} (?!(?:19|20)\d\d\b))?\d")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d\d(?:\d\d)?)?(?: ?[^\d.,%]+\d?)?\Z")
_DATE = re.compile(
    r"\d{4}[-./] ?\d\d?[-./] ?\d\d?|\w{1,9}[-./ ]+\w{1,9}[-./, ]+\d{4}|\d\d?/\d\d?/\d\d"
)
_MOST_HEADER_ROWS, _MOST_ROWS_ABOVE, _ROWS_JUDGED = 6, 12, 30
_LONGEST_TITLE, _WORDS_OF_A_NAME = 120, 3


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    """A cell. One that is merged is the same object in every place that it covers.

    It `stands_out` if it is bold or is marked as a header.
    """

    text: str
    stands_out: bool = False


EMPTY = Cell("")
Row = Sequence[Cell]


class TableRow(NamedTuple):
    """The row `at` an index. A `title` heads the table, and a `section` the rows below it."""

    at: int
    role: Literal["title", "note", "header", "section", "row"]
    fields: Fields = ()


def place_cells(rows: Iterable[Iterable[tuple[Cell, int, int]]]) -> list[list[Cell]]:
    """Lay out cells that each span some rows and some columns, as those of HTML do."""
    grid, size = [], 0
    hanging: dict[int, tuple[Cell, int]] = {}
    for number, row in enumerate(rows):
        hanging = {column: held for column, held in hanging.items() if number < held[1]}
        column = 0
        for cell, height, width in row:
            while column in hanging:
                column += 1
            require_cells(size + column + width)
            hanging |= dict.fromkeys(range(column, column + width), (cell, number + height))
        grid.append([hanging.get(at, (EMPTY,))[0] for at in range(max(hanging, default=-1) + 1)])
        require_cells(size := size + len(grid[-1]))
    return grid


def require_cells(count: int) -> None:
    """Refuse a table that is too large."""
    if count > MAX_CELLS:
        raise past_limit(f"a table has over {MAX_CELLS:,} cells")


def filled(row: Row) -> list[Cell]:
    """List the cells that hold something, and a merged one once."""
    return [cell for cell in dict.fromkeys(row) if cell.text]


def is_figure(text: str) -> bool:
    """Tell a quantity or a date. A year is none, since it may as well name a column."""
    return bool(_FIGURE.match(text)) and not _YEAR.match(text)


def stands_out(row: Row) -> bool:
    """Tell a row whose every filled cell is bold or is marked as a header."""
    return all(cell.stands_out for cell in filled(row))


def interpret(table: Sequence[Row], *, header: bool | None = None) -> Iterator[TableRow]:
    """Give each filled row its role. Whether there is a `header` is judged, unless it is given."""
    numbers = [at for at in range(len(table)) if _adds_something(table, at)]
    rows = [table[at] for at in numbers]
    top = _rows_above(rows[:_ROWS_JUDGED])
    height = _header_height(rows[top : top + _ROWS_JUDGED], header)
    header_rows = rows[top : top + height]
    names, repeats = _column_names(header_rows), [_texts(row) for row in header_rows]
    for index, (at, row) in enumerate(zip(numbers, rows, strict=True)):
        if index < top and len(cells := filled(row)) == 1:
            is_title = len(cells[0].text) <= _LONGEST_TITLE and not cells[0].text.endswith(".")
            yield TableRow(at, "title" if is_title else "note")
        elif index < top:
            yield TableRow(at, "row", _fields((), row))
        elif index < top + height or _texts(row) in repeats:
            yield TableRow(at, "header")
        else:
            is_section = index + 1 < len(rows) and _is_section(row, rows[index + 1])
            yield TableRow(at, "section" if is_section else "row", _fields(names, row))


def names_columns(row: Row, below: Sequence[Row]) -> bool:
    """Tell a row of names that stands above figures."""
    are_names = len(filled(row)) > 1 and not any(is_figure(cell.text) for cell in row)
    return are_names and _stands_above_figures(row, below)


def _stands_above_figures(row: Row, below: Sequence[Row]) -> bool:
    named = ((at, cell.text) for at, cell in enumerate(row) if cell.text.strip("-–"))
    columns = ((name, _column(below, at)) for at, name in named)
    return any(
        texts and all(map(is_figure if _YEAR.match(name) else _FIGURE.match, texts))
        for name, texts in columns
    )


def _adds_something(table: Sequence[Row], at: int) -> bool:
    """Tell a row that is neither empty nor only a part of the merged cells of a fuller one."""
    cells = set(filled(table[at]))
    above, below = table[at - 1] if at else (), table[at + 1] if at + 1 < len(table) else ()
    is_rule = not any(cell.text.strip("-–— ") for cell in cells)
    return not (is_rule or cells <= set(above) or cells < set(filled(below)))


def _texts(row: Row) -> list[str]:
    return [cell.text for cell in row if cell.text]


def _column(rows: Sequence[Row], at: int) -> list[str]:
    """List a column's values, less dashes and the like."""
    texts = (row[at].text for row in rows if at < len(row) and len(filled(row)) > 1)
    return [text for text in texts if any(map(str.isalnum, text))]


def _rows_above(rows: Sequence[Row]) -> int:
    """Count the titles, and the lines such as `Exported, 2024-06-03`, above the table itself."""
    left = min((at for row in rows for at, cell in enumerate(row) if cell.text), default=0)
    width = max(map(len, map(filled, rows)), default=0)
    titles = None
    for at, row in enumerate(rows[:_MOST_ROWS_ABOVE]):
        cells = filled(row)
        if len(cells) == 1 and row[left].text and width > 1:
            continue
        titles = at if titles is None else titles
        is_pair = len(_texts(row)) == 2 and cells == list(row[left : left + 2])
        if not (is_pair and (width > 2 or _DATE.match(cells[1].text))):
            are_names = row[left].text and not any(is_figure(cell.text) for cell in cells)
            is_header = are_names if width > 2 else names_columns(row, rows[at + 1 :])
            return at if is_header else titles
    return titles or 0


def _header_height(rows: Sequence[Row], header: bool | None) -> int:
    if header is False or not rows or (header is None and not _opens_with_header(rows)):
        return 0
    height = 1
    while height < min(len(rows) - 1, _MOST_HEADER_ROWS) and _goes_on(*rows[height - 1 :]):
        height += 1
    return height


def _opens_with_header(rows: Sequence[Row]) -> bool:
    first, *below = rows
    if not below:
        return False
    figures = [any(is_figure(cell.text) for cell in row) for row in rows]
    is_marked = (
        stands_out(first) and not all(map(stands_out, below)) and figures[0] <= any(figures[1:])
    )
    if is_marked or names_columns(first, below):
        return True
    # Two columns of words may as well be names beside values, and so may any with a bold margin.
    has_margin = all(row[0].stands_out for row in rows) or first[0].text.endswith(":")
    years = [cell for cell in first if _YEAR.match(cell.text)]
    are_names = not figures[0] and len(years) != 1
    words = [len(row[0].text.split()) for row in rows]
    is_pairs = max(map(len, rows)) < 3 and not words[0] <= _WORDS_OF_A_NAME < median(words[1:])
    return not first[0].text or (are_names and not is_pairs and not has_margin)


def _goes_on(above: Row, row: Row, *below: Row) -> bool:
    """Tell whether a row divides the header row above it further."""
    pairs = list(zip([*above, *[EMPTY] * len(row)], row, strict=False))
    own = list(dict.fromkeys(cell for upper, cell in pairs if cell.text and cell is not upper))
    if not own or _is_section(row, below[0]):
        return False
    divided = [upper for upper, _ in dict.fromkeys(pairs) if upper.text]
    is_merged = len(divided) > len(set(divided))
    has_figures = any(is_figure(cell.text) for cell in own)
    has_no_label = not row[0].text.strip("-–") or row[0] is above[0]
    if all(cell.stands_out for cell in own) and not all(map(stands_out, below)):
        return (is_merged and has_no_label) or not has_figures
    has_gaps = any(cell.text and not upper.text for upper, cell in pairs[1:])
    is_divided = is_merged or has_gaps or len(set(_texts(above))) < len(filled(above))
    if not is_divided:  # It may still give the units.
        return has_no_label and not has_figures and _stands_above_figures(row, below)
    return not has_figures and (has_no_label or names_columns(row, below))


def _column_names(header_rows: Sequence[Row]) -> list[tuple[str, ...]]:
    """List the headers above each column, from the top down."""
    width = max(map(len, header_rows), default=0)
    rows = [[*row, *[EMPTY] * (width - len(row))] for row in header_rows]
    for row, below in pairwise(rows):
        # Where cells cannot be merged, as in CSV, a header reaches over the gaps on its right.
        is_merged = len(filled(row)) < len(_texts(row))
        for at in range(1, 0 if is_merged else width):
            is_divided = below[at].text and below[at - 1].text and below[at - 1] is not row[at - 1]
            if is_divided and not row[at].text:
                row[at] = row[at - 1]
    columns = (dict.fromkeys(_texts(column)) for column in zip(*rows, strict=True))
    return [tuple(name for name in column if name.strip("-–")) for column in columns]


def _is_section(row: Row, below: Row) -> bool:
    """Tell the name of a group of rows, beside which there may stand a unit or a remark."""
    name, *others = filled(row)
    if name is not row[0] or len(name.text) > _LONGEST_TITLE or is_figure(name.text):
        return False
    if not others:
        return name.stands_out or name.text.endswith(":") or row.count(name) > 1
    has_remark = len(others) == 1 and not _FIGURE.match(others[0].text) and len(filled(below)) > 3
    return has_remark and name.stands_out and not others[0].stands_out and not below[0].stands_out


def _fields(names: Sequence[tuple[str, ...]], row: Row) -> Fields:
    """Pair each value with its headers. A merged cell has those of every column that it covers."""
    fields: list[tuple[str, str]] = []
    for cell, places in groupby(range(len(row)), key=row.__getitem__):
        if not cell.text:
            continue
        spanned = (" ".join(names[at]) for at in places if at < len(names) and names[at])
        name = shortened(", ".join(dict.fromkeys(spanned)))
        # Accounts set a currency or a per cent sign in a cell of its own, and forms a box.
        if not name and len(fields) == 1 and fields[0] in (("", TICKED), ("", UNTICKED)):
            fields[0] = "", f"{fields[0][1]} {cell.text}"
        elif fields and fields[-1][1] in ("$", "€", "£", "¥", "("):
            fields[-1] = name or fields[-1][0], fields[-1][1] + cell.text
        elif fields and cell.text in ("%", ")", ")%", "%)"):
            fields[-1] = fields[-1][0], fields[-1][1] + cell.text
        else:
            fields.append((name, cell.text))
    return tuple(fields)
