"""Find where the tables are: within a grid of rules, or where the spans of some lines align."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from crossgloss.readers.documents.pdf.geometry import Box, around, shared_width
from crossgloss.readers.documents.pdf.lines import Line
from crossgloss.readers.documents.tables import is_figure

_WORDED = re.compile(r"[^\s:)§|]")
# In points.
_TOUCH = 3
_MOST_RULES = 600
# In font sizes: the widest step between two rows, and between two lines of one cell.
_ROW_STEP, LINE_STEP = 4.5, 1.5
_MOST_LONE_LINES, _WORDS_OF_A_HEADER, _LETTERS_OF_A_UNIT = 12, 8, 4
CAPTION = re.compile(r"(?i:fig(?:ure|\.)|table|exhibit):? ?[A-Z]?[\d.-]+(?:[.:]| [A-Z]|\Z)")


def find_grids(across: Sequence[Box], down: Sequence[Box]) -> list[Box]:
    """Find the groups of rules that touch each other and have an upright one inside them."""
    if max(len(across), len(down)) > _MOST_RULES:
        return []
    groups: list[tuple[set[Box], list[Box]]] = []
    for upright in down:
        crossing = {
            rule
            for rule in across
            if rule.left - _TOUCH < upright.left < rule.right + _TOUCH
            and upright.top - _TOUCH < rule.top < upright.bottom + _TOUCH
        }
        uprights = [upright]
        for group in [group for group in groups if group[0] & crossing]:
            groups.remove(group)
            crossing, uprights = crossing | group[0], uprights + group[1]
        groups += [(crossing, uprights)] * bool(crossing)
    grids = []
    for crossing, uprights in groups:
        box = around([*crossing, *uprights])
        if any(box.left + 2 * _TOUCH < rule.left < box.right - 2 * _TOUCH for rule in uprights):
            grids.append(box)
    return grids


def find_aligned(lines: Sequence[Line]) -> Iterator[Line | list[Line]]:
    """Yield the lines of a column in order, and those that make a table as one list."""
    done = at = 0
    while at < len(lines):
        end = _table_end(lines, at) if _may_begin(lines[at]) else at
        if end > at and _is_table(lines[at:end]):
            margin = min(line.spans[0].box.right for line in lines[at:end] if len(line.spans) > 1)
            while at > done and _heads(lines[at - 1], lines[at], margin):
                at -= 1
            yield from lines[done:at]
            yield list(lines[at:end])
            done = at = end
        else:
            at += 1
    yield from lines[done:]


def is_quantity(text: str) -> bool:
    """Tell a cell that is a figure from a line of prose that opens with one."""
    letters = sum(map(str.isalpha, text))
    return is_figure(text) and letters < (1 if text.startswith("(") else _LETTERS_OF_A_UNIT)


def has_figures(line: Line) -> bool:
    """Tell a line with a figure after its first span, which may be the number of the row."""
    return any(is_quantity(span.text) for span in line.spans[1:])


def _may_begin(line: Line) -> bool:
    is_item = (
        len(line.spans) == 2
        and len(line.spans[0].text) == 1
        and line.spans[1].word_count > _WORDS_OF_A_HEADER
    )
    return len(line.spans) > 1 and not (is_item or CAPTION.fullmatch(line.spans[0].text))


def _step(above: Line, line: Line) -> float:
    return (line.box.bottom - above.box.bottom) / line.spans[0].size


def _heads(line: Line, below: Line, margin: float) -> bool:
    """Tell a header that stands close above some of a table's columns, but not the first."""
    is_alike = abs(line.whole.size - below.whole.size) < 1 and _step(line, below) < 2.2
    is_short = all(span.word_count <= _WORDS_OF_A_HEADER for span in line.spans)
    return is_alike and is_short and line.box.left > margin and not CAPTION.match(line.whole.text)


def _table_end(lines: Sequence[Line], start: int) -> int:
    fullest, end = lines[start], start + 1
    steps: list[float] = []
    margin = min(line.box.left for line in lines[start : start + _MOST_LONE_LINES])
    is_in_body = _is_data(fullest, margin)
    for at in range(start + 1, len(lines)):
        line, step = lines[at], _step(lines[at - 1], lines[at])
        if step > _ROW_STEP or at - end > _MOST_LONE_LINES or CAPTION.match(line.spans[0].text):
            break
        is_set_off = len(steps) > 1 and (step > 1.3 * median(steps) or at > end)
        if len(line.spans) == 1:
            covered = _covered(line.box, fullest)
            # Running text crosses the gutters, but so may the name of a group of rows.
            if covered > 1 and (at > end or line.whole.word_count > _WORDS_OF_A_HEADER):
                break
            is_indented = line.box.left > fullest.spans[0].box.right
            is_wrapped = covered < 2 and (is_indented or line.whole.text[:1].islower())
            end += at == end and step < LINE_STEP and is_wrapped
            continue
        is_new_header = step > 2 or all(span.is_bold for span in line.spans)
        if is_set_off and is_in_body and is_new_header and not has_figures(line):
            break
        steps.append(step)
        end, is_in_body = at + 1, is_in_body or _is_data(line, margin)
        fullest = max(line, fullest, key=lambda each: len(each.spans))
    return end


def _is_data(line: Line, margin: float) -> bool:
    return has_figures(line) and line.box.left < margin + 5 * line.spans[0].size


def _covered(box: Box, line: Line) -> int:
    return sum(shared_width(box, span.box) > 0 for span in line.spans)


def _is_table(lines: Sequence[Line]) -> bool:
    """Tell rows from justified prose, whose gaps are narrow and stand anywhere."""
    rows = [line for line in lines if sum(bool(_WORDED.search(s.text)) for s in line.spans) > 1]
    gaps = [
        [Box(one.box.right, other.box.left, 0, 0) for one, other in pairwise(row.spans)]
        for row in rows
    ]
    size = rows[0].spans[0].size if rows else 0
    aligned = sum(
        any(shared_width(gap, other) > 0.8 * size for gap in above for other in below)
        for above, below in pairwise(gaps)
    )
    is_wide = any(gap.right - gap.left > 2.5 * size for row in gaps for gap in row)
    is_plain = any(map(has_figures, rows)) or (is_wide and (len(rows) > 2 or len(gaps[0]) > 1))
    return len(rows) > 1 and 3 * aligned >= 2 * (len(rows) - 1) and (is_plain or aligned > 2)
