"""Cut a page into its columns, in the order of reading.

A gutter looks the same between two columns of prose and two of a table. They are told apart by
their text, and by the order of drawing, which goes down a column but across a table.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from crossgloss.readers.documents.pdf.geometry import around, bands
from crossgloss.readers.documents.pdf.lines import Span, runs_leftward

# In font sizes.
_GUTTER, _NARROWEST, _GAP_BETWEEN_PARTS = 0.5, 7, 3
# In points: how far a line may begin left of its column.
_SLACK = 1.5
_MOST_GUTTERS, _MOST_CUTS = 12, 8
_FEWEST_LINES, _FEWEST_SPANS = 2, 6


def split_columns(spans: Sequence[Span], cuts_left: int = _MOST_CUTS) -> Iterator[Sequence[Span]]:
    """Yield the parts of a page, each of which is read from the top down."""
    rows = bands(spans)
    edges = Counter(round(span.box.left) for span in spans)
    edges += Counter({edge + 1: count for edge, count in edges.items() if edge + 1 in edges})
    gutters = [edge for edge, count in edges.most_common(_MOST_GUTTERS) if count >= _FEWEST_LINES]
    found = (cut for edge in gutters if cuts_left for cut in _cuts(rows, edge - _SLACK))
    best = max(found, key=lambda cut: len(cut[2]) + len(cut[3]), default=None)
    if best is None:
        yield spans
        return
    start, end, *sides = best
    if runs_leftward(span.text for side in sides for span in side):
        sides.reverse()
    above, below = ([span for row in part for span in row] for part in (rows[:start], rows[end:]))
    for part in filter(None, [above, *sides, below]):
        yield from split_columns(part, cuts_left - 1)


def _cuts(
    rows: Sequence[Sequence[Span]], edge: float
) -> Iterator[tuple[int, int, list[Span], list[Span]]]:
    """Yield each run of rows that a gutter left of `edge` parts into columns, and its two sides."""
    for start, end in _clear_runs(rows, edge):
        if _are_columns(*_sides(rows[start:end], edge)):
            end = start + _end_of_columns(rows[start:end], edge)
            yield start, end, *_sides(rows[start:end], edge)


def _sides(rows: Sequence[Sequence[Span]], edge: float) -> tuple[list[Span], list[Span]]:
    spans = [span for row in rows for span in row]
    return [s for s in spans if s.box.left < edge], [s for s in spans if s.box.left >= edge]


def _end_of_columns(rows: Sequence[Sequence[Span]], edge: float) -> int:
    """Leave out what is drawn later below both columns, though it does not cross their gutter."""
    for at in range(1, len(rows)):
        if _gap(rows[at - 1], rows[at]) > 1:
            left, right = ([span.main.order for span in side] for side in _sides(rows[:at], edge))
            below = min(span.main.order for row in rows[at:] for span in row)
            if left[1:] and right[1:] and max(left) < min(right) and max(right) < below:
                return at
    return len(rows)


def _clear_runs(rows: Sequence[Sequence[Span]], edge: float) -> Iterator[tuple[int, int]]:
    start = 0
    for at, row in enumerate(rows):
        if any(s.box.left < edge < s.box.right + _GUTTER * s.size - _SLACK for s in row):
            yield from [(start, at)] * (at > start)
            start = at + 1
        elif at > start and _gap(rows[at - 1], row) > _GAP_BETWEEN_PARTS:
            yield start, at
            start = at
    yield from [(start, len(rows))] * (start < len(rows))


def _gap(above: Sequence[Span], row: Sequence[Span]) -> float:
    return (row[0].box.top - max(span.box.bottom for span in above)) / row[0].size


def _are_columns(left: Sequence[Span], right: Sequence[Span]) -> bool:
    fewer, more = sorted([left, right], key=len)
    if not fewer:
        return False
    first, second = (around(span.box for span in side) for side in (left, right))
    if min(first.bottom, second.bottom) <= max(first.top, second.top) or len(more) <= _FEWEST_LINES:
        return False
    drawn = sorted((span.main.order, side is left) for side in (left, right) for span in side)
    switches = sum(one != other for (_, one), (_, other) in pairwise(drawn))
    is_drawn_apart = switches <= 1 + len(fewer) // 6
    if _is_prose(left) and _is_prose(right):
        is_drawn_by_lines = switches > 1.5 * len(fewer)
        return is_drawn_apart or (is_drawn_by_lines and _runs_on(left) and _runs_on(right))
    if not is_drawn_apart:
        return False
    level = sum(any(_share_baseline(span, other) for other in more) for span in fewer)
    # Values that were filled in later, or a table drawn by columns, keep to the lines beside them.
    is_aligned = level >= 0.5 * len(fewer)
    runs_on = any(_is_prose(side) and _runs_on(side) for side in (left, right))
    if is_aligned:
        return runs_on and all(
            box.right - box.left > _NARROWEST * left[0].size for box in (first, second)
        )
    return runs_on or len(fewer) >= _FEWEST_SPANS


def _share_baseline(first: Span, second: Span) -> bool:
    return abs(first.box.bottom - second.box.bottom) < 0.25 * first.size


def _is_prose(side: Sequence[Span]) -> bool:
    """Tell a side on which most of the text stands in long lines."""
    long = [s for s in side if s.box.right - s.box.left > _NARROWEST * s.size and len(s.text) > 15]
    letters = sum(len(span.text) for span in side)
    return len(long) >= _FEWEST_LINES and sum(len(span.text) for span in long) > 0.6 * letters


def _runs_on(side: Sequence[Span]) -> bool:
    """Tell lines of which many go on with the sentence of the line above."""
    openings = [span.text[:1] for span in side]
    return 3 * sum(first.isalpha() and not first.isupper() for first in openings) >= len(side)
