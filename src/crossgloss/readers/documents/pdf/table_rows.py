"""Group a table's lines into rows, of which each may have wrapped and merged cells."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from crossgloss.readers.documents.pdf.geometry import Box, Page
from crossgloss.readers.documents.pdf.lines import Line, Span, runs_leftward
from crossgloss.readers.documents.pdf.table_columns import Columns, Slot
from crossgloss.readers.documents.pdf.table_finding import LINE_STEP, has_figures, is_quantity
from crossgloss.readers.documents.pdf.table_header import header_height, header_rows
from crossgloss.readers.documents.tables import EMPTY, Cell, filled

# In font sizes: a line that is no further down than this is centred beside the others.
_HALF_STEP = 0.85


@dataclass(frozen=True)
class PageTable:
    """The part of a table that stands on one page."""

    page: int
    rows: list[list[Cell]]
    columns: list[Box]
    has_header: bool


@dataclass(eq=False)
class _Row:
    lines: list[Line]
    slots: list[Slot]

    def step_to(self, below: "_Row") -> float:
        return (below.lines[0].box.bottom - self.lines[-1].box.bottom) / below.slots[0].span.size


def read_table(lines: Sequence[Line], page: Page, notes: Container[str]) -> PageTable:
    """Write the cells of a table, each with the line ends of its wrapped text."""
    columns = Columns(lines, page.across, page.down)
    height = header_height(columns)
    rows = list(_rows(columns.lines[height:], columns))
    body = [_cells(row, below, columns, notes) for row, below in pairwise([*rows, rows[-1]])]
    if columns.is_lattice:
        _merge_down(rows, body, columns)
    grid = header_rows(columns, height, notes) + body
    if runs_leftward(span.text for line in lines for span in line.spans):
        grid = [cells[::-1] for cells in grid]
    return PageTable(page.number, grid, columns.boxes, bool(height))


def _rows(lines: Sequence[Line], columns: Columns) -> Iterator[_Row]:
    bands: list[list[_Row]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        ruled = columns.ruled(above, line) if above else [True]
        if 2 * sum(ruled) >= len(ruled):
            bands.append([])
        bands[-1].append(_Row([line], list(columns.slots(line))))
    is_ruled = len(bands) > 1
    are_rows = [not is_ruled or _are_rows(band, columns) for band in bands]
    # Where rules part groups of rows, the last group may be too short to tell by itself.
    are_rows[-1] |= 2 * sum(are_rows) > len(bands)
    for band, is_several in zip(bands, are_rows, strict=True):
        if is_several:
            yield from _rows_of_band(band, columns, is_ruled=is_ruled)
        else:
            yield _Row([row.lines[0] for row in band], [slot for row in band for slot in row.slots])


def _are_rows(band: Sequence[_Row], columns: Columns) -> bool:
    """Tell several rows between two rules from the lines of one row's wrapped cells."""
    full = [row for row in band if len(row.slots) > 1]
    figures = [slot.columns for row in full for slot in row.slots if is_quantity(slot.span.text)]
    is_named = band[1:] and band[0].slots[0].span.is_bold > band[1].slots[0].span.is_bold
    if len(set(figures)) < len(figures) or (is_named and has_figures(band[1].lines[0])):
        return True
    if any(
        row in full and not row.slots[0].columns.start and above.step_to(row) > 1.9
        for above, row in pairwise(band)
    ):
        return True
    opened = [row for row in full if not any(slot.span.text[:1].islower() for slot in row.slots)]
    is_regular = len(opened) == len(band) > 2 and not any(
        row.slots[0].columns.start for row in band
    )
    return is_regular and not all(_is_full(slot, columns) for slot in full[0].slots)


def _is_full(slot: Slot, columns: Columns) -> bool:
    room = columns.boxes[slot.columns[-1]].right - slot.span.box.right
    return slot.span.word_count > 1 and room < 4 * slot.span.size


def _rows_of_band(band: Sequence[_Row], columns: Columns, *, is_ruled: bool) -> list[_Row]:
    rows: list[_Row] = []
    centred = []
    for line, following in zip(band, [*band[1:], None], strict=True):
        if rows and following and is_ruled and _is_between(rows[-1], line, following):
            centred += line.slots
        elif rows and _goes_on(rows[-1], line, columns):
            rows[-1].lines += line.lines
            rows[-1].slots += line.slots
        else:
            rows.append(line)
    for row in rows:
        row.slots += centred
    return rows


def _is_between(above: _Row, line: _Row, below: _Row) -> bool:
    """Tell cells that are centred on the rows around them, in columns that those leave empty."""
    own = {slot.columns.start for slot in line.slots}
    others = {slot.columns.start for row in (above, below) for slot in row.slots}
    are_rows = has_figures(above.lines[0]) and has_figures(below.lines[0])
    return above.step_to(line) < _HALF_STEP and are_rows and not own & others


def _goes_on(row: _Row, line: _Row, columns: Columns) -> bool:
    """Tell whether a line holds the rest of some wrapped cells of the row above."""
    first, step = line.slots[0], row.step_to(line)
    held = {slot.columns.start: slot for slot in row.slots}
    pairs = ((slot, held[slot.columns.start]) for slot in line.slots if slot.columns.start in held)
    if step > LINE_STEP or any(all(is_quantity(s.span.text) for s in pair) for pair in pairs):
        return False
    if step < _HALF_STEP or first.columns.start or 0 not in held:
        is_filled = len(line.slots) == len(columns.boxes) - 1 > 1 and step >= _HALF_STEP
        return not is_filled or any(slot.span.text[:1].islower() for slot in line.slots)
    label = held[0].span
    opens_small = first.span.text.lstrip("(")[:1].islower() > row.slots[0].span.text[:1].islower()
    is_cut = len(line.slots) < len(held) or len(held) == 1 or _is_full(held[0], columns)
    is_open = label.text.endswith((",", "-", "&"))
    return first.span.is_bold == label.is_bold and (is_open or (opens_small and is_cut))


def _cells(row: _Row, below: _Row, columns: Columns, notes: Container[str]) -> list[Cell]:
    groups: list[tuple[range, list[Span]]] = []
    for slot in sorted(row.slots, key=lambda each: each.columns.start):
        places, spans = slot.columns, [slot.span]
        if groups and places.start < groups[-1][0].stop:
            before, earlier = groups.pop()
            places, spans = range(before.start, max(before.stop, places.stop)), earlier + spans
        groups.append((places, spans))
    names_group = len(groups) == 1 and below.lines[0].box.left > row.lines[0].box.left + 2
    cells = [EMPTY] * len(columns.boxes)
    for places, spans in groups:
        text = "\n".join(
            span.written(notes) for span in sorted(spans, key=lambda s: round(s.box.top))
        )
        cell = Cell(text.strip(), names_group or all(span.is_bold for span in spans))
        cells[places.start : places.stop] = [cell] * len(places)
    return cells


def _merge_down(rows: Sequence[_Row], grid: list[list[Cell]], columns: Columns) -> None:
    """Merge the cells of a column wherever the rule between two rows leaves that column out."""
    ruled = [columns.ruled(above.lines[-1], below.lines[0]) for above, below in pairwise(rows)]
    for at in range(len(columns.boxes)):
        cuts = [row for row, flags in enumerate(ruled, 1) if flags[at] or not any(flags)]
        # A column that no rule crosses at all may stand outside the grid.
        if not any(flags[at] for flags in ruled) and len(filled([row[at] for row in grid])) > 2:
            continue
        for start, end in pairwise([0, *cuts, len(rows)]):
            parts = filled([cells[at] for cells in grid[start:end]])
            if sum(is_quantity(part.text) for part in parts) < 2 <= end - start and parts:
                text = "\n".join(part.text for part in parts)
                merged = Cell(text, parts[0].stands_out) if parts[1:] else parts[0]
                for cells in grid[start:end]:
                    cells[at] = merged
