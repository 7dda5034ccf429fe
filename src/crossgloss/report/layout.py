"""Lay a document out as data: its blocks, their cells, and runs of styled text with their offsets.

A page draws these as elements and text, so nothing of a document is ever parsed as HTML. The blocks
are those that are checked, and a link is only its words.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from crossgloss.readers.documents import json_text
from crossgloss.readers.documents.document import Document
from crossgloss.readers.documents.markdown import cell_spans
from crossgloss.readers.documents.structure import Block

_INLINE = MarkdownIt("commonmark").enable("strikethrough").disable(["text_join", "autolink"])
_STYLES = {"strong": "b", "em": "i", "del": "s", "strike": "s", "a": "u"} | {
    tag: tag for tag in ("b", "i", "s", "u", "sub", "sup")
}
_TAG = re.compile(r"<(/?)(\w+) ?/?>")
_ADDRESS = re.compile(r"[^\]]*\]\((?:[^()]|\([^()]*\))*\)")
_ITEM_MARK = re.compile(r"([ \t]*)(?:> ?)*(\d{1,3}[.)]|[-*+•])[ \t]+\Z")
_FENCE = re.compile(r"^[ \t]*(?:```|~~~).*\n?", re.MULTILINE)
_CONTEXT = 3000


class Run(NamedTuple):
    """The slice `start:end` shown as `text`, inside the HTML elements that `styles` names."""

    start: int
    end: int
    text: str
    styles: tuple[str, ...] = ()


def layout(document: Document, around: tuple[int, int] | None = None) -> list[dict[str, Any]]:
    """Lay out a whole document, or only what is `around` a passage, below its table's header."""
    text = document.text
    first, last = (around[0] - _CONTEXT, around[1] + _CONTEXT) if around else (0, len(text))
    blocks = (Block(0, len(text), "code"),) if json_text.is_json(text) else document.all_blocks()
    at = bisect(blocks, first, key=lambda block: block.end)
    shown = blocks[at : bisect(blocks, last, key=lambda block: block.start)]
    if shown and shown[0].kind == "row":
        above = next((each for each in reversed(blocks[:at]) if each.kind != "row"), None)
        shown = (above, *shown) if above and above.kind == "header" else shown
    return [_laid_out(text, block, first, last) for block in shown]


def _laid_out(text: str, block: Block, first: int, last: int) -> dict[str, Any]:
    start, end = max(block.start, first), min(block.end, last)
    if block.kind in ("header", "row"):
        spans = cell_spans(text[block.start : block.end])
        cells = [[*_runs(text, block.start + a, block.start + b)] for a, b in spans]
    elif block.kind == "code":
        cells = [[*_between_fences(text, start, end)]]
    else:
        cells = [[*_runs(text, start, end)]]
    fields: dict[str, Any] = {"kind": block.kind, "cells": cells}
    if block.kind == "item":
        mark = _ITEM_MARK.match(text[text.rfind("\n", 0, block.start) + 1 : block.start])
        indent, sign = mark.groups() if mark else ("", "" if block.label_length else "•")
        fields |= {"mark": sign if sign[:-1] or not sign else "•", "indent": indent}
    return fields


def _between_fences(text: str, start: int, end: int) -> Iterator[Run]:
    for fence in _FENCE.finditer(text, start, end):
        yield Run(start, fence.start(), text[start : fence.start()])
        start = fence.end()
    yield Run(start, end, text[start:end])


def _runs(text: str, start: int, end: int) -> Iterator[Run]:
    """Find each of the parser's tokens in the text, since it gives them no offsets."""
    styles: list[str] = []
    for token in _INLINE.parseInline(text[start:end])[0].children or ():
        tag, nesting = _tag_of(token)
        if tag in _STYLES:
            style = _STYLES[tag]
            styles = [each for each in styles if each != style] + [style] * (nesting > 0)
        else:
            typed = token.markup if token.type == "text_special" else token.content
            shown = "\n" if tag == "br" else token.content
            left = max(text.find(typed or shown, start, end), start)
            start = min(left + len(typed or shown), end)
            yield Run(left, start, shown, (*styles, *["code"] * (tag == "code")))
        if token.type in ("link_close", "image") and (address := _ADDRESS.match(text, start, end)):
            start = address.end()


def _tag_of(token: Token) -> tuple[str, int]:
    """Name a token's element, also where it was typed as one. Most such stay text."""
    if token.type == "html_inline" and (typed := _TAG.fullmatch(token.content.lower())):
        return typed[2] if typed[2] != "code" else "", -1 if typed[1] else 1
    return token.tag, token.nesting
