"""Word. Tracked changes are read as if accepted."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from lxml import etree

from crossgloss.readers.documents.builder import ContentBuilder
from crossgloss.readers.documents.equations import equation_text
from crossgloss.readers.documents.office.converting import (
    BREAK_MARK,
    NUMBER_MARK,
    TITLE_MARK,
    convert,
)
from crossgloss.readers.documents.office.word_markup import W, is_on, lineage_of, new_run, value
from crossgloss.readers.documents.office.word_numbering import Numbering
from crossgloss.readers.documents.opener import Package
from crossgloss.readers.documents.structure import Content
from crossgloss.readers.documents.typography import (
    SCRIPTS,
    TICKED,
    UNKNOWN,
    UNTICKED,
    in_font,
)


def read(path: Path, encoding: str | None) -> Content:
    """Read the body with its tables and text boxes, its headers and footers, and then its notes."""
    package, builder = Package(path), ContentBuilder()
    listed = (style for root in package.trees(r"word/styles\w*\.xml") for style in root)
    styles = {style.get(f"{W}styleId"): style for style in listed}
    numbering = Numbering(package.trees(r"word/numbering\w*\.xml"), styles)
    for body in package.trees(r"word/document\w*\.xml"):
        _append_margins(body, package)
    for root in package.trees(r"word/(document\w*|footnotes|endnotes)\.xml"):
        _spell_out_objects(root)
        for paragraph in root.iter(f"{W}p"):
            lineage = lineage_of(paragraph, "pPr/pStyle", styles)
            _mend_runs(paragraph, lineage[1:], styles, builder)
            is_deleted = is_on([paragraph], "pPr/rPr/del")
            if not is_deleted and (number := numbering.count(lineage)) is not None:
                _write_number(paragraph, number)
            if (value(lineage[1:], "name") or "").lower() == "title":
                paragraph.insert(1, new_run(TITLE_MARK))
        for table in root.iter(f"{W}tbl"):
            _embolden_header_rows(table, styles)
    _note_unread(package, builder)
    return convert(package, builder, "docx")


def _note_unread(package: Package, builder: ContentBuilder) -> None:
    if any(len(root) for root in package.trees(r"word/comments\.xml")):
        builder.unread("the comments in its margin")
    if any(root.find(f".//{W}altChunk") is not None for root in package.trees(r"word/doc.*")):
        builder.unread("a part in another format, which Word merges when it saves the file")
    if any(name.startswith("word/embeddings/oleObject") for name in package.names):
        builder.unread("an embedded object, such as an old equation or a sheet")


def _append_margins(document: Any, package: Package) -> None:
    """Move each distinct header and footer to the end of the body, but for page numbers."""
    margins = package.trees(r"word/(header|footer)\d*\.xml")
    texts = {"".join(text.text or "" for text in root.iter(f"{W}t")): root for root in margins}
    for body in document.findall(f"{W}body"):
        etree.SubElement(body, f"{W}p").append(new_run(BREAK_MARK))
        for text, root in texts.items():
            body.extend(list(root) if any(map(str.isalpha, text)) else [])


def _spell_out_objects(root: Any) -> None:
    """Write equations and old check boxes as runs, and drop the rows that were deleted."""
    for row in root.findall(f".//{W}trPr/{W}del/../.."):
        row.getparent().remove(row)
    for equation in list(root.iter("{*}oMathPara", "{*}oMath")):
        if (parent := equation.getparent()) is not None:
            lines = equation.iter("{*}oMath")
            parent.replace(equation, new_run("; ".join(map(equation_text, lines))))
    for box in root.findall(f".//{W}ffData/{W}checkBox"):
        is_ticked = is_on([box], "checked" if value([box], "checked") else "default")
        run = next(box.iterancestors(f"{W}r"), box)
        run.addprevious(new_run(TICKED if is_ticked else UNTICKED))
        box.getparent().remove(box)


def _embolden_header_rows(table: Any, styles: dict[str, Any]) -> None:
    """Set the rows that are marked or styled as headers in bold, which anydoc does pass on."""
    looks = (each for style in lineage_of(table, "tblPr/tblStyle", styles) for each in style)
    is_styled = any(look.get(f"{W}type") == "firstRow" for look in looks)
    is_styled &= value([table], "tblPr/tblLook", "firstRow") not in ("0", "false")
    for at, row in enumerate(table.iterchildren(f"{W}tr")):
        for run in (
            row.iter(f"{W}r") if is_on([row], "trPr/tblHeader") or (is_styled and not at) else ()
        ):
            if (style := run.find(f"{W}rPr")) is None:
                run.insert(0, style := etree.Element(f"{W}rPr"))
            etree.SubElement(style, f"{W}b")


def _write_number(paragraph: Any, number: str) -> None:
    """Put a paragraph's number into its text, and take it out of its list."""
    if (properties := paragraph.find(f"{W}pPr")) is None:  # The default style numbers it.
        paragraph.insert(0, properties := etree.Element(f"{W}pPr"))
    etree.strip_elements(properties, f"{W}numPr")
    etree.SubElement(etree.SubElement(properties, f"{W}numPr"), f"{W}numId", {f"{W}val": "0"})
    properties.addnext(new_run(NUMBER_MARK + number + NUMBER_MARK))


def _mend_runs(
    paragraph: Any, inherited: list[Any], styles: dict[str, Any], builder: ContentBuilder
) -> None:
    """Spell symbols and raised or lowered runs in plain characters, and drop hidden ones."""
    texts = []
    for run in list(_own_runs(paragraph)):
        lineage = [*lineage_of(run, "rPr/rStyle", styles), *inherited]
        if is_on(lineage, "rPr/vanish"):
            if run.findtext(f"{W}t", "").strip():
                builder.unread("text that is formatted as hidden")
            run.getparent().remove(run)
            continue
        for text in run.iterchildren(f"{W}t", f"{W}sym"):
            font = text.get(f"{W}font") or value(lineage, "rPr/rFonts", "ascii") or ""
            typed = _symbol(text.get(f"{W}char", "")) if text.tag == f"{W}sym" else text.text
            text.tag, text.text = f"{W}t", in_font(typed or "", font)
            texts.append((value(lineage, "rPr/vertAlign"), text))
    # Word cuts runs anywhere, also inside an exponent.
    for place, group in groupby(texts, key=lambda pair: pair[0]):
        if place in SCRIPTS:
            parts = [text for _, text in group]
            joined = SCRIPTS[place]("".join(text.text for text in parts))
            for text in parts:
                text.text, joined = joined, ""


def _own_runs(parent: Any) -> Iterator[Any]:
    for child in parent:
        yield from [child] if child.tag == f"{W}r" else _own_runs(child)


def _symbol(code: str) -> str:
    try:
        sign = chr(int(code, 16))
    except (OverflowError, ValueError):
        return UNKNOWN
    return sign if sign.isprintable() or "\uf000" <= sign <= "\uf0ff" else UNKNOWN
