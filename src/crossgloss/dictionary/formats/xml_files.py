"""Read and write XML an entry at a time, so that no dictionary is too large."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from crossgloss.core.errors import InputError
from crossgloss.dictionary.formats.base import language_code
from crossgloss.files.opening import FilePath, open_bytes

LANG = "{http://www.w3.org/XML/1998/namespace}lang"
ID = "{http://www.w3.org/XML/1998/namespace}id"
MAX_DEPTH = 100
MAX_ENTRY_ELEMENTS = 100_000

_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PLACE = "entries-go-here"


def read_elements(path: FilePath, names: Collection[str]) -> Iterator[tuple[Element, Element]]:
    """Return each outermost element of these names, with the root. Tags lose their namespaces.

    No DTD or other file is fetched, and a file that declares entities is refused.
    """
    with open_bytes(path) as stream:
        try:
            yield from _outermost(iterparse(stream, ("start", "end")), names, path)
        except ParseError as error:
            problem = f"the XML is broken ({str(error).partition(':')[0]}); export it again."
            raise InputError(problem, path, error.position[0]) from error
        except DefusedXmlException as error:
            problem = "the XML declares entities, which are not safe to expand"
            raise InputError(
                f"{problem}; write them out, as `xmllint --noent` does.", path
            ) from error
        except InputError:
            raise
        except (LookupError, ValueError) as error:
            problem = f"cannot read the encoding that the XML declares ({error}); save it as UTF-8."
            raise InputError(problem, path) from error


def _outermost(
    events: Iterable[tuple[str, Element]], names: Collection[str], path: FilePath
) -> Iterator[tuple[Element, Element]]:
    ancestors: list[Element] = []
    entry, size = None, 0
    for event, element in events:
        if event == "start":
            element.tag = element.tag.rpartition("}")[2]
            ancestors.append(element)
            size = 0 if entry is None else size + 1
            if entry is None and element.tag in names:
                entry = element
            if len(ancestors) > MAX_DEPTH or size > MAX_ENTRY_ELEMENTS:
                limits = f"{MAX_DEPTH} levels or {MAX_ENTRY_ELEMENTS:,} elements in an entry"
                raise InputError(f"the XML passes {limits}; is it a dictionary?", path)
            continue
        if element is entry:
            yield entry, ancestors[0]
            entry = None
        ancestors.pop()
        if entry is None and ancestors:
            ancestors[-1].remove(element)


def text_of(element: Element | None) -> str:
    """Return all the text inside an element, with single spaces."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def language_of(*elements: Element) -> str | None:
    """Return the language of the first element that names one."""
    return next(filter(None, (language_code(e.get(LANG, e.get("lang"))) for e in elements)), None)


def child(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Add elements such as `form/orth`. The first has the attributes, the last the text."""
    first, *inner = path.split("/")
    added = innermost = SubElement(parent, first, attributes)
    for tag in inner:
        innermost = SubElement(innermost, tag)
    innermost.text = text
    return added


def write_xml(path: Path, root: Element, holder: Element, entries: Iterable[Element]) -> None:
    """Write `root`, with the entries inside `holder`."""
    SubElement(holder, _PLACE)
    indent(root)
    before, _, after = _serialised(root).partition(f"<{_PLACE} />")
    margin = before[before.rindex("\n") :]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{before.rstrip()}')
        for entry in entries:
            _indent_outside_text(entry, margin)
            file.write(margin + _serialised(entry))
        file.write(f"{after}\n")


def _indent_outside_text(element: Element, margin: str) -> None:
    """Unlike `indent`, this adds no space to a sentence that begins or ends with a marked word."""
    if len(element) and element.text is None:
        element.text = margin + "  "
        for inner in element:
            _indent_outside_text(inner, margin + "  ")
            inner.tail = margin + "  "
        element[-1].tail = margin


def _serialised(element: Element) -> str:
    return _FORBIDDEN.sub("\ufffd", tostring(element, "unicode"))
