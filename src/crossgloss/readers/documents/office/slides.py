"""PowerPoint. A slide is a page, and its title is the heading of all that is on it."""

from pathlib import Path
from typing import Any

from lxml import etree

from crossgloss.readers.documents.builder import ContentBuilder
from crossgloss.readers.documents.equations import equation_text
from crossgloss.readers.documents.office.converting import convert, slide_mark
from crossgloss.readers.documents.office.drawn_text import A, mend_drawn_run
from crossgloss.readers.documents.opener import LINK_ID, Package
from crossgloss.readers.documents.structure import Content

_P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
_PRESENTATION = "ppt/presentation.xml"
# A shape's place among the children of its tree, after the tree's own two properties.
_FIRST = 2


def read(path: Path, encoding: str | None) -> Content:
    """Read each slide that is shown, with its tables, the data of its charts, and its notes."""
    package, builder = Package(path), ContentBuilder()
    parts = package.links(_PRESENTATION)
    for builder.page, entry in enumerate(package.tree(_PRESENTATION).findall(f".//{_P}sldId"), 1):
        slide = package.tree(parts.get(entry.get(LINK_ID), "of a slide"))
        if slide.get("show") in ("0", "false"):
            builder.unread("a hidden slide")
            entry.getparent().remove(entry)
            continue
        if slide.find(f".//{_P}pic") is not None and not "".join(slide.itertext()).strip():
            builder.unread("a slide that holds only pictures")
        for shapes in slide.iter(f"{_P}spTree"):
            _arrange(shapes, builder.page)
    for root in package.trees(r"ppt/(slides|notesSlides)/[^/]+\.xml"):
        _spell_out_equations(root)
        for run in root.iter(f"{A}r"):
            mend_drawn_run(run)
    if package.tree(_PRESENTATION).find(f".//{_P}sldId") is None:
        return builder.finish()
    return convert(package, builder, "pptx")


def _arrange(shapes: Any, number: int) -> None:
    """Put the slide's number first and its title next, and drop the shapes that are hidden."""
    for shape in list(shapes):
        placeholder = shape.find(f"{_P}nvSpPr/{_P}nvPr/{_P}ph")
        if shape.xpath("*/*[local-name()='cNvPr'][@hidden='1' or @hidden='true']"):
            shapes.remove(shape)
        elif placeholder is not None and placeholder.get("type") in ("title", "ctrTitle"):
            shapes.insert(_FIRST, shape)
    shapes.insert(_FIRST, slide_mark(number, f"{_P}sp", f"{_P}txBody", f"{A}p", f"{A}r", f"{A}t"))


def _spell_out_equations(root: Any) -> None:
    """Write equations as runs, in place of the picture that stands in for their shape."""
    for wrapper in root.findall(f".//{A}p/{{*}}m"):
        choice = next(wrapper.iterancestors("{*}Choice"), None)
        run = etree.Element(f"{A}r")
        etree.SubElement(run, f"{A}t").text = "".join(map(equation_text, wrapper))
        wrapper.getparent().replace(wrapper, run)
        if choice is not None:
            for shape in list(choice):
                choice.getparent().addprevious(shape)
            choice.getparent().clear()
