"""HTML. Scripts, menus and hidden parts are left out, and nothing is fetched."""

import re
from pathlib import Path

from lxml import etree, html

from crossgloss.core.errors import InputError
from crossgloss.files.opening import open_bytes, read_text
from crossgloss.readers.documents.limits import MAX_COLUMNS, MAX_NESTING
from crossgloss.readers.documents.normalising import SUPERSCRIPTS
from crossgloss.readers.documents.structure import Content, ContentBuilder, has_header
from crossgloss.text.blocks import BlockKind

_CHARSET = re.compile(rb"<meta[^>]{1,200}charset=[\"']?([\w-]+)", re.IGNORECASE)
_UNSEEN = {"script", "style", "noscript", "template", "nav", "svg", "select", "button", "iframe"}
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_LEVELS = {"title": 0, "h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "summary": 7, "dt": 8}
_BLOCKS = {
    *("p", "div", "li", "ul", "ol", "dl", "dd", "blockquote", "pre", "hr", "address", "body"),
    *("main", "section", "article", "aside", "header", "footer", "figure", "figcaption", "form"),
    *("details", "fieldset", "center", "table", "caption", "tr", "td", "th", *_LEVELS),
}
_NOTE = re.compile(r"\[\w{1,3}\]")
_LONGEST_CELL = 1_000


def read(path: Path, encoding: str | None) -> Content:
    """Read a page. Its title is the outermost heading, and lines are those of the file."""
    with open_bytes(path) as stream:
        declared = _CHARSET.search(stream.read(4096))
    text = read_text(path, encoding or (declared[1].decode() if declared else None))
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    try:
        root = html.document_fromstring(text.encode(), parser)
    except etree.ParserError:  # The page is empty.
        return Content("", ())
    for raised in root.iter("sup"):
        if "".join(map(str, raised.itertext())).isdecimal():
            for element in raised.iter():
                element.text = (element.text or "").translate(SUPERSCRIPTS)
    walker = _Walker()
    walker.walk(root, 0)
    walker.end_paragraph()
    return walker.builder.finish()


class _Walker:
    """Gathers inline text until a block ends."""

    def __init__(self) -> None:
        self.builder = ContentBuilder()
        self._words: list[str] = []
        self._kind: BlockKind = "prose"
        self._line: int | None = None

    def end_paragraph(self) -> None:
        lines = (" ".join(line.split()) for line in "".join(self._words).split("\n"))
        self.builder.paragraph("\n".join(filter(None, lines)), self._kind, self._line)
        self._words.clear()

    def walk(self, element: html.HtmlElement, depth: int) -> None:
        if _is_unseen(element, depth):
            return
        if element.tag not in _BLOCKS:
            self._words.append("\n" if element.tag == "br" else "")
            self._walk_inside(element, depth)
            return
        self.end_paragraph()
        self._line, outer_kind = element.sourceline, self._kind
        if element.tag in _LEVELS:
            self.builder.heading(_LEVELS[str(element.tag)], _text(element, depth), self._line)
        elif element.tag == "pre":
            kind: BlockKind = "prose" if element.find("code") is None else "code"
            self.builder.paragraph(element.text_content(), kind, self._line)
        elif element.tag != "table" or not self._add_table(element, depth):
            self._kind = "item" if element.tag == "li" else outer_kind
            self._walk_inside(element, depth)
            self.end_paragraph()
            self._kind = outer_kind
        if element.tag in ("dl", "details"):
            self.builder.close_sections(_LEVELS["dt" if element.tag == "dl" else "summary"])

    def _walk_inside(self, element: html.HtmlElement, depth: int) -> None:
        self._words.append((element.text or "").replace("\n", " "))
        for child in element:
            self.walk(child, depth + 1)
            self._words.append((child.tail or "").replace("\n", " "))

    def _add_table(self, table: html.HtmlElement, depth: int) -> bool:
        """Add a table of data. One that only lays a page out is left to be read as prose."""
        if table.xpath(".//table|.//h1|.//h2|.//h3") or table.get("role") == "presentation":
            return False
        rows = [row for row in table.iter("tr") if not _is_unseen(row, depth)]
        grid = _grid(rows, depth)
        is_layout = any(len(cell) > _LONGEST_CELL for cells in grid for cell in cells)
        if is_layout or all(len(cells) < 2 for cells in grid):
            return False
        first = next(row for row, cells in zip(rows, grid, strict=True) if len(cells) > 1)
        header = first.find("td") is None or (first.find("th") is None and has_header(grid))
        for caption in table.findall("caption"):
            self.builder.heading(_LEVELS["dt"] + 1, _text(caption, depth), caption.sourceline)
        self.builder.table(zip((row.sourceline for row in rows), grid, strict=True), header=header)
        self.builder.close_sections(_LEVELS["dt"] + 1)
        return True


def _is_unseen(element: html.HtmlElement, depth: int) -> bool:
    if depth > MAX_NESTING:
        problem = f"the page is nested over {MAX_NESTING} deep; save it as PDF or plain text."
        raise InputError(problem, line=element.sourceline)
    return (
        not isinstance(element.tag, str)
        or element.tag in _UNSEEN
        or element.get("hidden") is not None
        or element.get("role") == "navigation"
        or bool(_HIDING_STYLE.search(element.get("style", "")))
        or (element.tag == "sup" and bool(_NOTE.fullmatch(element.text_content())))
    )


def _text(element: html.HtmlElement, depth: int) -> str:
    """Read an element as one line."""
    if _is_unseen(element, depth):
        return ""
    parts = [element.text or ""]
    for child in element:
        gap = " " if child.tag in _BLOCKS or child.tag == "br" else ""
        parts += gap, _text(child, depth + 1), gap, child.tail or ""
    return "".join(parts)


def _grid(rows: list[html.HtmlElement], depth: int) -> list[list[str]]:
    """Lay the cells out in columns. One that spans rows is repeated in each."""
    grid = []
    hanging: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(rows):
        cells = {column: text for column, (text, until) in hanging.items() if number < until}
        column = 0
        for cell in row.iterchildren("td", "th"):
            while column in cells:
                column += 1
            cells[column] = _text(cell, depth)
            hanging[column] = cells[column], number + _span(cell, "rowspan")
            column += min(_span(cell, "colspan"), MAX_COLUMNS)
        grid.append([cells.get(column, "") for column in range(max(cells, default=-1) + 1)])
    return grid


def _span(cell: html.HtmlElement, name: str) -> int:
    value = cell.get(name, "").strip()[:6]
    return max(int(value), 1) if value.isdecimal() else 1
