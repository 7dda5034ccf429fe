"""Word a sentence or a row as a model should read it: on one line, and free of typesetting."""

import html
import re
import unicodedata
from functools import cached_property
from typing import Any

import regex

from crossgloss.readers.documents.structure import Fields
from crossgloss.readers.documents.typography import UNTICKED, lowered, raised
from crossgloss.text.citations import ADDRESS, CITATION

_TYPESETTING = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"), ""),
}
_BROKEN_WORD = regex.compile(r"\b(\w{1,60})([-\u2010\u00ad])[ \t]*+(?:\r\n?|\n)[ \t>]*+(\w{1,60})")
_WHOLE_WORD = regex.compile(r"\w+(?:-\w+)*")
_KEEPS_ITS_HYPHEN = re.compile(r"well|self|non|half|(?:twen|thir|for|fif|six|seven|eigh|nine)ty")
_CONJUNCTION = re.compile(r"and|or|und|oder|és|vagy")
_MARKER = regex.compile(rf" ?(?:{CITATION.pattern})(?:,? ?(?:{CITATION.pattern}))*")
_MARKDOWN: tuple[tuple[regex.Pattern[str], Any], ...] = (
    (regex.compile(rf"!?\[([^\[\]]{{0,500}})\]\({ADDRESS}\)"), r"\1"),
    (regex.compile(r"(?<![\w\\])(\*{1,3}|_{1,3})(?=[^\s*_])(.{1,500}?)(?<=\S)\1(?!\w)"), r"\2"),
    (regex.compile(r"^\*+(?=\w)|(?<=[.!?])\*+$|^\[[xX]\] |`|</?(?:ins|u|b|i|em|strong|mark)>"), ""),
    (regex.compile(r"<sup>([^<>]{1,50})</sup>"), lambda found: raised(found[1])),
    (regex.compile(r"<sub>([^<>]{1,50})</sub>"), lambda found: lowered(found[1])),
    (regex.compile(r"\\([*_#|\[\]()$.-])"), r"\1"),
    (regex.compile(r"<br ?/?>"), " "),
)
_HAS_MARKUP = re.compile(r"[(\[【<*_`\\¹²³⁴-⁹]")
_WITHDRAWN = regex.compile(
    r"(?<!~)~~(?=[^\s~])(?:[^~]|~(?!~))++(?<=\S)~~"
    r"|<(del|s|strike)\b[^<>]{0,200}>(?:(?!</?\1\b).)*+</\1>|<!--(?:(?!<!--|-->).)*+-->",
    regex.DOTALL | regex.IGNORECASE,
)
_BLANK = "\u200b"
_UNTICKED_ITEM = re.compile(rf"\A(?:\[ \]|{UNTICKED}) ?(?=\w[^☐☑☒]*\Z)")
_UNTICKED_CHOICE = re.compile(rf"{UNTICKED} ?(\w[^☐☑☒;]*?) *(?=[☐☑☒;]|\Z)")
_ENTITY = re.compile(r"&#?\w{2,8};")
_QUOTED_LINE = re.compile(r"(?<=[\r\n])(?: {0,3}>)+")
_NAMES_OF_A_KEY = ("field", "key", "name", "property", "attribute", "parameter", "setting")
_INSIDE_A_KEY = regex.compile(r"_+|(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})")


def without_ligatures(text: str) -> str:
    """Spell out ligatures, and drop soft hyphens and other marks that are not seen."""
    return text if text.isascii() else text.translate(_TYPESETTING)


def withdrawn_blanked(text: str) -> str:
    """Replace what is struck or commented out by as many characters of no width."""
    is_marked = "~~" in text or "<" in text
    return _WITHDRAWN.sub(lambda found: _BLANK * len(found[0]), text) if is_marked else text


def normalised_text(text: str) -> str:
    """Put a text on one line, without struck-out words, citation markers, markup and ligatures."""
    text = " ".join(without_ligatures(_QUOTED_LINE.sub("", withdrawn_blanked(text))).split())
    if _HAS_MARKUP.search(text):
        text = _MARKER.sub("", text)
        for pattern, replacement in _MARKDOWN:
            text = pattern.sub(replacement, text)
    # A model takes no notice of an empty box, and would read the item as a fact.
    text = _UNTICKED_ITEM.sub("It is not the case that: ", text)
    if not text.rstrip(".").endswith(("☐", "☑", "☒")):
        text = _UNTICKED_CHOICE.sub(r"(not \1) ", text)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return " ".join(unicodedata.normalize("NFC", text).split())


class Hyphenation:
    """Joins the words that a document breaks at line ends, by how it spells them elsewhere."""

    def __init__(self, document_text: str) -> None:
        self._text = document_text

    @cached_property
    def _words(self) -> set[str]:
        unbroken = _BROKEN_WORD.sub(" ", self._text)
        return set(_WHOLE_WORD.findall(without_ligatures(unbroken).lower()))

    def mend(self, text: str) -> str:
        """Join the broken words of a part of the document."""
        return _BROKEN_WORD.sub(self._joined, text) if "\n" in text or "\r" in text else text

    def _joined(self, broken: regex.Match[str]) -> str:
        head, hyphen, tail = broken.groups()
        first, second = without_ligatures(head).lower(), without_ligatures(tail).lower()
        if hyphen == "\u00ad" or (first + second in self._words and head.isalpha()):
            return head + tail
        if _CONJUNCTION.fullmatch(tail):
            return f"{head}- {tail}"
        is_compound = (
            not (head + tail).isalpha()
            or head.isupper() != tail[0].isupper()
            or f"{first}-{second}" in self._words
            or _KEEPS_ITS_HYPHEN.fullmatch(first)
            or (min(len(first), len(second)) > 3 and {first, second} <= self._words)
        )
        return f"{head}-{tail}" if is_compound else head + tail


def key_words(key: str) -> str:
    """Spell `OutdoorSeating` or `outdoor_seating` as words."""
    words = _INSIDE_A_KEY.sub(" ", key).split()
    is_identifier = " " not in key and len(words) > 1
    return " ".join(word.lower() if is_identifier and word.istitle() else word for word in words)


def row_as_text(fields: Fields) -> str:
    """Write a row or a record out as a sentence, each value with its name."""
    keys = [key.lower() for key, _ in fields]
    if keys == ["", ""] or (keys[1:] == ["value"] and keys[0] in _NAMES_OF_A_KEY):
        fields = ((fields[0][1], fields[1][1]),)
    parts = []
    for key, value in fields:
        name, value = normalised_text(key_words(key)).rstrip(":"), normalised_text(value)
        if value:
            parts.append(f"{name}: {value}" if name else value)
    sentence = "; ".join(parts)
    return sentence if sentence.endswith((".", "!", "?")) or not sentence else f"{sentence}."
