"""Join a page's words and its drawing into what a viewer shows."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from operator import attrgetter

import pypdfium2 as pdfium

from crossgloss.readers.documents.builder import ContentBuilder
from crossgloss.readers.documents.pdf.drawing import Drawing, read_drawing
from crossgloss.readers.documents.pdf.geometry import (
    Box,
    Page,
    Word,
    are_level,
    holds,
    shared_width,
)
from crossgloss.readers.documents.pdf.letters import UPRIGHT, Frame, Ink, read_words
from crossgloss.readers.documents.pdf.lines import make_spans
from crossgloss.readers.documents.pdf.table_finding import find_grids
from crossgloss.readers.documents.typography import UNKNOWN

_TYPED_RULE = re.compile(r"[-=]{10,}")
SCANNED = "a scanned page"
_UNMAPPED = "a page whose font does not tell which letters it shows"
# A scanner may stamp a few words on each page.
WORDS_OF_A_STAMP = 15
# In points: how far two strokes may be apart and still make one rule.
_SNAP = 2
_USUAL_SIZE = 10
# Of one word, standing under each other.
_MOST_ALIKE = 200


def read_page(page: pdfium.PdfPage, number: int, builder: ContentBuilder) -> list[Page]:
    """Read a page once for each direction of its text, the main one first.

    What cannot be read is noted in the `builder`.
    """
    left, low, right, high = page.get_bbox()
    paper, drawing = Box(left, right, low, high), read_drawing(page)
    frames = sorted(read_words(page).items(), key=lambda each: -len(each[1])) or [(UPRIGHT, [])]
    views = []
    for frame, inked in frames:
        view = Page(number, frame.box(paper))
        hidden: list[Word] = []
        for word, ink in inked:
            (view.words if _is_seen(word, ink, view.box, drawing) else hidden).append(word)
        if _is_prose(hidden):
            builder.unread("text that is hidden, by its colour or beyond the edge")
        _add_rules(view, list(map(frame.box, drawing.rules)))
        strikes = list(map(frame.box, drawing.strikes))
        view.words = _unstruck(_once_each(view.words), view.across, strikes)
        views.append(view)
    _add_entries(views[0], frames[0][0], drawing)
    for (frame, _), view in zip(frames[1:], views[1:], strict=True):
        _move_headers(view, frame, views[0], frames[0][0])
    reason = _why_unread([word.text for view in views for word in view.words], paper, drawing)
    for each in filter(None, [reason, "the comments on the page" * drawing.has_comments]):
        builder.unread(each)
    return [view for view in views if view.words and reason != _UNMAPPED]


def _is_prose(words: Sequence[Word]) -> bool:
    """Tell hidden sentences from a printer's codes, which are not in small letters."""
    small = sum(word.text.strip(".,").isalpha() and word.text.islower() for word in words)
    return 3 * small > len(words)


def _why_unread(words: Sequence[str], paper: Box, drawing: Drawing) -> str | None:
    letters = "".join(words)
    covered = sum(map(_area, drawing.pictures)) / (_area(paper) or 1)
    if covered > (0.5 if words else 0) and len(words) <= WORDS_OF_A_STAMP:
        return SCANNED
    if 2 * letters.count(UNKNOWN) > len(letters):
        return _UNMAPPED
    # Letters that were turned into outlines are many small shapes.
    is_drawn = not words and len(drawing.fills) > WORDS_OF_A_STAMP
    return "a page that holds only drawings" if is_drawn else None


def _add_rules(view: Page, drawn: Sequence[Box]) -> None:
    """Give a page the rules that are drawn on it, and those that are typed as a row of dashes."""
    typed = [word.box for word in view.words if _TYPED_RULE.fullmatch(word.text)]
    view.words = [word for word in view.words if word.box not in typed]
    view.across = _joined([*filter(_is_across, drawn), *typed])
    turned = _joined([_turned(rule) for rule in drawn if not _is_across(rule)])
    view.down = list(map(_turned, turned))


def _move_headers(view: Page, frame: Frame, main: Page, main_frame: Frame) -> None:
    """Move what is set sideways inside a ruled table among the upright words."""
    grids = find_grids(main.across, main.down)
    spans, view.words = make_spans(view.words, view.down), []
    boxes = [main_frame.box(frame.on_page(span.box)) for span in spans] if grids else []
    for span, box in zip_longest(spans, boxes):
        # Headers stand in a row, as the name of a plot's axis does not.
        feet = [other.bottom for other in boxes if are_level(box, other)]
        if feet[1:] and any(holds(grid, box) for grid in grids):
            main.words.append(
                replace(
                    span.main,
                    text=span.text,
                    left=box.left,
                    right=box.right,
                    baseline=max(feet),
                    least_gap=-1,
                )
            )
        else:
            view.words += span.words


def _area(box: Box) -> float:
    return (box.right - box.left) * (box.bottom - box.top)


def _is_across(rule: Box) -> bool:
    return rule.right - rule.left > rule.bottom - rule.top


def _turned(box: Box) -> Box:
    return Box(box.top, box.bottom, box.left, box.right)


def _joined(strokes: Sequence[Box]) -> list[Box]:
    """Join level strokes that touch, since a table's rules are often drawn a cell at a time."""
    levels: list[tuple[float, list[Box]]] = []
    for stroke in sorted(strokes, key=lambda each: each.top + each.bottom):
        height = (stroke.top + stroke.bottom) / 2
        if not levels or height - levels[-1][0] > _SNAP:
            levels.append((height, []))
        levels[-1][1].append(stroke)
    rules: list[Box] = []
    for height, level in levels:
        for left, right, *_ in sorted(level):
            if rules and rules[-1].top == height and left <= rules[-1].right + _SNAP:
                last = rules.pop()
                left, right = last.left, max(last.right, right)
            rules.append(Box(left, right, height, height))
    return rules


def _is_seen(word: Word, ink: Ink, paper: Box, drawing: Drawing) -> bool:
    """Tell a word from one that is off the page, white on white, or under a black bar."""
    box = word.box
    if not (
        paper.left < box.right
        and box.left < paper.right
        and paper.top < box.bottom
        and box.top < paper.bottom
    ):
        return False
    if ink.brightness == 1:
        return any(shade != 1 and holds(ink.frame.box(fill), box) for fill, shade in drawing.fills)
    if ink.brightness != 0 or not drawing.bars:
        return True
    bars = map(ink.frame.box, drawing.bars)
    return not any(holds(bar, box) and 0.7 < (bar.bottom - bar.top) / word.size < 2 for bar in bars)


def _once_each(words: Sequence[Word]) -> list[Word]:
    """Drop the second printing of a word, which makes it bold or gives it a shadow."""
    printed: dict[str, list[Word]] = defaultdict(list)
    for word in sorted(words, key=attrgetter("left")):
        printed[word.text].append(word)
    twins = set()
    for alike in printed.values():
        for at, word in enumerate(alike):
            reach = min(0.2 * word.size, 0.4 * (word.right - word.left))
            for other in alike[at + 1 : at + _MOST_ALIKE]:
                if other.left - word.left >= reach:
                    break
                if abs(other.baseline - word.baseline) < reach:
                    first, second = sorted([word, other], key=attrgetter("order"))
                    first.is_bold = True
                    twins.add(id(second))
    return [word for word in words if id(word) not in twins]


def _unstruck(words: list[Word], across: list[Box], strikes: Sequence[Box]) -> list[Word]:
    """Drop the words that a line runs through, and those lines from the rules `across`."""
    struck = {id(word) for strike in strikes for word in words if holds(strike, word.box)}
    by_height = sorted(words, key=lambda word: word.baseline)
    heights = [word.baseline for word in by_height]
    for rule in list(across):
        near = by_height[bisect(heights, rule.top) : bisect(heights, rule.top + 2 * _USUAL_SIZE)]
        crossed = [
            word
            for word in near
            if 0.15 < (word.baseline - rule.top) / word.size < 0.5
            and shared_width(rule, word.box) > 0.7 * (word.right - word.left)
        ]
        # A plot's grid or a table's rule goes on beyond the words that it happens to meet.
        if sum(word.right - word.left for word in crossed) > 0.6 * (rule.right - rule.left):
            struck.update(map(id, crossed))
            across.remove(rule)
    return [word for word in words if id(word) not in struck]


def _add_entries(view: Page, frame: Frame, drawing: Drawing) -> None:
    """Add bullets and the values of a form as words, each on the line of the word beside it."""
    words = list(view.words)
    for box, text in [*((dot, "•") for dot in drawing.dots[: len(words)]), *drawing.entries]:
        box = frame.box(box)
        beside = min(_level_with(box, words), key=lambda w: -shared_width(box, w.box), default=None)
        is_bullet = beside and 0 < beside.left - box.right < 2 * beside.size
        is_flattened = any(holds(box, word.box) and word.text in text for word in words)
        if not text or is_flattened or (text == "•" and not is_bullet):
            continue
        size = beside.size if beside else _USUAL_SIZE
        baseline = beside.baseline if beside else box.top + size
        right = min(box.right, box.left + 0.5 * size * len(text))
        order = beside.order if beside else len(words)
        view.words.append(Word(text, box.left, right, baseline, size, False, order, -1))


def _level_with(box: Box, words: Sequence[Word]) -> Iterator[Word]:
    return (
        w for w in words if w.box.top < box.bottom and box.top < w.baseline < box.top + 3 * w.size
    )
