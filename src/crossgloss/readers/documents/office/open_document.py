"""OpenDocument texts, spreadsheets and presentations."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from anydoc import Format
from lxml import etree

from crossgloss.core.errors import InputError
from crossgloss.files.xml import local_name
from crossgloss.readers.documents.builder import ContentBuilder
from crossgloss.readers.documents.equations import equation_text
from crossgloss.readers.documents.office.converting import TITLE_MARK, convert, slide_mark
from crossgloss.readers.documents.opener import Package, resolved, whole_number
from crossgloss.readers.documents.structure import Content
from crossgloss.readers.documents.typography import in_font, lowered, raised

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_CLASS = "{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}class"
_FORMATS: dict[str, Format] = {"spreadsheet": "ods", "presentation": "odp"}

_Style = dict[str, str]


def read(path: Path, encoding: str | None) -> Content:
    """Read what the office program shows, with tracked changes as if accepted."""
    package, builder = Package(path), ContentBuilder()
    if any(
        root.find(".//{*}encryption-data") is not None for root in package.trees(r"META-INF/.*xml")
    ):
        raise InputError("this file is encrypted; save a copy without a password.")
    content = package.tree("content.xml")
    styles = _styles([*package.trees(r"styles\.xml"), content])
    _spell_out_formulas(content, package)
    _mend_text(content, {}, styles, builder)
    _drop_hidden_cells(content, styles, builder)
    if content.find(".//{*}annotation") is not None:
        builder.unread("the comments in its margin")
    for builder.page, slide in enumerate(content.findall(f".//{_DRAW}page"), 1):
        if _style_of(slide, styles).get("visibility") == "hidden":
            builder.unread("a hidden slide")
            slide.getparent().remove(slide)
        else:
            _mark_slide(slide, builder.page)
    body = content.find("{*}body/*")
    kind = local_name(getattr(body, "tag", None))
    return convert(package, builder, _FORMATS.get(kind, "odt"))


def _attributes(element: Any) -> _Style:
    return {local_name(name): value for name, value in element.attrib.items()}


def _styles(roots: list[Any]) -> dict[str, _Style]:
    """Gather each style's properties, with those that it inherits."""
    own: dict[str, _Style] = defaultdict(dict)
    for style in (each for root in roots for each in root.iterfind(".//{*}style")):
        for part in (style, *style):
            own[_attributes(style).get("name", "")] |= _attributes(part)
    styles = {}
    for name in list(own):
        lineage = [name]
        while (parent := own[lineage[-1]].get("parent-style-name")) and parent not in lineage:
            lineage.append(parent)
        styles[name] = {key: value for each in lineage[::-1] for key, value in own[each].items()}
    return styles


def _style_of(element: Any, styles: dict[str, _Style]) -> _Style:
    return styles.get(_attributes(element).get("style-name", ""), {})


def _spell_out_formulas(content: Any, package: Package) -> None:
    for held in content.findall(f".//{_DRAW}frame/{_DRAW}object"):
        name = resolved("", _attributes(held).get("href", "")) + "/content.xml"
        formula = package.tree(name) if name in package else held.find("{*}math")
        if formula is not None and local_name(formula.tag) == "math":
            frame, text = held.getparent(), equation_text(formula)
            frame.clear(keep_tail=True)
            frame.tag, frame.text = f"{_TEXT}span", text


def _mend_text(
    element: Any, inherited: _Style, styles: dict[str, _Style], builder: ContentBuilder
) -> None:
    """Spell symbols and raised or lowered text in plain characters, and drop what is not shown."""
    is_text = element.tag.startswith(_TEXT) or element.tag == f"{_TABLE}table-cell"
    style = inherited | _style_of(element, styles) | _attributes(element) if is_text else {}

    def shown(text: str | None) -> str | None:
        if not style:
            return text
        if not text or style.get("text-line-through-style", "none") != "none":
            return None
        if style.get("display") == "none":
            builder.unread("text that is formatted as hidden")
            return None
        text = in_font(text, style.get("font-name", "").rstrip("0123456789"))
        shift = style.get("text-position", "0").split()[:1]
        if "".join(shift).strip("0%"):
            return lowered(text) if shift[0].startswith(("sub", "-")) else raised(text)
        return text

    element.text = shown(element.text)
    if element.tag == f"{_TEXT}p" and "Title" in (
        style.get("style-name"),
        style.get("parent-style-name"),
    ):
        element.text = TITLE_MARK + (element.text or "")
    for child in element.iterchildren(etree.Element):
        _mend_text(child, style, styles, builder)
        child.tail = shown(child.tail)


def _drop_hidden_cells(content: Any, styles: dict[str, _Style], builder: ContentBuilder) -> None:
    for table in content.findall(f".//{_TABLE}table"):
        name = table.get(f"{_TABLE}name")
        if _style_of(table, styles).get("display") == "false":
            builder.unread(f"the hidden sheet {name}")
            table.getparent().remove(table)
            continue
        hidden = [
            span
            for column, span in _spans(table.iter(f"{_TABLE}table-column"))
            if _is_hidden(column)
        ]
        for row in table.iter(f"{_TABLE}table-row"):
            for cell, span in _spans(row):
                is_hidden = _is_hidden(row) or any(span.start in columns for columns in hidden)
                if is_hidden and len(cell):
                    builder.unread(f"hidden rows or columns of the sheet {name}")
                    cell.attrib.pop(f"{_OFFICE}value-type", None)
                    del cell[:]


def _is_hidden(element: Any) -> bool:
    return bool(element.get(f"{_TABLE}visibility", "visible") != "visible")


def _spans(elements: Any) -> list[tuple[Any, range]]:
    """Pair each column or cell with the places that it fills, since it may be repeated."""
    spans, start = [], 0
    for element in elements:
        times = whole_number(element.get(f"{_TABLE}number-columns-repeated"), 1)
        spans.append((element, range(start, start := start + times)))
    return spans


def _mark_slide(slide: Any, number: int) -> None:
    """Put the slide's number first and its title next."""
    etree.strip_elements(slide, f"{_TEXT}page-number", with_tail=False)
    for frame in slide.findall(f"{_DRAW}frame[@{_CLASS}='title']"):
        del frame.attrib[_CLASS]
        slide.insert(0, frame)
        for paragraph in frame.findall(f".//{_TEXT}p")[:1]:
            paragraph.text = TITLE_MARK + (paragraph.text or "")
    slide.insert(0, slide_mark(number, f"{_DRAW}frame", f"{_DRAW}text-box", f"{_TEXT}p"))
