"""Read the text of XML elements, and write a dictionary an entry at a time."""

import re
from collections.abc import Iterable
from pathlib import Path

from crossgloss.dictionary.formats.base import language_code
from crossgloss.files.xml import LANG, Element

ENTRIES = "<!-- entries -->"
"""Stands in a document's frame where its entries go."""

# Line ends are entities too, so that indenting changes no text.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    space: f"&#{ord(space)};" for space in "\t\n\r"
}
_SPECIAL = re.compile(r'[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')


def text_of(element: Element | None) -> str:
    """Return all the text inside an element, with single spaces."""
    return "" if element is None else " ".join("".join(map(str, element.itertext())).split())


def language_of(*elements: Element) -> str | None:
    """Return the language of the first element that names one."""
    return next(filter(None, (language_code(e.get(LANG, e.get("lang"))) for e in elements)), None)


def escaped(text: str) -> str:
    """Spell text for an element or an attribute. What XML cannot hold is replaced."""
    return _SPECIAL.sub(_entity, text)


def _entity(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0], "\ufffd")


def block(tag: str, *lines: str) -> str:
    """Indent lines of markup, less the empty ones, in an element. `tag` may have attributes."""
    inside = "\n".join(filter(None, lines)).replace("\n", "\n  ")
    return f"<{tag}>\n  {inside}\n</{tag.partition(' ')[0]}>"


def write_xml(path: Path, frame: str, entries: Iterable[str]) -> None:
    """Write a document, with its entries in the place of `ENTRIES`."""
    before, _, after = frame.partition(ENTRIES)
    margin = before[before.rindex("\n") :]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{before.rstrip()}')
        file.writelines(margin + entry.replace("\n", margin) for entry in entries)
        file.write(f"{after}\n")
