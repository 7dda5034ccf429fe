"""Take the running text out of MediaWiki's markup.

A full parser builds a tree that would be thrown away, and takes ten times as long. Every step here
is one pass, so that no page, however broken, takes more than linear time.
"""

import html
import re
from collections.abc import Callable, Collection, Iterator

from crossgloss.text.words import fold

_NOT_PROSE = (
    "ref|references|math|chem|ce|gallery|imagemap|timeline|score|graph|hiero|source|"
    "syntaxhighlight|pre|code|table|mapframe|templatedata|inputbox"
)
_HIDDEN = re.compile(rf"<!--|<({_NOT_PROSE})\b[^<>]*(?<!/)>", re.IGNORECASE)
_TEMPLATE = re.compile(r"(\{\{)|\}\}")
_TABLE = re.compile(r"\n[ :]*(?:(\{\|)|\|\})")
_SIMPLE_LINK = re.compile(r"\[\[(?:[^\[\]|:]*+\|)?([^\[\]|:]*+)\]\]")
_LINK = re.compile(r"(\[\[)|\]\]")
_ADDRESS = re.compile(r"(?:https?|ftp)://[^\s\]<]*+|\[//[^\s\]]*+")
_DECORATION = re.compile(r"''+|__[^\W_]+__")
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(-[a-z-]+)?|simple")
_PICTURE = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|og[gv]|webm|pdf)\s*$", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(?:sub|sup|b|i|u|nowiki|span|small|big)\b[^<>]*>")
_DEEPEST = 40


def paragraphs(wikitext: str, namespaces: Collection[str]) -> Iterator[str]:
    """Return the paragraphs, headings and list items of a page.

    Templates, tables, notes and formulas are left out, and so are the links that show nothing in
    the text: pictures, other languages, and those into `namespaces`, which are in lower case.
    """
    text = _replace_nested(_without_hidden(wikitext), _TEMPLATE, lambda inside: "")
    text = _replace_nested("\n" + text, _TABLE, lambda inside: "\n")
    text = _SIMPLE_LINK.sub(r"\1", text)
    text = _replace_nested(text, _LINK, lambda inside: _shown(inside, namespaces))
    text = TAG.sub(" ", _INLINE_TAG.sub("", _DECORATION.sub("", _ADDRESS.sub("", text))))
    for line in html.unescape(text).split("\n"):
        # What begins with a bar is a row of a table that a template opened.
        if not line.startswith(("|", "!")) and (line := line.strip(" \t\xa0=*#:;-")):
            yield line


def _without_hidden(text: str) -> str:
    kept, at = [], 0
    never_closed = set()
    while opening := _HIDDEN.search(text, at):
        kept.append(text[at : opening.start()])
        at = opening.end()
        end = f"</{opening[1].lower()}\\s*>" if opening[1] else "-->"
        if end not in never_closed and (closing := re.compile(end, re.I).search(text, at)):
            at = closing.end()
        else:
            never_closed.add(end)
    return "".join([*kept, text[at:]])


def _replace_nested(text: str, brackets: re.Pattern[str], replace: Callable[[str], str]) -> str:
    """Replace what stands between brackets, the innermost first. Group 1 is an opening one."""
    levels: list[list[str]] = [[]]
    at = 0
    for bracket in brackets.finditer(text):
        levels[-1].append(text[at : bracket.start()])
        at = bracket.end()
        if bracket[1] and len(levels) < _DEEPEST:
            levels.append([])
        elif not bracket[1] and levels[1:]:
            inside = "".join(levels.pop())
            levels[-1].append(replace(inside))
    levels[-1].append(text[at:])
    return "".join(map("".join, levels))


def _shown(link: str, namespaces: Collection[str]) -> str:
    target, bar, label = link.partition("|")
    prefix, colon, _ = target.partition(":")
    is_elsewhere = not bar and _LANGUAGE_PREFIX.fullmatch(prefix)
    if colon and (fold(prefix.strip()) in namespaces or is_elsewhere or _PICTURE.search(target)):
        return ""
    return label or target


TAG = re.compile(r"</?[A-Za-z][\w:-]*(?:\s[^<>]*)?/?>")


def without_tags(text: str) -> str:
    """Drop tags, escaped ones too, and spell out character references."""
    return TAG.sub(" ", html.unescape(text))
