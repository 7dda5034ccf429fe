"""Make paragraphs, headings and tables of the lines of a PDF."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from crossgloss.readers.documents.normalising import Hyphenation, without_ligatures
from crossgloss.readers.documents.structure import PAGE_TURN, Content, ContentBuilder, has_header

_NUMBER = re.compile(r"\d{1,4}")
_BULLET = re.compile(r"[•◦▪■●‣*\ufffd\x7f\ue000-\uf8ff] ")
_ITEM_NUMBER = re.compile(r"(?:[–-]|\d{1,2}[.)]|\(?[a-z]\)) ")
_SECTION_NUMBER = re.compile(r"\d{1,2}((?:\.\d{1,2})*)\.? ")
_ENDS_A_SENTENCE = re.compile(r"[.!?:。][\"”’)\]⁰¹²³⁴-⁹]*\Z")
# Shares of the page's height, and of the size of the body's type.
_MARGIN, _LARGER = 0.12, 1.12
_WORDS_OF_A_HEADING, _WORDS_OF_A_CELL = 20, 5


class PlacedCell(NamedTuple):
    """Words that stand close together, and where they begin and end across the page."""

    text: str
    left: float
    right: float


@dataclass(frozen=True, slots=True)
class Line:
    """A line of type, cut into cells at its wide gaps. Lengths are in points."""

    page: int
    cells: tuple[PlacedCell, ...]
    top: float
    size: float
    is_bold: bool
    height_of_page: float

    @property
    def text(self) -> str:
        """The whole line."""
        return " ".join(cell.text for cell in self.cells)

    @property
    def width(self) -> float:
        """From its first letter to its last."""
        return self.cells[-1].right - self.cells[0].left


@dataclass(frozen=True)
class PageTable:
    """The part of a table that stands on one page."""

    page: int
    rows: list[list[str]]
    has_bold_top: bool = False


def lay_out(items: Sequence[Line | PageTable]) -> Content:
    """Write out the lines and tables of all pages, which come in reading order."""
    lines = [item for item in items if isinstance(item, Line)]
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0.0)
    running = _running_lines(lines, body_size)
    kept = _with_unruled_tables([i for i in items if isinstance(i, PageTable) or i not in running])
    hyphenation = Hyphenation("\n".join(line.text for line in lines))
    spacing = _usual_spacing(lines, body_size)
    builder = ContentBuilder()
    for _, group in groupby(kept, key=type):
        run = list(group)
        _add_tables([item for item in run if isinstance(item, PageTable)], hyphenation, builder)
        for paragraph in _paragraphs([item for item in run if isinstance(item, Line)], spacing):
            _add_paragraph(paragraph, body_size, hyphenation, builder)
    return builder.finish()


def _running_lines(lines: Sequence[Line], body_size: float) -> set[Line]:
    """Find the lines in the margins that recur at one height, unchanged or counting the pages."""
    alike: dict[Hashable, list[Line]] = defaultdict(list)
    for line in lines:
        is_inside = _MARGIN < line.top / line.height_of_page < 1 - _MARGIN
        if (is_inside and not _is_page_number(line)) or line.size > _LARGER * body_size:
            continue
        text, height = line.text, round(line.top)
        alike[height, text].append(line)
        for number in _NUMBER.finditer(text):
            around = text[: number.start()], text[number.end() :]
            alike[height, around, int(number[0]) - line.page].append(line)
    pages = len({line.page for line in lines})
    # The first and last lines of the body recur too, in forms and tables, but have neighbours.
    tops = defaultdict(list)
    for line in lines:
        tops[line.page].append(line)
    recurring = {
        line
        for group in alike.values()
        if len({line.page for line in group}) >= (2 if pages < 6 else 3)
        for line in group
    }
    return {
        line
        for line in recurring
        if not any(
            0 < abs(other.top - line.top) < 1.6 * line.size and other not in recurring
            for other in tops[line.page]
        )
    }


def _is_page_number(line: Line) -> bool:
    """Tell a bare number at the foot, where LaTeX leaves a deep margin."""
    return line.text.isdecimal() and line.top > 0.8 * line.height_of_page


def _with_unruled_tables(items: Sequence[Line | PageTable]) -> Iterator[Line | PageTable]:
    """Take three or more lines whose cells stand under one another for a table."""

    def page_if_row(item: Line | PageTable) -> int | None:
        if isinstance(item, PageTable) or _BULLET.match(item.text) or len(item.cells) < 2:
            return None
        is_short = min(len(cell.text.split()) for cell in item.cells) <= _WORDS_OF_A_CELL
        is_numbered = len(item.cells) == 2 and _ITEM_NUMBER.fullmatch(f"{item.cells[0].text} ")
        return item.page if is_short and not is_numbered else None

    for page, group in groupby(items, key=page_if_row):
        run = list(group)
        lines = [line for line in run if isinstance(line, Line)]
        if page and len(lines) > 2:
            yield PageTable(page, _in_columns(lines), lines[0].is_bold and not lines[1].is_bold)
        else:
            yield from run


def _in_columns(lines: Sequence[Line]) -> list[list[str]]:
    """Put each cell under the nearest one of the fullest line, so that empty cells stay empty."""
    columns = max((line.cells for line in lines), key=len)

    def column_of(cell: PlacedCell) -> int:
        shared = [min(cell.right, each.right) - max(cell.left, each.left) for each in columns]
        return shared.index(max(shared))

    rows = []
    for line in lines:
        row = [""] * len(columns)
        for at, cell in enumerate(line.cells):
            column = at if len(line.cells) == len(columns) else column_of(cell)
            row[column] = f"{row[column]} {cell.text}".strip()
        rows.append(row)
    return rows


def _add_tables(
    tables: Sequence[PageTable], hyphenation: Hyphenation, builder: ContentBuilder
) -> None:
    """Add tables that follow one another. One that goes on over the page keeps its header."""
    wholes: list[list[PageTable]] = []
    for table in tables:
        last = wholes[-1][-1] if wholes else None
        if last and last.page < table.page and len(last.rows[0]) == len(table.rows[0]):
            wholes[-1].append(table)
        else:
            wholes.append([table])

    def rows(parts: list[PageTable]) -> Iterator[tuple[None, list[str]]]:
        for part in parts:
            builder.page = part.page
            repeats_header = part is not parts[0] and part.rows[0] == parts[0].rows[0]
            for row in part.rows[repeats_header:]:
                yield None, [without_ligatures(hyphenation.mend(cell)) for cell in row]

    for parts in wholes:
        builder.table(rows(parts), header=parts[0].has_bold_top or has_header(parts[0].rows))


def _usual_spacing(lines: Sequence[Line], body_size: float) -> float:
    """Measure the step between two lines of one paragraph, in font sizes."""
    steps = [
        (below.top - above.top) / body_size
        for above, below in pairwise(lines)
        if above.size == below.size == body_size > 0
        and below.top > above.top
        and below.text[:1].islower()
    ]
    return median_low(steps) if steps else 1.3


def _paragraphs(lines: Sequence[Line], spacing: float) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and _begins_paragraph(line, paragraph, spacing):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _begins_paragraph(line: Line, paragraph: Sequence[Line], spacing: float) -> bool:
    last = paragraph[-1]
    has_ended = bool(_ENDS_A_SENTENCE.search(last.text))
    if abs(line.size - last.size) > 0.05 * last.size or _BULLET.match(line.text):
        return True
    if _ITEM_NUMBER.match(line.text) and (has_ended or _ITEM_NUMBER.match(paragraph[0].text)):
        return True
    if line.text[:1].islower() and not has_ended and line.page - last.page < 2:
        return False
    if line.is_bold != last.is_bold or line.page - last.page > 1:
        return True
    # A line was ended on purpose if the next word would have fitted on it.
    width = max(each.width for each in (line, *paragraph[-3:]))
    word = (len(line.text.partition(" ")[0]) + 2) * 0.6 * line.size
    if last.width + word < 0.8 * width:
        return True
    if line.page != last.page or line.top <= last.top:
        return has_ended
    # A raised figure pushes lines apart, so an unfinished sentence needs a wider gap.
    is_running_on = not has_ended and len(paragraph) > 1
    return line.top - last.top > (1.5 if is_running_on else 1.2) * spacing * line.size


def _add_paragraph(
    lines: Sequence[Line], body_size: float, hyphenation: Hyphenation, builder: ContentBuilder
) -> None:
    first = lines[0]
    text = first.text
    for above, line in pairwise(lines):
        if line.page == above.page:
            text += f"\n{line.text}"
        elif above.text.endswith(("-", "\u00ad")):
            word, _, rest = line.text.partition(" ")
            text += f"\n{word}{PAGE_TURN}{rest}"
        else:
            text += PAGE_TURN + line.text
    text = without_ligatures(hyphenation.mend(text)).replace("\n", " ")
    builder.page = first.page
    is_title = len(text.split()) <= _WORDS_OF_A_HEADING and not text.endswith((".", ","))
    stands_out = first.size > _LARGER * body_size or (first.is_bold and first.size >= body_size)
    if is_title and stands_out and any(map(str.isalpha, text)):
        # Larger type is further out, and within one size so is `2` before `2.1`.
        number = _SECTION_NUMBER.match(text)
        builder.heading(-100 * round(first.size) + (number[1].count(".") if number else 0), text)
    elif mark := _BULLET.match(text) or _ITEM_NUMBER.match(text):
        # The number stays if it may be the day of a date.
        is_date = mark[0][0].isdigit() and text[mark.end() :][:1].islower()
        builder.paragraph(text if is_date else text[mark.end() :], "item")
    else:
        builder.paragraph(text)
