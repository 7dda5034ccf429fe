"""Find what stands in the margins: line numbers, page numbers, and running heads."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from crossgloss.readers.documents.pdf.geometry import Page, are_level, around, shared_width
from crossgloss.readers.documents.pdf.lines import Line, Span, make_lines

_NUMBER = re.compile(r"\d{1,4}")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?\W*")
# Shares of the page's height. LaTeX leaves a deep margin around the page's number.
_MARGIN, _DEEP_MARGIN = 0.13, 0.2
_LARGER, _MOST_LINES = 1.3, 3
_FEWEST_NUMBERS, _WORDS_OF_A_LINE = 3, 4


def line_numbers(spans: Sequence[Span]) -> set[Span]:
    """Find numbers that count on beside lines of prose, with nothing else above or below them."""
    numbers = sorted((s for s in spans if _NUMBER.fullmatch(s.text)), key=lambda s: s.box.left)
    stacks: list[list[Span]] = []
    for number in numbers:
        if not stacks or shared_width(stacks[-1][-1].box, number.box) < 0:
            stacks.append([])
        stacks[-1].append(number)
    return {number for stack in stacks if _counts_lines(stack, spans) for number in stack}


def _counts_lines(stack: list[Span], spans: Sequence[Span]) -> bool:
    stack.sort(key=lambda span: span.box.top)
    steps = {int(below.text) - int(above.text) for above, below in pairwise(stack)}
    is_years = int(stack[0].text) >= 1500
    if len(stack) < _FEWEST_NUMBERS or steps not in ({1}, {5}, {10}) or is_years:
        return False
    box, reach = around(span.box for span in stack), 2 * stack[0].size
    others = [
        s for s in spans if box.top - reach < s.box.bottom < box.bottom + reach and s not in stack
    ]
    is_outside = all(s.box.left > box.right for s in others) or all(
        s.box.right < box.left for s in others
    )
    beside = [[s for s in others if are_level(s.box, number.box)] for number in stack]
    prose = sum(not row or all(s.word_count >= _WORDS_OF_A_LINE for s in row) for row in beside)
    return is_outside and 2 * prose >= len(stack)


def running_lines(
    pages: Sequence[tuple[Page, list[Span]]], body_size: float
) -> Iterator[list[Line]]:
    """Yield each group of lines that recur in a margin, unchanged or counting the pages.

    A page's number is yielded even if it does not recur.
    """
    alike: dict[Hashable, list[Line]] = defaultdict(list)
    for page, spans in pages:
        for line, place, is_outermost in _outer_lines(page, spans):
            text = line.whole.text
            if is_outermost and _PAGE_NUMBER.fullmatch(text) and len(line.spans) == 1:
                yield [line]
            elif place < _MARGIN and line.whole.size <= _LARGER * body_size:
                height = round(line.box.top - page.box.top)
                alike[height, text].append(line)
                for number in _NUMBER.finditer(text):
                    rest = text[: number.start()], text[number.end() :]
                    alike[height, rest, int(number[0]) - line.page].append(line)
    for group in alike.values():
        if len({line.page for line in group}) >= (2 if len(pages) < 6 else 3):
            yield group


def _outer_lines(page: Page, spans: Sequence[Span]) -> Iterator[tuple[Line, float, bool]]:
    """Yield the lines at the head and the foot that a gap sets off from the body."""
    lines = make_lines(spans, page.number)
    height = page.box.bottom - page.box.top
    for ordered, edge in ((lines, page.box.top), (lines[::-1], page.box.bottom)):
        held: list[tuple[Line, float, bool]] = []
        for line, inner in pairwise(ordered):
            place = abs(line.box.bottom - edge) / height
            if place > _DEEP_MARGIN or len(held) == _MOST_LINES:
                break
            held.append((line, place, line is ordered[0]))
            if abs(inner.box.bottom - line.box.bottom) > 1.6 * min(
                line.whole.size, inner.whole.size
            ):
                yield from held
                held = []
