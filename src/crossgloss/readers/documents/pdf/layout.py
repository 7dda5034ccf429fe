"""Write out the pages of a PDF in the order of reading."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from crossgloss.readers.documents.builder import ContentBuilder
from crossgloss.readers.documents.normalising import Hyphenation
from crossgloss.readers.documents.pdf.columns import split_columns
from crossgloss.readers.documents.pdf.geometry import Box, Page, around, holds, shared_width
from crossgloss.readers.documents.pdf.lines import Line, Span, make_lines, make_spans
from crossgloss.readers.documents.pdf.margins import line_numbers, running_lines
from crossgloss.readers.documents.pdf.paragraphs import (
    add_paragraph,
    make_paragraphs,
    rejoined,
    usual_spacing,
)
from crossgloss.readers.documents.pdf.table_finding import find_aligned, find_grids
from crossgloss.readers.documents.pdf.table_rows import PageTable, read_table

_NOTE_NUMBER = re.compile(r"\d{1,3}(?= )")
# The lines of a cell that holds a page's whole column.
_MOST_LINES_OF_A_CELL = 25
_WORDS_OF_AN_ASIDE = 30


@dataclass(eq=False)
class _RuledTable(Span):
    """Stands in for the spans of a table while the page is cut into columns."""

    table: PageTable
    grid: Box

    @cached_property
    def box(self) -> Box:
        return self.grid


def lay_out(pages: Sequence[Page], builder: ContentBuilder) -> None:
    """Add all the pages. Of a running head only the first is kept."""
    spanned = []
    sizes: Counter[float] = Counter()
    for page in pages:
        spans = make_spans(page.words, page.down)
        numbers = line_numbers(spans)
        spanned.append((page, [span for span in spans if span.text and span not in numbers]))
        for span in spans:
            sizes[round(span.size, 1)] += len(span.text)
    body_size = max(sizes, key=sizes.__getitem__, default=1.0)
    running = list(running_lines(spanned, body_size))
    left_out = {id(word) for group in running for line in group for word in line.whole.words}
    notes: dict[int, set[str]] = defaultdict(set)
    columns: list[list[Line | PageTable]] = []
    asides = [group[:1] for group in running if group[1:]]
    for page, spans in spanned:
        body = [span for span in spans if id(span.main) not in left_out]
        # A few words in another direction are a stamp or the names of a plot's axes.
        if page.number in notes and len(page.words) < _WORDS_OF_AN_ASIDE:
            asides.append(make_lines(body, page.number))
            continue
        notes[page.number] |= _note_marks(body, body_size)
        columns += _columns(page, body, notes[page.number])
    lines = [item for column in columns for item in column if isinstance(item, Line)]
    spacing = usual_spacing(lines, body_size)
    hyphenation = Hyphenation("\n".join(line.whole.text for line in lines))
    parts = [part for column in columns for part in make_paragraphs(column, spacing)]
    for _, group in groupby(rejoined(parts), lambda part: isinstance(part, PageTable)):
        run = list(group)
        _add_tables(builder, [part for part in run if isinstance(part, PageTable)], hyphenation)
        for paragraph in (part for part in run if isinstance(part, list)):
            add_paragraph(builder, paragraph, body_size, hyphenation, notes)
    _add_asides(builder, asides, hyphenation)


def _add_asides(
    builder: ContentBuilder, asides: Sequence[Sequence[Line]], hyphenation: Hyphenation
) -> None:
    """Add what stands apart from the body, under no heading and each text once."""
    pages: dict[str, int] = {}
    for lines in filter(None, asides):
        pages.setdefault("\n".join(line.whole.text for line in lines), lines[0].page)
    builder.close_sections()
    for text, builder.page in pages.items():
        builder.paragraph(hyphenation.mend(text))


def _note_marks(spans: Sequence[Span], body_size: float) -> set[str]:
    """List the marks with which the footnotes of a page open."""
    small = (span.text for span in spans if span.size < 0.95 * body_size)
    numbers = {found[0] for found in map(_NOTE_NUMBER.match, small) if found}
    return numbers | {span.opening_mark() for span in spans} - {""}


def _with_ruled_tables(page: Page, spans: list[Span], notes: Container[str]) -> list[Span]:
    """Replace the spans within each grid of rules, unless it only frames the parts of the page."""
    tables: list[Span] = []
    for grid in find_grids(page.across, page.down):
        orders = [span.main.order for span in spans if holds(grid, span.box)]
        drawn = range(min(orders, default=0), max(orders, default=0))
        # The names of the rows may stand outside the rules, but are drawn with them.
        level = (span for span in spans if grid.top < span.box.bottom < grid.bottom)
        beside = [span.box for span in level if span.main.order in drawn]
        grid = around([grid, *beside]) if len(beside) < 1.5 * len(orders) else grid
        inside = [span for span in spans if holds(grid, span.box)]
        lines = make_lines(inside, page.number, page.down)
        if sum(len(line.spans) > 1 for line in lines) > 1 and not _is_frame(grid, inside, page):
            table = read_table(lines, page, notes)
            if all(c.text.count("\n") < _MOST_LINES_OF_A_CELL for row in table.rows for c in row):
                tables.append(_RuledTable([inside[0].main], table, grid))
                spans = [span for span in spans if not holds(grid, span.box)]
    return spans + tables


def _is_frame(grid: Box, inside: Sequence[Span], page: Page) -> bool:
    """Tell rules around columns that stand apart, such as a table and the plots beside it."""
    inner = (rule for rule in page.across if grid.top + 3 < rule.top < grid.bottom - 3)
    crossing = sum(shared_width(rule, grid) > 0.95 * (grid.right - grid.left) for rule in inner)
    return crossing < 2 and len(list(split_columns(inside, 1))) > 1


def _columns(
    page: Page, spans: list[Span], notes: Container[str]
) -> Iterator[list[Line | PageTable]]:
    spans = _with_ruled_tables(page, spans, notes)
    for part in split_columns(spans) if spans else ():
        column: list[Line | PageTable] = []
        rest = [span for span in part if not isinstance(span, _RuledTable)]
        tables = [span for span in part if isinstance(span, _RuledTable)]
        for ruled in sorted(tables, key=lambda table: table.grid.top):
            column += _flow(page, [span for span in rest if span.box.top < ruled.grid.top], notes)
            column.append(ruled.table)
            rest = [span for span in rest if span.box.top >= ruled.grid.top]
        yield [*column, *_flow(page, rest, notes)]


def _flow(page: Page, spans: Sequence[Span], notes: Container[str]) -> Iterator[Line | PageTable]:
    for found in find_aligned(make_lines(spans, page.number, page.down)):
        yield found if isinstance(found, Line) else read_table(found, page, notes)


def _goes_on(last: PageTable, table: PageTable) -> bool:
    is_alike = len(last.columns) == len(table.columns) and all(
        shared_width(*pair) > 0 for pair in zip(last.columns, table.columns, strict=True)
    )
    return table.page == last.page + 1 and is_alike and not table.has_header


def _add_tables(
    builder: ContentBuilder, tables: Sequence[PageTable], hyphenation: Hyphenation
) -> None:
    """Add tables that follow each other. One that goes on over the page keeps its header."""
    cuts = [at for at, pair in enumerate(pairwise(tables), 1) if not _goes_on(*pair)]
    for start, end in pairwise([0, *cuts, len(tables)]) if tables else ():
        rows = [row for part in tables[start:end] for row in part.rows]
        texts = {cell: hyphenation.mend(cell.text) for row in rows for cell in row}
        mended = {cell: replace(cell, text=" ".join(text.split())) for cell, text in texts.items()}
        builder.table(
            [[mended[cell] for cell in row] for row in rows],
            header=tables[start].has_header or None,
            pages=[part.page for part in tables[start:end] for _ in part.rows],
        )
