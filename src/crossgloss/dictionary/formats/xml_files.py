"""Read the text of XML elements, and write a dictionary an entry at a time."""

import re
from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from crossgloss.dictionary.formats.base import language_code
from crossgloss.files.xml import LANG, Element

ID = "{http://www.w3.org/XML/1998/namespace}id"

_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PLACE = "entries-go-here"


def text_of(element: Element | None) -> str:
    """Return all the text inside an element, with single spaces."""
    return "" if element is None else " ".join("".join(map(str, element.itertext())).split())


def language_of(*elements: Element) -> str | None:
    """Return the language of the first element that names one."""
    return next(filter(None, (language_code(e.get(LANG, e.get("lang"))) for e in elements)), None)


def xml_text(text: str) -> str:
    """Replace the characters that XML cannot hold."""
    return _FORBIDDEN.sub("\ufffd", text)


def child(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Add elements such as `form/orth`. The first has the attributes, the last the text."""
    first, *inner = path.split("/")
    values = {name: xml_text(value) for name, value in attributes.items()}
    added = innermost = etree.SubElement(parent, first, values)
    for tag in inner:
        innermost = etree.SubElement(innermost, tag)
    innermost.text = text and xml_text(text)
    return added


def write_xml(path: Path, root: Element, holder: Element, entries: Iterable[Element]) -> None:
    """Write `root`, with the entries inside `holder`."""
    etree.SubElement(holder, _PLACE)
    etree.indent(root)
    before, _, after = etree.tounicode(root).partition(f"<{_PLACE}/>")
    margin = before[before.rindex("\n") :]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{before.rstrip()}')
        for entry in entries:
            _indent_outside_text(entry, margin)
            file.write(margin + etree.tounicode(entry))
        file.write(f"{after}\n")


def _indent_outside_text(element: Element, margin: str) -> None:
    """Indent, but add no space to a sentence that begins or ends with a marked word."""
    if len(element) and element.text is None:
        element.text = margin + "  "
        for inner in element:
            _indent_outside_text(inner, margin + "  ")
            inner.tail = margin + "  "
        element[-1].tail = margin
