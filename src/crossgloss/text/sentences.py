"""Split plain text or Markdown into sentences that can be traced back to it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt
from sentencex import get_sentence_boundaries

# Indentation and angle brackets mean nothing in plain text, so only the other blocks are sought.
_MARKDOWN = (
    MarkdownIt("commonmark").enable("table").disable(["code", "html_block", "reference", "inline"])
)
_KINDS = {
    "paragraph_open": "prose",
    "tr_open": "row",
    "thead_open": "heading",
    "heading_open": "heading",
    "fence": "code",
}
_LINE_END = re.compile(r"\r\n?|\n")
_LEADING_MARKS = re.compile(r"(?:[\s>]|(?:[-*+•]|#{1,6}|\d{1,3}[.)])\s)*")
# The line under a heading or under a table's first row.
_RULE = re.compile(r"[\r\n][-=|: \t>]+\s*\Z")
_COMMENT = re.compile(r"^<!--.{0,10000}?-->", re.MULTILINE | re.DOTALL)
_BULLET_LINE = re.compile(r"^(?=[ \t]*•)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class SentenceSpan:
    """The slice `start:end` of a text. `kind` is prose, heading, row (of a table) or code."""

    start: int
    end: int
    kind: str


def split_sentences(text: str, language: str = "en") -> list[SentenceSpan]:
    """Find the sentences, without their list marks. None runs on past a heading, item or row.

    `language` decides which abbreviations are known.
    """
    spans = []
    for start, end, kind in _blocks(text):
        block = text[start:end]
        for left, right in _cuts(block, kind, language):
            if any(map(str.isalnum, block[left:right])):
                spans.append(SentenceSpan(start + left, start + right, kind))
    return spans


def _blocks(text: str) -> Iterator[tuple[int, int, str]]:
    """Cut the whole text where Markdown's blocks begin and end."""
    line_starts = [0, *(match.end() for match in _LINE_END.finditer(text)), len(text)]
    kinds = {match.start(): "prose" for match in _BULLET_LINE.finditer(text)}
    for token in reversed(_MARKDOWN.parse(text)):
        if token.map and token.type in _KINDS:
            first, last = (line_starts[line] for line in token.map)
            kinds[first] = _KINDS[token.type]
            kinds.setdefault(last, "prose")
    _mark_comments(text, kinds)
    for start, end in pairwise(sorted({0, *kinds, len(text)})):
        yield start, end, kinds.get(start, "prose")


def _mark_comments(text: str, kinds: dict[int, str]) -> None:
    """Make each HTML comment one block of code, unless it stands in a fence."""
    starts = sorted({0, *kinds})
    fenced = {start for start in starts if kinds.get(start) == "code"}
    for comment in _COMMENT.finditer(text):
        first, last = comment.span()
        following = bisect_right(starts, first)
        if starts[following - 1] not in fenced or starts[following - 1] not in kinds:
            for inside in starts[following : bisect_left(starts, last)]:
                del kinds[inside]
            kinds[first] = "code"
            kinds.setdefault(last, "prose")


def _cuts(block: str, kind: str, language: str) -> Iterator[tuple[int, int]]:
    marks = _LEADING_MARKS.match(block)
    first = marks.end() if marks else 0
    body = block[first:]
    if kind != "prose":
        yield first, first + len((_RULE.sub("", body) if kind == "heading" else body).rstrip())
        return
    starts = {first + found["start_index"] for found in get_sentence_boundaries(language, body)}
    for left, right in pairwise(sorted({first, *starts, len(block)})):
        sentence = block[left:right]
        yield right - len(sentence.lstrip()), left + len(sentence.rstrip())
