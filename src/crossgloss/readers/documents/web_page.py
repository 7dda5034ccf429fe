"""HTML, as a browser builds it. Menus and scripts are left out, and nothing is fetched or run."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import webencodings
from lxml import html
from selectolax.lexbor import LexborHTMLParser, LexborNode

from crossgloss.files.opening import open_bytes, read_text
from crossgloss.readers.documents.builder import CAPTION_LEVEL, ContentBuilder
from crossgloss.readers.documents.equations import equation_text
from crossgloss.readers.documents.opener import MAX_CELLS, MAX_OPEN_TAGS, past_limit, whole_number
from crossgloss.readers.documents.structure import Content
from crossgloss.readers.documents.style_sheets import Styles
from crossgloss.readers.documents.tables import Cell, filled, place_cells
from crossgloss.readers.documents.typography import (
    TICKED,
    UNTICKED,
    lowered,
    note_mark,
    numeral,
    raised,
)
from crossgloss.text.blocks import BlockKind

_CHARSET = re.compile(rb"<(?:meta[^>]{1,200}charset|\?xml[^>]{1,99}encoding)=[\"']?([\w-]+)", re.I)
_LEVELS = {"title": 0, "h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "summary": 7, "dt": 8}
_LEVELS["caption"] = CAPTION_LEVEL
_CONTAINERS = {
    *("div", "ul", "ol", "dl", "blockquote", "main", "section", "article", "aside", "header"),
    *("footer", "figure", "details", "fieldset", "center", "table"),
}
_BLOCKS = {
    "p",
    "li",
    "dd",
    "pre",
    "hr",
    "address",
    "figcaption",
    "form",
    "legend",
    "tr",
    "td",
    "th",
}
_BLOCKS |= {*_CONTAINERS, *_LEVELS}
# A browser opens these anew in each block, until they are closed.
_FORMATTING = {*"a b big code em font i nobr s small strike strong tt u".split()}  # noqa: SIM905
_TAG = re.compile(r"<(/?)([a-zA-Z]\w*+)(?=[\s>])")
_LINE = "data-source-line"
_NOTE = re.compile(r"\[(\w{1,3})\]")
_LONGEST_CELL, _WIDEST_CELL = 1_000, 1_000


def read(path: Path, encoding: str | None) -> Content:
    """Read a page. Its title is the outermost heading, and lines are those of the file."""
    with open_bytes(path) as stream:
        declared = declared_encoding(stream.read(4096))
    builder = ContentBuilder()
    PageWalker(builder).add(read_text(path, encoding or declared), keep_lines=True)
    return builder.finish()


def declared_encoding(head: bytes) -> str | None:
    """Name the encoding that a page declares, as browsers take it: Latin-1 is Windows-1252."""
    declared = _CHARSET.search(head)
    found = declared and webencodings.lookup(declared[1].decode())
    return found.codec_info.name if found and not found.name.startswith("utf-16") else None


@dataclass
class _List:
    style: str
    next: int
    step: int


class PageWalker:
    """Gathers inline text until a block ends. `quotes` counts the block quotes that are open."""

    def __init__(self, builder: ContentBuilder, style_sheet: str = "") -> None:
        self.builder, self.quotes = builder, 0
        self._style_sheet = style_sheet
        self._words: list[str] = []
        self._lists: list[_List] = []
        self._number = ""
        self._line: int | None = None

    def add(self, markup: str, *, keep_lines: bool = False) -> None:
        """Add all of a page to the builder."""
        marked = _with_lines(markup)
        page = LexborHTMLParser(marked if keep_lines else markup)
        self._styles = Styles(page, self._style_sheet)
        for node, is_start in self._walk(page.root, whole=_LEVELS.keys() | {"pre", "table"}):
            if isinstance(node, str):
                self._words.append(node)
            elif node.tag in _BLOCKS:
                self._end_paragraph()
                self._start(node) if is_start else self._end(node)
        self._end_paragraph()
        if self._styles.hides_prose:
            self.builder.unread("text that the page hides")

    def paragraph(self, text: str, kind: BlockKind, number: str = "") -> None:
        """Pass a finished paragraph on to the builder."""
        self.builder.paragraph(text, kind, self._line, number=number)

    def _walk(
        self, root: LexborNode | None, whole: set[str]
    ) -> Iterator[tuple[LexborNode | str, bool]]:
        """Yield what is seen: texts, and each element as it starts and ends.

        It does not go into an element that is read `whole`. Pages nest too deeply to recurse.
        """
        stack = [(child, True) for child in reversed(_children(root))]
        while stack:
            node, is_start = stack.pop()
            if node.is_text_node:
                yield (node.text_content or "").replace("\n", " "), True
            elif not is_start:
                yield node, False
            elif node.is_element_node and self._styles.shows(node):
                if (text := self._spelt(node)) is not None:
                    yield text, True
                    continue
                yield node, True
                stack.append((node, False))
                if node.tag not in whole or _is_layout(node):
                    stack += [(child, True) for child in reversed(_children(node))]

    def _spelt(self, node: LexborNode) -> str | None:
        """Write the elements that show more than the text in them."""
        tag, place = node.tag, self._styles.vertical_place(node)
        if tag == "br":
            return "\n"
        if tag == "math":
            return equation_text(html.fragment_fromstring(node.html or ""))
        if tag in ("input", "select"):
            return f" {_entered(node)} "
        if place and len(text := node.text()) < _LONGEST_CELL:
            if note := _NOTE.fullmatch(text.strip()):
                return note_mark(note[1])
            is_link = node.css_first("a[href*='#']") or (node.parent and node.parent.tag == "a")
            if is_link and text.strip().isalnum():
                return note_mark(text.strip())
            return raised(text) if place == "super" else lowered(text)
        return None

    def _text(self, node: LexborNode) -> str:
        """Read an element as one line."""
        parts = (
            each if isinstance(each, str) else " " * (each.tag in _BLOCKS)
            for each, _ in self._walk(node, set())
        )
        return " ".join("".join(parts).split())

    def _end_paragraph(self) -> None:
        lines = (" ".join(line.split()) for line in "".join(self._words).split("\n"))
        if text := "\n".join(filter(None, lines)):
            self.paragraph(text, "item" if self._lists else "prose", self._number)
            self._number = ""
        self._words.clear()

    def _start(self, node: LexborNode) -> None:
        tag = node.tag or ""
        self._line = _integer(node, _LINE, 0) or self._line
        self.quotes += tag == "blockquote"
        if tag in _LEVELS:
            self.builder.heading(_LEVELS[tag], self._text(node), self._line)
        elif tag == "pre":
            for unseen in reversed(
                [each for each in node.css("*") if not self._styles.shows(each)]
            ):
                unseen.decompose()
            self.paragraph(node.text(), "code" if node.css_first("code") else "prose")
        elif tag == "table" and not _is_layout(node):
            self._add_table(node)
        elif tag in ("ol", "ul"):
            step = -1 if "reversed" in node.attributes else 1
            first = 1 if step > 0 else sum(item.tag == "li" for item in node.iter())
            style = node.attributes.get("type") or "1" if tag == "ol" else ""
            self._lists.append(_List(style, _integer(node, "start", first), step))
        elif tag == "li" and self._lists and (numbered := self._lists[-1]).style:
            value = _integer(node, "value", numbered.next)
            self._number, numbered.next = (
                f"{numeral(value, numbered.style)}.",
                value + numbered.step,
            )

    def _end(self, node: LexborNode) -> None:
        self.quotes -= node.tag == "blockquote"
        self._number = self._number if node.tag != "li" else ""
        if node.tag in ("ol", "ul"):
            self._lists.pop()
        elif closed := {"dl": "dt", "details": "summary", "table": "caption"}.get(node.tag or ""):
            self.builder.close_sections(_LEVELS[closed])

    def _add_table(self, table: LexborNode) -> None:
        if caption := table.css_first("caption"):
            self._start(caption)
        rows = [row for row in _rows(table) if self._styles.shows(row)]
        grid = place_cells(map(self._cells, rows))
        lines = [_integer(row, _LINE, 0) or self._line for row in rows]
        if any(len(filled(row)) > 1 for row in grid):
            self.builder.table(grid, lines=lines)
        else:
            for self._line, row in zip(lines, grid, strict=True):
                self.paragraph("".join(cell.text for cell in filled(row)), "prose")

    def _cells(self, row: LexborNode) -> Iterator[tuple[Cell, int, int]]:
        for cell in row.iter():
            if cell.tag in ("td", "th") and not self._styles.hides(cell):
                text = self._text(cell) if self._styles.shows(cell) else ""
                bold = "".join(each.text() for each in cell.css("b, strong, [style*=bold]"))
                is_header = cell.tag == "th" or bool(row.parent and row.parent.tag == "thead")
                stands_out = is_header or len("".join(bold.split())) >= len("".join(text.split()))
                width = min(max(_integer(cell, "colspan", 1), 1), _WIDEST_CELL)
                yield Cell(text, stands_out), _integer(cell, "rowspan", 1) or MAX_CELLS, width


def _children(node: LexborNode | None) -> list[LexborNode]:
    return list(node.iter(include_text=True)) if node else []


def _rows(table: LexborNode) -> list[LexborNode]:
    return [row for group in table.iter() for row in group.iter() if row.tag == "tr"]


def _is_layout(node: LexborNode) -> bool:
    """Tell a table that only lays a page out, and whose cells are read as prose."""
    if node.tag != "table":
        return False
    cells = [cell for row in _rows(node) for cell in row.iter()]
    if any(cell.tag == "th" for cell in cells) and not node.css_first("h1, h2"):
        return False
    return (
        node.attributes.get("role") == "presentation"
        or len(cells) < 2
        or any(cell.css_first("table, h1, h2, h3") for cell in cells)
        or any(len(cell.text(strip=True)) > _LONGEST_CELL for cell in cells)
    )


def _entered(control: LexborNode) -> str:
    """Write what a form's control shows."""
    if control.tag == "select":
        return ", ".join(option.text() for option in control.css("option[selected]"))
    kind = (control.attributes.get("type") or "text").lower()
    if kind in ("checkbox", "radio"):
        return TICKED if "checked" in control.attributes else UNTICKED
    is_typed = kind not in ("hidden", "password", "submit", "button", "reset", "image", "search")
    return control.attributes.get("value") or "" if is_typed else ""


def _integer(node: LexborNode, name: str, default: int) -> int:
    return whole_number(node.attributes.get(name), default)


def _with_lines(markup: str) -> str:
    """Note each block's line in its tag, since the parser keeps none, and refuse deep nesting."""
    opened: Counter[str] = Counter()
    line, counted, reopened = 1, 0, 0

    def marked(tag: re.Match[str]) -> str:
        nonlocal line, counted, reopened
        name, step = tag[2].lower(), -1 if tag[1] else 1
        if name in _CONTAINERS or name in _FORMATTING or name == "span":
            group = "formatting" if name in _FORMATTING else "containers"
            opened[group] = max(opened[group] + step, 0)
        if tag[1] or name not in _BLOCKS:
            return tag[0]
        line, counted = line + markup.count("\n", counted, tag.start()), tag.start()
        reopened += opened["formatting"]
        if opened["containers"] > MAX_OPEN_TAGS or reopened > MAX_CELLS:
            raise past_limit(f"by line {line} too many tags are open", "save it as PDF")
        return f"{tag[0]} {_LINE}={line} "

    return _TAG.sub(marked, markup)
