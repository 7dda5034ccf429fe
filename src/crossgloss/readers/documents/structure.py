"""What every reader of a format returns: a text, and the blocks that it is made of."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from crossgloss.core.errors import InputError
from crossgloss.readers.documents.limits import MAX_CHARACTERS
from crossgloss.text.blocks import BlockKind

Fields = tuple[tuple[str, str], ...]

PAGE_TURN = "\f"

_LONGEST_NAME = 200
_YEAR = re.compile(r"\b(?:19|20)\d\d\b|\b[QH][1-4]\b|(?<=[^\W\d])\d")


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, list item, heading, table row or piece of code.

    Attributes:
        start: Where it begins in the document's text.
        end: Where it ends.
        kind: Which of those it is. A table's first row is a `header`.
        headings: The headings above it, the outermost first.
        page: Its page, in a format that has pages.
        turns: The offsets at which it runs on to the next page.
        line: Its line in the file, where that is not its line in the text.
        fields: A row's values, each after its column's name or its key.
        is_escaped: Whether it is the inside of a JSON string.
    """

    start: int
    end: int
    kind: BlockKind
    headings: tuple[str, ...] = ()
    page: int | None = None
    turns: tuple[int, ...] = ()
    line: int | None = None
    fields: Fields = ()
    is_escaped: bool = False


class Content(NamedTuple):
    """A document's text and its blocks, in order."""

    text: str
    blocks: tuple[Block, ...]


class Outline:
    """The headings in force at the point that a reader has reached."""

    def __init__(self) -> None:
        self._levels: list[int] = []
        self.headings: tuple[str, ...] = ()

    def close(self, level: int) -> None:
        """End the sections of this level and below."""
        self._levels = [above for above in self._levels if above < level]
        self.headings = self.headings[: len(self._levels)]

    def open(self, level: int, title: str) -> None:
        """Begin a section."""
        self.close(level)
        # A page's title is often its first heading too.
        if shortened(title) not in self.headings[-1:]:
            self._levels.append(level)
            self.headings += (shortened(title),)


def shortened(name: str) -> str:
    """Cut a heading or a column's name, which is repeated with all that stands under it."""
    return name[:_LONGEST_NAME]


def named_cells(header: Sequence[str], cells: Sequence[str]) -> Fields:
    """Pair each filled cell of a row with its column's name, which may be empty."""
    pairs = zip_longest(header[: len(cells)], cells, fillvalue="")
    return tuple((shortened(name), cell) for name, cell in pairs if cell)


def has_header(rows: Sequence[Sequence[str]]) -> bool:
    """Judge whether the first full row names the columns, in a table that does not say.

    Two columns may as well be names beside values, so there the cells below must hold numbers.
    """
    first, *rest = [row for row in rows if sum(map(bool, row)) > 1] or [[]]
    is_numeric = [any(map(str.isdigit, _YEAR.sub("", " ".join(row)))) for row in (first, *rest)]
    if len(first) == 2:
        return bool(rest) and not is_numeric[0] and all(re.search(r"\d", row[1]) for row in rest)
    return bool(rest) and not is_numeric[0]


class ContentBuilder:
    """Writes out the text of a format that is not itself text, and keeps its blocks."""

    def __init__(self) -> None:
        self.page: int | None = None
        self._outline = Outline()
        self._parts: list[str] = []
        self._length = 0
        self._blocks: list[Block] = []

    def heading(self, level: int, title: str, line: int | None = None) -> None:
        """Add a heading. A lower level is further out."""
        if title := " ".join(title.split()):
            self._outline.close(level)
            self._add(title, "heading", line)
            self._outline.open(level, title)

    def close_sections(self, level: int = -sys.maxsize) -> None:
        """End the sections of this level and below, or all of them."""
        self._outline.close(level)

    def paragraph(self, text: str, kind: BlockKind = "prose", line: int | None = None) -> None:
        """Add a paragraph, list item or piece of code. `PAGE_TURN` in it begins a page."""
        self._add(text.strip(), kind, line)

    def table(self, rows: Iterable[tuple[int | None, Sequence[str]]], *, header: bool) -> None:
        """Add rows, each after its line in the file or None. `header` says if one names columns.

        A row with one filled cell above the header is a title.
        """
        names: list[str] | None = None if header else []
        for line, raw_cells in rows:
            cells = [" ".join(cell.split()) for cell in raw_cells]
            filled = [cell for cell in cells if cell]
            text = " | ".join(cells).strip(" |")
            if names is None and len(filled) < 2:
                self.paragraph(text, line=line)
            elif names is None:
                names = cells
                self._add(text, "header", line)
            else:
                self._add(text, "row", line, named_cells(names, cells))

    def finish(self) -> Content:
        """Return all that was added."""
        return Content("".join(self._parts), tuple(self._blocks))

    def _add(
        self, text: str, kind: BlockKind, line: int | None = None, fields: Fields = ()
    ) -> None:
        if not text:
            return
        gap = "" if not self._blocks else "\n" if kind == "row" else "\n\n"
        start = self._length + len(gap)
        self._length = start + len(text)
        if self._length > MAX_CHARACTERS:
            raise InputError(f"the text passes {MAX_CHARACTERS:,} characters; split the file.")
        self._parts += gap, text.replace(PAGE_TURN, " ")
        turns = tuple(start + turn.start() for turn in re.finditer(PAGE_TURN, text))
        place = self._outline.headings, self.page, turns, line
        self._blocks.append(Block(start, self._length, kind, *place, fields))
