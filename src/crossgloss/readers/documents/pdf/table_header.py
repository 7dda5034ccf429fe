"""Find the lines that head a table, and the columns over which each of their words reaches."""

from collections.abc import Container, Sequence
from itertools import groupby, pairwise, takewhile

from crossgloss.readers.documents.pdf.geometry import Box, around, middle, shared_width
from crossgloss.readers.documents.pdf.lines import Line
from crossgloss.readers.documents.pdf.table_columns import Columns, Slot
from crossgloss.readers.documents.pdf.table_finding import is_quantity
from crossgloss.readers.documents.tables import Cell

_MOST_LINES = 12


def header_height(columns: Columns) -> int:
    """Count the lines that are plainly a header, by a rule, bold type or the figures below."""
    lines = columns.lines[: _MOST_LINES + 1]
    reaching = (at for at, line in enumerate(lines) if _reaches_right(line, columns))
    first = max(next(reaching, len(lines)), _title_lines(columns))
    is_bold = [all(span.is_bold for span in line.spans) for line in lines]
    data = next((at for at, line in enumerate(lines) if _is_data(line, columns)), None)
    closed = [at for at, pair in enumerate(pairwise(columns.lines), 1) if all(columns.ruled(*pair))]
    rule = next((at for at in closed if first < at < len(lines)), None)
    if rule and (data is None or rule <= data + 1):
        is_rare = 3 * len(closed) <= len(columns.lines) or len(closed) == 1
        has_corner = not _is_labelled(lines[first], columns)
        if is_rare or has_corner or all(is_bold[:rule]) > is_bold[rule] or (data or 0) >= rule:
            return rule
    plain = next((at for at in range(first + 1, len(lines)) if is_bold[at - 1] > is_bold[at]), None)
    end = plain if plain and all(is_bold[first:plain]) and plain <= (data or plain) else data or 0
    # The name of the first group of rows may stand between the header and the figures.
    while end > first + 1 and not _reaches_right(lines[end - 1], columns):
        end -= 1
    # Full rows of words may also stand above the first figures.
    labelled = [at for at in range(first, end) if _is_labelled(lines[at], columns)]
    return labelled[1] if labelled[2:] and end != plain else end * (end > first)


def header_rows(columns: Columns, height: int, notes: Container[str]) -> list[list[Cell]]:
    """Write any titles, and then one row in which each column has all the names above it."""
    lines, width = columns.lines[:height], len(columns.boxes)
    names: list[list[str]] = [[] for _ in range(width)]
    top = min(_title_lines(columns), height)
    titles = [[Cell(line.whole.written(notes), True)] * width for line in lines[:top]]
    for line in reversed(lines[top:]):
        slots = list(columns.slots(line))
        if line is not lines[-1]:
            _widen(slots, line, columns, lines[-1], ["\n".join(name) for name in names])
        for slot in reversed(slots):
            for at in slot.columns:
                names[at].insert(0, slot.span.written(notes))
    runs = groupby(map("\n".join, names))
    cells = [cell for text, run in runs for cell in [Cell(text, True)] * len(list(run))]
    return [*titles, cells] if lines else []


def _title_lines(columns: Columns) -> int:
    """Count the lone lines at the top that reach over all columns, or that a rule parts off."""
    count, width = 0, len(columns.boxes)
    lone = takewhile(lambda pair: len(pair[0].spans) == 1, pairwise(columns.lines[:_MOST_LINES]))
    for at, (line, below) in enumerate(lone, 1):
        is_wide = len(next(columns.slots(line)).columns) == width
        if is_wide or (all(columns.ruled(line, below)) and not columns.is_lattice):
            count = at
    return count


def _reaches_right(line: Line, columns: Columns) -> bool:
    return len(line.spans) > 1 or not _is_labelled(line, columns)


def _is_labelled(line: Line, columns: Columns) -> bool:
    return not columns.met(line.spans[0].box).start


def _is_data(line: Line, columns: Columns) -> bool:
    return _is_labelled(line, columns) and any(is_quantity(span.text) for span in line.spans[1:])


def _widen(slots: list[Slot], line: Line, columns: Columns, last: Line, names: list[str]) -> None:
    """Widen each header over its group: as far as the rules around or under it, or by its place."""
    loose = []
    for slot in slots:
        room = columns.room(slot.span, line)
        under = [r for r in columns.rules_between(line, last) if shared_width(r, slot.span.box) > 0]
        is_own = under and sum(shared_width(under[0], each.span.box) > 0 for each in slots) == 1
        if (
            is_own
            and columns.within(under[0]).start
            and len(columns.within(under[0])) >= len(slot.columns)
        ):
            slot.columns = columns.within(under[0])
        elif room and (columns.is_lattice or (under and len(columns.down) > 1)):
            slot.columns = columns.within(room)
        elif slot.columns.start:
            loose.append(slot)
    for slot in loose:
        before = [each.columns.stop for each in slots[: slots.index(slot)]]
        after = [each.columns.start for each in slots[slots.index(slot) + 1 :]]
        free = range(
            min(max([1, *before]), slot.columns.start),
            max(min([len(names), *after]), slot.columns.stop),
        )
        slot.columns = _repeated(slot, free, names) or _centred(slot, free, columns.boxes)


def _repeated(slot: Slot, free: range, names: Sequence[str]) -> range | None:
    """Find the group of names around a header that stands again beside it, as under each year."""
    for size in range(2, len(free) + 1):
        for start in range(free.start, free.stop - size + 1):
            group = names[start : start + size]
            beside = names[start + size : start + 2 * size], names[max(start - size, 0) : start]
            is_around = start <= slot.columns.start and slot.columns.stop <= start + size
            is_first = start == names.index(group[0]) or group == beside[1]
            if is_around and is_first and group in beside and len(set(group)) == size:
                return range(start, start + size)
    return None


def _centred(slot: Slot, free: range, boxes: Sequence[Box]) -> range:
    """Find the columns over which a header is centred, unless it is flush with its own."""
    box, own, size = slot.span.box, slot.columns, slot.span.size
    column = around(boxes[own.start : own.stop])
    if (
        len(own) == 1
        and min(abs(column.left - box.left), abs(column.right - box.right)) < 0.3 * size
    ):
        return own

    def offset(run: range) -> float:
        return abs(middle(around(boxes[run.start : run.stop])) - middle(box))

    starts, stops = range(free.start, own.start + 1), range(own.stop, free.stop + 1)
    runs = [range(start, stop) for start in starts for stop in stops]
    if len(own) == 1 and offset(own) < 0.7 * size:
        return own
    return max((run for run in runs if offset(run) < 1.2 * size), key=len, default=own)
