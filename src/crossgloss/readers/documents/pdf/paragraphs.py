"""Make paragraphs and headings of lines, also where they run on in the next column or page."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import median_low

from crossgloss.readers.documents.builder import PAGE_TURN, ContentBuilder
from crossgloss.readers.documents.normalising import Hyphenation
from crossgloss.readers.documents.pdf.lines import BULLET, ITEM_NUMBER, Line, joins_without_space
from crossgloss.readers.documents.pdf.table_finding import CAPTION
from crossgloss.readers.documents.pdf.table_rows import PageTable
from crossgloss.readers.documents.speakers import LABEL
from crossgloss.readers.documents.typography import TICKED, UNTICKED

Part = list[Line] | PageTable

_SECTION_NUMBER = re.compile(r"\d{1,2}((?:\.\d{1,2})*)\.? ")
_ENDS_A_SENTENCE = re.compile(r"[.!?:。！？؟][\"”’)\]⁰¹²³⁴-⁹ ]*\Z")
_LARGER = 1.12
# In points.
_LARGEST_BODY = 15
# In font sizes: no column of running text is narrower.
_NARROW = 12
_WORDS_OF_A_HEADING = 20
# Footnotes, captions and tables that may stand between the two halves of a paragraph.
_MOST_ASIDES = 40


def usual_spacing(lines: Sequence[Line], body_size: float) -> float:
    """Measure the step between two lines of one paragraph, in font sizes."""
    steps = [
        (below.box.bottom - above.box.bottom) / body_size
        for above, below in pairwise(lines)
        if _are_alike(above.whole.size, body_size)
        and _are_alike(below.whole.size, body_size)
        and below.box.top > above.box.top
        and _may_go_on(below)
        and not _has_ended(above)
    ]
    return median_low(steps) if steps else 1.3


def make_paragraphs(column: Sequence[Line | PageTable], spacing: float) -> Iterator[Part]:
    """Group the lines of one column."""
    widths = sorted(_width(item) for item in column if isinstance(item, Line))
    width = widths[len(widths) * 4 // 5] if widths else 0
    paragraph: list[Line] = []
    for item in column:
        if paragraph and (isinstance(item, PageTable) or _begins(item, paragraph, spacing, width)):
            yield paragraph
            paragraph = []
        if isinstance(item, PageTable):
            yield item
        else:
            paragraph.append(item)
    if paragraph:
        yield paragraph


def rejoined(parts: Sequence[Part]) -> Iterator[Part]:
    """Join the halves of each paragraph that was cut off. What stood between them comes after."""
    taken: set[int] = set()
    for at, part in enumerate(parts):
        if at in taken:
            continue
        last = at
        while isinstance(part, list) and (found := _other_half(part, parts, last, taken)):
            last, rest = found
            taken.add(last)
            part = part + rest
        yield part


def add_paragraph(
    builder: ContentBuilder,
    lines: Sequence[Line],
    body_size: float,
    hyphenation: Hyphenation,
    notes: Mapping[int, Container[str]],
) -> None:
    """Add lines as a heading, a list item or prose. `notes` has the footnote marks of each page."""
    first = lines[0].whole
    text = first.written(notes[lines[0].page])
    for above, line in pairwise(lines):
        words = line.whole.written(notes[line.page])
        if line.page == above.page:
            text += "\n" * (not joins_without_space(text, words)) + words
        elif text.endswith(("-", "\u00ad")):
            text += "\n" + words.replace(" ", PAGE_TURN, 1)
        else:
            text += PAGE_TURN + words
    text = hyphenation.mend(text).replace("\n", " ")
    builder.page = lines[0].page
    is_short = len(text.split()) <= _WORDS_OF_A_HEADING and len(lines) < 4
    is_bold = all(line.whole.is_bold for line in lines) and first.size >= 0.95 * body_size
    is_title = is_short and not text.endswith((".", ",", "。")) and any(map(str.isalpha, text))
    if is_title and (is_bold or first.size > _LARGER * body_size):
        # Larger type is further out, and within one size so is `2` before `2.1`.
        section = _SECTION_NUMBER.match(text)
        builder.heading(-100 * round(first.size) + (section[1].count(".") if section else 0), text)
    elif mark := BULLET.match(text) or ITEM_NUMBER.match(text):
        number, rest = mark[0] * any(map(str.isalnum, mark[0])), text[mark.end() :].strip()
        # The number may be the day of a date.
        is_date = number[:1].isdigit() and rest[:1].islower()
        builder.paragraph(text if is_date else rest, "item", number="" if is_date else number)
    else:
        builder.paragraph(text, "item" if text.startswith("[^") else "prose")


def _are_alike(size: float, other: float) -> bool:
    return abs(size - other) <= 0.06 * other


def _opens_small(line: Line) -> bool:
    return line.whole.text[:1].islower() and not ITEM_NUMBER.match(line.whole.text)


def _may_go_on(line: Line) -> bool:
    """Tell a line that opens with a small letter, or with one of a script that has no capitals."""
    return line.whole.text[:1].isalpha() and not line.whole.text[:1].isupper()


def _are_in_one_type(last: Line, line: Line) -> bool:
    """Compare their sizes, also where they meet, since a line may be mostly in small capitals."""
    sizes = line.whole.size, line.whole.words[0].size
    return _are_alike(last.whole.size, sizes[0]) or any(
        _are_alike(last.whole.words[-1].size, size) for size in sizes
    )


def _has_ended(line: Line) -> bool:
    return bool(_ENDS_A_SENTENCE.search(line.whole.text[-8:]))


def _width(line: Line) -> float:
    return line.box.right - line.box.left


def _opens_item(line: Line, paragraph: Sequence[Line]) -> bool:
    text, has_ended = line.whole.text, _has_ended(paragraph[-1])
    is_listing = has_ended or ITEM_NUMBER.match(paragraph[0].whole.text)
    is_turn = (has_ended or LABEL.match(paragraph[-1].whole.text)) and LABEL.match(text)
    is_marked = BULLET.match(text) or text.startswith((TICKED, UNTICKED))
    is_note = line.whole.opening_mark() and (has_ended or paragraph[0].whole.opening_mark())
    return bool(is_marked or is_turn or is_note or (is_listing and ITEM_NUMBER.match(text)))


def _was_cut_short(paragraph: Sequence[Line], line: Line) -> bool:
    """Tell a line that was ended on purpose, since the next word would have fitted on it."""
    width = max(map(_width, (line, *paragraph[-3:])))
    word = min(len(line.whole.text.partition(" ")[0]) + 2, 15) * 0.6 * line.whole.size
    return _width(paragraph[-1]) + word < 0.8 * width


def _begins(line: Line, paragraph: Sequence[Line], spacing: float, column_width: float) -> bool:
    last = paragraph[-1]
    step = (line.box.bottom - last.box.bottom) / line.whole.size
    if not _are_in_one_type(last, line) or _opens_item(line, paragraph):
        return True
    if _opens_small(line) and not _has_ended(last) and step < 3 * spacing:
        return False
    ends_bold, opens_bold = last.whole.words[-1].is_bold, line.whole.words[0].is_bold
    if (last.whole.is_bold and not opens_bold) or (line.whole.is_bold and not ends_bold):
        return True
    is_narrow = _width(last) < max(0.55 * column_width, _NARROW * line.whole.size)
    is_title = ends_bold or last.whole.size > _LARGEST_BODY
    stands_alone = len(paragraph) == 1 and not is_title and is_narrow
    if stands_alone or _was_cut_short(paragraph, line):
        return True
    # A raised figure pushes lines apart, so an unfinished sentence needs a wider gap.
    is_running_on = not _has_ended(last) and len(paragraph) > 1
    return step > (1.5 if is_running_on else 1.2) * spacing


def _other_half(
    paragraph: Sequence[Line], parts: Sequence[Part], at: int, taken: Container[int]
) -> tuple[int, list[Line]] | None:
    last = paragraph[-1]
    if _has_ended(last):
        return None
    for index in range(at + 1, min(at + _MOST_ASIDES, len(parts))):
        part = parts[index]
        if index in taken or isinstance(part, PageTable):
            continue
        line = part[0]
        if line.page > last.page + 1:
            break
        if not _are_in_one_type(last, line) or CAPTION.match(line.whole.text):
            if line.whole.size > last.whole.size and line.whole.is_bold:
                break
            continue
        is_elsewhere = line.page > last.page or line.box.top < last.box.top
        is_long = _width(last) > _NARROW * last.whole.size and not _was_cut_short(paragraph, line)
        is_bold = last.whole.is_bold or line.whole.is_bold
        is_plain = is_long and not is_bold and (index == at + 1 or len(paragraph) > 1)
        opens_small = _opens_small(line) if is_bold else _may_go_on(line)
        goes_on = is_plain or (opens_small and (is_long or index == at + 1))
        is_parted = is_elsewhere or (index > at + 1 and _opens_small(line))
        return (index, part) if is_parted and goes_on and not _opens_item(line, paragraph) else None
    return None
