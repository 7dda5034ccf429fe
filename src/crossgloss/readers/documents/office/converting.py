"""Have anydoc read an Office file, and pass its blocks on to a builder."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import anydoc
from lxml import etree

from crossgloss.core.errors import InputError
from crossgloss.readers.documents.builder import ContentBuilder
from crossgloss.readers.documents.opener import Package, past_limit
from crossgloss.readers.documents.sheets import add_sheet
from crossgloss.readers.documents.structure import Content
from crossgloss.readers.documents.tables import EMPTY, Cell, filled
from crossgloss.readers.documents.typography import TICKED, UNTICKED, note_mark, numeral

# These carry through anydoc what it does not tell. A break is a paragraph of its own, with the
# number of the slide that begins there. A title opens with its mark, and a number is between two.
# Unicode keeps these codes free for such use.
BREAK_MARK, TITLE_MARK, NUMBER_MARK = "\ufdd0", "\ufdd1", "\ufdd2"

_NUMERALS = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
_NUMBERED = re.compile(f"{NUMBER_MARK}(.*?){NUMBER_MARK}")
_BOLD_LEVEL, _TITLE_WORDS = 10, 10


def slide_mark(number: int, *tags: str) -> Any:
    """Make the break that begins a slide, as elements of these tags inside each other."""
    mark = innermost = etree.Element(tags[0])
    for tag in tags[1:]:
        innermost = etree.SubElement(innermost, tag)
    innermost.text = f"{BREAK_MARK}{number}"
    return mark


def convert(package: Package, builder: ContentBuilder, file_format: anydoc.Format) -> Content:
    """Read a package whose markup has been mended: the body, and then its notes."""
    try:
        document = anydoc.to_document(package.packed(), file_format)
    except anydoc.ResourceLimitError as error:
        raise past_limit(str(error)) from error
    except anydoc.ConvertError as error:
        raise InputError(f"this file is damaged ({error}); save it again.") from error
    builder.page = None  # The reader may have counted slides already.
    converter = _Converter(builder, document.notes, file_format)
    converter.add(document.blocks)
    builder.close_sections()
    for note in document.notes:
        if note.id in converter.cited and (text := converter.text_of(note.blocks)):
            builder.paragraph(f"{converter.marks[note.id]}: {text}", "item")
    return builder.finish()


class _Converter:
    def __init__(self, builder: ContentBuilder, notes: Sequence[Any], file_format: str) -> None:
        self._builder, self._format = builder, file_format
        self.cited: set[str] = set()
        self.marks: dict[str, str] = {}
        for kind, style in (("footnote", "1"), ("endnote", "i")):
            ids = (note.id for note in notes if note.kind == kind)
            self.marks |= {key: note_mark(numeral(at, style)) for at, key in enumerate(ids, 1)}

    def add(self, blocks: Sequence[Any], number: str | None = None) -> None:
        """Add blocks. Those of a list's item have a `number`, which is empty for a bullet."""
        for block in blocks:
            if block.kind == "list":
                for label, item in _items(block.list):
                    self.add(item.blocks, label)
            elif block.kind == "table":
                self._add_table(block.table)
            elif block.kind == "block_quote":
                self.add(block.blocks)
            elif block.kind == "code_block":
                self._builder.paragraph(block.text, "code")
            else:
                self._add_paragraph(block, number)
            number = number and ""

    def text_of(self, blocks: Sequence[Any]) -> str:
        """Write blocks on one line, as they stand in a cell or a note."""
        parts = []
        for block in blocks:
            if block.kind == "list":
                items = (f"{mark} {self.text_of(item.blocks)}" for mark, item in _items(block.list))
                parts.append("; ".join(map(str.strip, items)))
            elif block.kind == "table":
                rows = (
                    ", ".join(cell.text for cell in filled(row)) for row in self._grid(block.table)
                )
                parts.append("; ".join(rows))
            else:
                parts.append(self.text_of(block.blocks) if block.blocks else self._words(block))
        return " ".join(re.sub(f"[{TITLE_MARK}{NUMBER_MARK}]", " ", " ".join(parts)).split())

    def _add_paragraph(self, block: Any, number: str | None) -> None:
        text = self._words(block).strip()
        if numbered := _NUMBERED.search(text):
            number, text = numbered[1], _NUMBERED.sub("", text).strip()
        is_short = len(text.split()) <= _TITLE_WORDS and not re.search(r"[.!]$|\d", text)
        if text.startswith(BREAK_MARK):
            self._builder.close_sections()
            self._builder.page = int(text[1:]) if text[1:].isdecimal() else None
        elif text.startswith(TITLE_MARK):
            self._builder.heading(0, text.replace(TITLE_MARK, ""))
        elif block.level or (text and is_short and number != "" and _is_bold([block])):
            self._builder.heading(block.level or _BOLD_LEVEL, f"{number or ''} {text}")
        else:
            self._builder.paragraph(
                text, "prose" if number is None else "item", number=number or ""
            )

    def _add_table(self, table: Any) -> None:
        grid = self._grid(table)
        if self._format == "ods":
            add_sheet(self._builder, list(enumerate(grid)), keep_lines=False)
        elif table.kind == "data" and any(len(filled(row)) > 1 for row in grid):
            self._builder.table(grid)
        else:
            for slot in (slot for row in table.grid for slot in row if slot.cell):
                self.add(slot.cell.blocks)

    def _grid(self, table: Any) -> list[list[Cell]]:
        grid: list[list[Cell]] = []
        for at, slots in enumerate(table.grid):
            grid.append([])
            # In other formats anydoc guesses at a header, and takes a form's first pair for one.
            is_header = at < table.header_rows and (self._format == "pptx" or table.header_rows > 1)
            for slot in slots:
                if slot.cell is None:
                    grid[-1].append(grid[slot.origin_row][slot.origin_col])
                elif text := self.text_of(blocks := slot.cell.blocks):
                    grid[-1].append(Cell(text, is_header or _is_bold(blocks)))
                else:
                    grid[-1].append(EMPTY)
        return grid

    def _words(self, parent: Any) -> str:
        parts = [] if parent.content else [parent.text or ""]
        for inline in parent.content or ():
            if inline.kind == "note_ref":
                self.cited.add(inline.note_id)
                parts.append(self.marks.get(inline.note_id, ""))
            elif inline.kind == "checkbox":
                parts.append(TICKED if inline.checked else UNTICKED)
            elif inline.kind == "line_break":
                parts.append("\n")
            elif not (inline.style and inline.style.strike):
                parts.append(self._words(inline))
        return "".join(parts)


def _items(listed: Any) -> Iterator[tuple[str, Any]]:
    for number, item in enumerate(listed.items, listed.start):
        label = item.marker_label or f"{numeral(number, _NUMERALS.get(listed.marker, '1'))}."
        yield "" if listed.marker == "bullet" else label, item


def _is_bold(blocks: Sequence[Any]) -> bool:
    runs = [
        run for block in blocks for run in block.content or () if run.style and run.text.strip()
    ]
    return bool(runs) and all(
        run.style.bold or _NUMBERED.fullmatch(run.text.strip()) for run in runs
    )
