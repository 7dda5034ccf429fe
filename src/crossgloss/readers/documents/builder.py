"""Write out the text of a format that is not itself text, and keep its blocks."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from crossgloss.files.opening import MAX_CHARACTERS
from crossgloss.readers.documents.opener import past_limit
from crossgloss.readers.documents.speakers import with_speakers
from crossgloss.readers.documents.structure import Block, Content, Outline, Unread
from crossgloss.readers.documents.tables import Cell, filled, interpret
from crossgloss.text.blocks import BlockKind

PAGE_TURN = "\f"
# Of a caption, which heads a table and is below every other heading.
CAPTION_LEVEL = 1_000

_LEVELS = {"title": CAPTION_LEVEL + 1, "section": CAPTION_LEVEL + 2}


class ContentBuilder:
    """Takes a document's parts in the order of reading. Every reader of a format fills one.

    Attributes:
        page: The page of what is added next, in a format that has pages.
        speaker: Who says what is added next, if anyone does.
    """

    def __init__(self) -> None:
        self.page: int | None = None
        self.speaker = ""
        self._outline = Outline()
        self._parts: list[str] = []
        self._length = 0
        self._blocks: list[Block] = []
        self._unread: dict[Unread, None] = {}

    def heading(self, level: int, title: str, line: int | None = None) -> None:
        """Add a heading. A lower level is further out."""
        if title := " ".join(title.split()):
            self._outline.close(level)
            self._add(title, "heading", line=line)
            self._outline.open(level, title)

    def close_sections(self, level: int = -sys.maxsize) -> None:
        """End the sections of this level and below, or all of them."""
        self._outline.close(level)

    def paragraph(
        self, text: str, kind: BlockKind = "prose", line: int | None = None, *, number: str = ""
    ) -> None:
        """Add a paragraph, list item or piece of code. A form feed in it begins the next page.

        A clause's `number` is read with it as evidence, but is no part of a claim.
        """
        if text := text.strip():
            label = f"{number} " if number else ""
            self._add(label + text, kind, line=line, label_length=len(label), speaker=self.speaker)

    def table(
        self,
        rows: Iterable[Sequence[Cell | str]],
        *,
        header: bool | None = None,
        lines: Sequence[int | None] = (),
        pages: Sequence[int] = (),
    ) -> None:
        """Add a table. Whether it has a `header` is judged, unless that is given.

        `lines` and `pages` give the place of each row in the file.
        """
        table = [[Cell(each) if isinstance(each, str) else each for each in row] for row in rows]
        for at, role, fields in interpret(table, header=header):
            line = lines[at] if lines else None
            self.page = pages[at] if pages else self.page
            text = " ".join(" | ".join(cell.text for cell in filled(table[at])).split())
            if role in _LEVELS:
                self.heading(_LEVELS[role], text, line)
            elif role == "note":
                self.paragraph(text, line=line)
            else:
                self._add(text, "header" if role == "header" else "row", line=line, fields=fields)
        self.close_sections(CAPTION_LEVEL)

    def unread(self, reason: str) -> None:
        """Note a part of the current page that cannot be read, such as `a scanned page`."""
        self._unread[Unread("", reason, self.page)] = None

    def finish(self) -> Content:
        """Return all that was added."""
        text = "".join(self._parts)
        return Content(text, with_speakers(text, self._blocks), tuple(self._unread))

    def _add(self, text: str, kind: BlockKind, **details: Any) -> None:
        gap = "" if not self._blocks else "\n" if kind == "row" else "\n\n"
        start = self._length + len(gap)
        self._length = start + len(text)
        if self._length > MAX_CHARACTERS:
            raise past_limit(f"its text has over {MAX_CHARACTERS:,} characters")
        self._parts += gap, text.replace(PAGE_TURN, " ")
        turns = tuple(start + turn.start() for turn in re.finditer(PAGE_TURN, text))
        place = self._outline.headings, self.page, turns
        self._blocks.append(Block(start, self._length, kind, *place, **details))
