"""Plain text and Markdown. The text is kept as it is, so offsets count in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from crossgloss.files.opening import read_text
from crossgloss.readers.documents.normalising import normalised_text
from crossgloss.readers.documents.speakers import with_speakers
from crossgloss.readers.documents.structure import Block, Content, Outline
from crossgloss.readers.documents.tables import Cell, TableRow, interpret
from crossgloss.text.blocks import BlockKind, TextBlock, split_blocks

_CELL_BORDER, _TAB = re.compile(r"(?<!\\)\|"), re.compile("\t")
_BOLD_LINE = re.compile(
    r"(?:\A|(?<=[.:!?]\n)|(?<=[.:!?]\r\n))"
    r"(\*\*|__)([^\W\d][^\d*_.!\r\n]{0,60})\1:?[ \t]*(?:[\r\n]\s*|\Z)"
)
_USUAL_TITLE = re.compile(r"(?i)(?:key \w+|summary|overview|conclusions?|notes?|sources?):?")
_BARE_TITLE = re.compile(r"[^\W\d_][^.,:;!?|。\r\n]{1,60}")
_TITLE_WORDS = 6
# Below Markdown's six levels.
_BOLD_LEVEL, _BARE_LEVEL, _SECTION_LEVEL = 7, 8, 9
_LINE = re.compile(r"[^\r\n]+")
_EMPTY_LINE = re.compile(r"\n *\r?\n")
# A tab after a list's mark or a speaker's name, or one that only indents, makes no table.
_TAB_TABLE = re.compile(
    r"^(?:(?!\W?\w{1,3}[.)]\t|[^\w\s]\t|[^\t\n]*:\t)\t*+[^\t\r\n]++\t[^\r\n]*+(?:\r?\n|\Z))+",
    re.MULTILINE,
)
# The name of a group of rows stays a row, for it may as well be a claim.
_KINDS_OF_ROWS: dict[str, BlockKind] = {"title": "heading", "header": "header", "note": "prose"}


def read(path: Path, encoding: str | None) -> Content:
    """Read a file. Every line end becomes LF, and offsets count from that."""
    return parse(read_text(path, encoding))


def parse(text: str) -> Content:
    """Find the blocks of a text, each with its headings, and each row with its columns."""
    outline = Outline()
    blocks = []
    found = [part for block in _with_bold_headings(text) for part in _with_tab_rows(text, block)]
    rows = dict(_table_rows(text, found))
    for (start, end, kind, level), following in zip(found, [*found[1:], None], strict=False):
        words = text[start:end]
        if kind == "prose" and following and _is_bare_title(words, text, following):
            level = _BARE_LEVEL  # It stays prose, for it may as well be a short claim.
        role, fields = rows[start][1:] if start in rows else ("", ())
        if role == "section":
            level, words = _SECTION_LEVEL, words.strip("| \t")
        kind = _KINDS_OF_ROWS.get(role, "row") if role else kind
        outline.close(level or (_SECTION_LEVEL + (kind == "row")))
        blocks.append(Block(start, end, kind, outline.headings, fields=fields))
        if level:
            outline.open(level, normalised_text(words).rstrip(":"))
    return Content(text, with_speakers(text, blocks))


def _with_tab_rows(text: str, block: TextBlock) -> Iterator[TextBlock]:
    """Take two or more lines with tabs inside them for the rows of a table."""
    if block.kind != "prose" or text.find("\t", block.start, block.end) < 0:
        yield block
        return
    # A block begins at its first letter, but a table may open with an empty cell.
    first = start = block.start - (text[block.start - 1 : block.start] == "\t")
    for table in _TAB_TABLE.finditer(text[first : block.end]):
        is_below_empty_row = text.endswith(("\t\n", "\t\r\n"), 0, first + table.start())
        if "\n" not in table[0].rstrip() and not is_below_empty_row:
            continue
        if above := text[start : first + table.start()].rstrip():
            yield TextBlock(max(start, block.start), start + len(above), "prose")
        lines = _LINE.finditer(text, first + table.start(), first + table.end())
        yield from (TextBlock(*line.span(), "row") for line in lines)
        start = first + table.end()
    if start < block.end:
        yield block._replace(start=max(start, block.start))


def _table_rows(text: str, blocks: Sequence[TextBlock]) -> Iterator[tuple[int, TableRow]]:
    """Interpret each table, and yield its rows by where they start."""
    tables: list[list[TextBlock]] = []
    for block in (each for each in blocks if each.kind in ("header", "row")):
        if not (tables and block.kind == "row" and _is_next_row(text, tables[-1][-1], block)):
            tables.append([])
        tables[-1].append(block)
    for table in tables:
        cells = [_cells(text[block.start : block.end]) for block in table]
        for row in interpret(cells, header=table[0].kind == "header" or None):
            yield table[row.at].start, row


def _is_next_row(text: str, above: TextBlock, row: TextBlock) -> bool:
    """Tell whether only a rule or empty rows of the table stand between two rows."""
    between = text[above.end : row.start]
    return not any(map(str.isalnum, between)) and not _EMPTY_LINE.search(between)


def _with_bold_headings(text: str) -> Iterator[TextBlock]:
    """Take a few bold words on a line of their own for a heading, if anything follows them."""
    last = len(text.rstrip())
    for block in split_blocks(text):
        start, words = block.start, text[block.start : block.end]
        for bold in _BOLD_LINE.finditer(words) if block.kind == "prose" else ():
            left, right = (block.start + at for at in bold.span())
            is_above_something = right < last and len(bold[2].split()) <= _TITLE_WORDS
            if is_above_something or _USUAL_TITLE.fullmatch(bold[2]):
                if above := text[start:left].rstrip():
                    yield TextBlock(start, start + len(above), "prose")
                yield TextBlock(left, left + len(bold[0].rstrip()), "heading", _BOLD_LEVEL)
                start = right
        if start < block.end:
            yield block._replace(start=start)


def _is_bare_title(words: str, text: str, following: TextBlock) -> bool:
    return (
        bool(_BARE_TITLE.fullmatch(words))
        and not words[0].islower()
        and len(words.split()) <= _TITLE_WORDS
        and following.kind == "prose"
        and text[following.end - 1] == "."
    )


def cell_spans(row: str) -> list[tuple[int, int]]:
    """Find where each cell of a table's row begins and ends, without its borders and spaces."""
    is_tabbed = "\t" in row and "|" not in row
    borders = [found.start() for found in (_TAB if is_tabbed else _CELL_BORDER).finditer(row)]
    edges = [-1] * (not row.startswith("|")) + borders
    edges += [len(row)] * (is_tabbed or edges[-1] < len(row) - 1)
    cells = ((left + 1, row[left + 1 : right]) for left, right in pairwise(edges))
    starts = ((at + len(cell) - len(cell.lstrip()), cell.strip()) for at, cell in cells)
    return [(start, start + len(cell)) for start, cell in starts]


def _cells(row: str) -> list[Cell]:
    return [Cell(row[start:end], row.startswith("**", start)) for start, end in cell_spans(row)]
