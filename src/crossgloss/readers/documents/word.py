"""Word files. Tracked changes are read as if accepted; comments, headers and footers are not."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml import parse_xml

from crossgloss.core.errors import InputError
from crossgloss.readers.documents.limits import MAX_COLUMNS
from crossgloss.readers.documents.normalising import SUPERSCRIPTS
from crossgloss.readers.documents.structure import Content, ContentBuilder, has_header

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = {f"{_W}del", f"{_W}moveFrom", f"{_W}pPr", _FALLBACK}
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"heading ([1-9])")
_BODY_LEVEL = 9
_BOLD_LEVEL = 10
_TITLE_WORDS = 10


def read(path: Path, encoding: str | None) -> Content:
    """Read the body with its tables and text boxes, and then the footnotes and endnotes."""
    try:
        document = docx.Document(str(path))
        styles = {style.get(f"{_W}styleId"): style for style in document.styles.element}
        notes = [
            parse_xml(link.target_part.blob)
            for link in document.part.rels.values()
            if link.reltype.endswith(("/footnotes", "/endnotes"))
        ]
    # Damage surfaces as whatever zipfile, zlib, lxml or python-docx then raises.
    except Exception as error:
        raise InputError("this is no Word file, or a damaged one; save it again.") from error
    builder = ContentBuilder()
    _add_blocks(document.element, styles, builder)
    builder.close_sections()
    for part in notes:
        _add_blocks(part, styles, builder)
    return builder.finish()


def _nearest(parent: Any, *names: str) -> Iterator[Any]:
    """Yield the outermost elements of these names, through content controls and the like."""
    for child in parent:
        if child.tag in [_W + name for name in names]:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _nearest(child, *names)


def _value(element: Any, *path: str) -> str | None:
    """Read a property: None if it is absent, and an empty string if it has no value."""
    found = element.find("/".join(_W + name for name in path))
    return None if found is None else str(found.get(f"{_W}val", ""))


def _is_on(element: Any, *path: str) -> bool:
    return _value(element, *path) not in (None, "0", "false")


def _runs(paragraph: Any) -> list[Any]:
    return [run for run in _nearest(paragraph, "r") if not _is_on(run, "rPr", "vanish")]


def _text(paragraph: Any) -> str:
    return "".join(map(_run_text, _runs(paragraph)))


def _run_text(run: Any) -> str:
    text = "".join(
        (part.text or "") if part.tag == f"{_W}t" else _CHARACTERS.get(part.tag, "") for part in run
    )
    is_raised = _value(run, "rPr", "vertAlign") == "superscript"
    return text.translate(SUPERSCRIPTS) if is_raised else text


def _is_bold(element: Any) -> bool:
    runs = [run for run in _runs(element) if (run.findtext(f"{_W}t") or "").strip()]
    return bool(runs) and all(_is_on(run, "rPr", "b") for run in runs)


def _add_blocks(parent: Any, styles: dict[str, Any], builder: ContentBuilder) -> None:
    for element in _nearest(parent, "p", "tbl"):
        if element.tag == f"{_W}tbl":
            _add_table(element, styles, builder)
            continue
        text = _text(element).strip()
        lineage = _with_styles(element, styles)
        level = _level(lineage)
        is_item = any(_value(each, "pPr", "numPr", "numId") not in (None, "0") for each in lineage)
        is_short = len(text.split()) <= _TITLE_WORDS and not re.search(r"[.!]$|\d", text)
        if level is None and is_short and not is_item and _is_bold(element):
            level = _BOLD_LEVEL
        if level is None:
            builder.paragraph(text, "item" if is_item else "prose")
        else:
            builder.heading(level, text)
        for box in _nearest(element, "txbxContent"):
            _add_blocks(box, styles, builder)


def _with_styles(paragraph: Any, styles: dict[str, Any]) -> list[Any]:
    """List a paragraph, its style, and the styles on which that is based."""
    lineage = [paragraph]
    name = _value(paragraph, "pPr", "pStyle")
    while name and name in styles and styles[name] not in lineage:
        lineage.append(styles[name])
        name = _value(styles[name], "basedOn")
    return lineage


def _level(lineage: list[Any]) -> int | None:
    # Word stores its own styles under English names, whatever language it shows them in.
    for element in lineage:
        name = (_value(element, "name") or "").lower()
        if (outline := _value(element, "pPr", "outlineLvl") or "").isdecimal():
            return int(outline) + 1 if int(outline) < _BODY_LEVEL else None
        if heading := _HEADING_STYLE.fullmatch(name):
            return int(heading[1])
        if name == "title":
            return 0
    return None


def _add_table(table: Any, styles: dict[str, Any], builder: ContentBuilder) -> None:
    rows = [row for row in _nearest(table, "tr") if _value(row, "trPr", "del") is None]
    grid: list[list[str]] = []
    for row in rows:
        cells = [""] * _count(row, "trPr", "gridBefore")
        for cell in _nearest(row, "tc"):
            text = " ".join(map(_text, _nearest(cell, "p")))
            if _value(cell, "tcPr", "vMerge") in ("", "continue") and grid:
                text = "".join(grid[-1][len(cells) : len(cells) + 1])
            cells += [text] + [""] * (_count(cell, "tcPr", "gridSpan") - 1)
        grid.append(cells)
    if all(len(cells) < 2 for cells in grid):
        for row in rows:
            _add_blocks(row, styles, builder)
        return
    is_marked = _is_on(rows[0], "trPr", "tblHeader") or _is_bold(rows[0])
    builder.table(((None, cells) for cells in grid), header=is_marked or has_header(grid))


def _count(element: Any, *path: str) -> int:
    value = _value(element, *path) or ""
    return min(int(value), MAX_COLUMNS) if value.isdecimal() else 0
