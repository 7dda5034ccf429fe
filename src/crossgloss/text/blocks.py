"""Cut plain text or Markdown into paragraphs, list items, headings, table rows and code."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

BlockKind = Literal["prose", "item", "heading", "header", "row", "code"]

# Indentation and angle brackets mean nothing in plain text, so only the other blocks are sought.
_MARKDOWN = (
    MarkdownIt("commonmark").enable("table").disable(["code", "html_block", "reference", "inline"])
)
_LINE_END = re.compile(r"\r\n?|\n")
_LEADING_MARKS = re.compile(r"(?:[\s>]|(?:[-*+•]|#{1,6}|\d{1,3}[.)])\s)*")
# The line under a heading or a table's first row, or the closing marks of `## Title ##`.
_RULE = re.compile(r"(?:[\r\n][-=~|: \t>]{1,1000}| #{1,6})\Z")
_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,3}[.)]) +)?(`{3,}+(?!.*`)|~{3,}+)(.*)")
_COMMENT = re.compile(r"^<!--(?:(?!<!--).){0,10000}?-->", re.MULTILINE | re.DOTALL)
_ITEM_LINE = re.compile(r"^(?=[ \t]*(?:•|\[\^[\w-]{1,40}\]:))", re.MULTILINE)
_ENDS_A_SENTENCE = re.compile(r"[^\W\d][.。][\"'”’)]?\Z|\d\.\Z")


class TextBlock(NamedTuple):
    """The slice `start:end` of a text, without its leading marks. Only a heading has a `level`."""

    start: int
    end: int
    kind: BlockKind
    level: int = 0


def split_blocks(text: str) -> Iterator[TextBlock]:
    """Cut the whole text where Markdown's blocks begin and end. No letter is left out.

    Where Markdown would swallow what was plainly typed as prose, it stays prose.
    """
    line_starts = [0, *(match.end() for match in _LINE_END.finditer(text)), len(text)]
    lines = _without_false_fences(_LINE_END.split(text))
    kinds: dict[int, tuple[BlockKind, int]] = {
        match.start(): ("item", 0) for match in _ITEM_LINE.finditer(text)
    }
    for token, kind in _kinds(_MARKDOWN.parse("\n".join(lines)), lines):
        first, last = (line_starts[line] for line in token.map or ())
        if kind != "prose" or kinds.get(first) != ("item", 0):
            kinds[first] = kind, int(token.tag[1]) if kind == "heading" else 0
        kinds.setdefault(last, ("prose", 0))
    _mark_comments(text, kinds)
    for start, end in pairwise(sorted({0, *kinds, len(text)})):
        kind, level = kinds.get(start, ("prose", 0))
        marks = _LEADING_MARKS.match(text, start, end)
        first = marks.end() if marks else start
        body = text[first:end].rstrip()
        if kind not in ("code", "row"):
            body = _RULE.sub("", body).rstrip()
        if any(map(str.isalnum, body)):
            yield TextBlock(first, first + len(body), kind, level)


def _kinds(tokens: list[Token], lines: list[str]) -> Iterator[tuple[Token, BlockKind]]:
    depth = 0
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type.startswith("list_item"):
            depth += token.nesting
        elif token.type == "paragraph_open":
            yield token, "item" if depth else "prose"
        elif token.type == "tr_open":
            yield token, "header" if before and before.type == "thead_open" else "row"
        elif token.type == "fence":
            yield token, "code"
        elif token.type == "heading_open" and token.map:
            # A rule typed right under a paragraph makes no heading of it.
            first, last = token.map
            is_prose = last - first > 2 or _ENDS_A_SENTENCE.search(lines[first].rstrip())
            yield token, "prose" if token.markup[0] != "#" and is_prose else "heading"


def _without_false_fences(lines: list[str]) -> list[str]:
    """Rewrite tildes that underline a title, and blank out a fence that is never closed."""
    fences = {row: found for row, line in enumerate(lines) if (found := _FENCE.match(line))}
    last_bare = {found[1][0]: row for row, found in fences.items() if not found[2].strip()}
    opening, opened_at = "", 0
    for row, found in fences.items():
        marks, is_bare = found[1], not found[2].strip()
        above = lines[row - 1].strip() if row and row - 1 not in fences else ""
        if opening:
            opening = "" if is_bare and marks.startswith(opening) else opening
        elif marks[0] == "~" and is_bare and above and not above.endswith(":"):
            lines[row] = "---"
        elif last_bare.get(marks[0], 0) <= row:
            lines[row] = ""
        else:
            opening, opened_at = marks, row
    if opening:
        lines[opened_at:] = [
            "" if row in fences else lines[row] for row in range(opened_at, len(lines))
        ]
    return lines


def _mark_comments(text: str, kinds: dict[int, tuple[BlockKind, int]]) -> None:
    """Make each HTML comment one block of code, unless it stands in a fence."""
    starts = sorted({0, *kinds})
    fenced = {start for start, (kind, _) in kinds.items() if kind == "code"}
    for comment in _COMMENT.finditer(text):
        first, last = comment.span()
        following = bisect_right(starts, first)
        if starts[following - 1] not in fenced:
            for inside in starts[following : bisect_left(starts, last)]:
                del kinds[inside]
            kinds[first] = "code", 0
            kinds.setdefault(last, ("prose", 0))
