"""Plain text and Markdown. The text is kept as it is, so offsets count in it."""

import re
from collections.abc import Iterator
from pathlib import Path

from crossgloss.files.opening import read_text
from crossgloss.readers.documents.normalising import normalised_text
from crossgloss.readers.documents.structure import Block, Content, Outline, named_cells
from crossgloss.text.blocks import TextBlock, split_blocks

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_BOLD_LINE = re.compile(
    r"(?:\A|(?<=[.:!?]\n)|(?<=[.:!?]\r\n))"
    r"(\*\*|__)([^\W\d][^\d*_.!\r\n]{0,60})\1:?[ \t]*(?:[\r\n]\s*|\Z)"
)
_USUAL_TITLE = re.compile(r"(?i)(?:key \w+|summary|overview|conclusions?|notes?|sources?):?")
_BARE_TITLE = re.compile(r"[^\W\d_][^.,:;!?|。\r\n]{1,60}")
_TITLE_WORDS = 6
# Below Markdown's six levels.
_BOLD_LEVEL, _BARE_LEVEL = 7, 8


def read(path: Path, encoding: str | None) -> Content:
    """Read a file. Every line end becomes LF, and offsets count from that."""
    return parse(read_text(path, encoding))


def parse(text: str) -> Content:
    """Find the blocks of a text, each with its headings, and each row with its columns."""
    outline = Outline()
    blocks = []
    header: list[str] = []
    found = list(_with_bold_headings(text))
    for (start, end, kind, level), following in zip(found, [*found[1:], None], strict=False):
        words = text[start:end]
        if kind == "prose" and following and _is_bare_title(words, text, following):
            level = _BARE_LEVEL  # It stays prose, for it may as well be a short claim.
        if kind == "header":
            header = _cells(words)
        if level:
            outline.close(level)
        fields = named_cells(header, _cells(words)) if kind == "row" else ()
        blocks.append(Block(start, end, kind, outline.headings, fields=fields))
        if level:
            outline.open(level, normalised_text(words).rstrip(":"))
    return Content(text, tuple(blocks))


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


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _CELL_BORDER.split(row.removeprefix("|"))]
