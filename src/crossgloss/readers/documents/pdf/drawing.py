"""What a page shows besides its text: rules, fills, pictures, and what is typed into its form."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossgloss.readers.documents.pdf.geometry import Box, around
from crossgloss.readers.documents.typography import TICKED, UNTICKED

# In points. A filled shape that is thinner is a rule, and one that is smaller is a bullet.
_THIN, _DOT = 2.5, 6
# A page with more is a map or a plot, among whose strokes no table is sought.
_MOST_SHAPES, _MOST_SEGMENTS = 10_000, 2_000
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_COMMENTS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_CARET)


@dataclass
class Drawing:
    """Boxes in the page's own coordinates, in which `top` is the lesser height.

    Attributes:
        rules: Straight lines, across or down.
        dots: Small round shapes, as browsers draw their bullets.
        fills: Painted areas, each with its brightness from 0 to 1 if it has only one.
        bars: The black rectangles, which may cover words.
        pictures: The images.
        strikes: What a reviewer has struck out.
        entries: The values of form fields, and text that was typed onto the page.
        has_comments: Whether a reviewer has left a note that opens on a click.
    """

    rules: list[Box] = field(default_factory=list)
    dots: list[Box] = field(default_factory=list)
    fills: list[tuple[Box, float | None]] = field(default_factory=list)
    bars: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)
    entries: list[tuple[Box, str]] = field(default_factory=list)
    has_comments: bool = False


def read_drawing(page: pdfium.PdfPage) -> Drawing:
    """Gather the shapes and the annotations of a page."""
    drawing = Drawing()
    count = raw.FPDFPage_CountObjects(page)
    objects = (raw.FPDFPage_GetObject(page, at) for at in range(count))
    for shape, kind, matrix in islice(_shapes(objects, pdfium.PdfMatrix()), _MOST_SHAPES):
        edges = [ctypes.c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(shape, *edges)
        left, low, right, high = matrix.on_rect(*(edge.value for edge in edges))
        box = Box(left, right, low, high)
        if kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(drawing, shape, box, _matrix_of(shape).multiply(matrix))
        else:
            drawing.fills.append((box, None))
            drawing.pictures += [box] * (kind == raw.FPDF_PAGEOBJ_IMAGE)
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, at)
        if not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            _add_annotation(drawing, annotation, page.pdf.formenv)
        raw.FPDFPage_CloseAnnot(annotation)
    return drawing


def brightness(shape: Any) -> float | None:
    """Measure an object's colour from 0 for black to 1 for white, if it is plain and opaque."""
    red, green, blue, alpha = channels = [ctypes.c_uint() for _ in range(4)]
    is_plain = raw.FPDFPageObj_GetFillColor(shape, *channels) and alpha.value == 255
    return (red.value + green.value + blue.value) / 765 if is_plain else None


def _shapes(objects: Iterator[Any], matrix: Any) -> Iterator[tuple[Any, int, Any]]:
    for shape in objects:
        kind = raw.FPDFPageObj_GetType(shape)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            count = raw.FPDFFormObj_CountObjects(shape)
            inner = (raw.FPDFFormObj_GetObject(shape, at) for at in range(count))
            yield from _shapes(inner, _matrix_of(shape).multiply(matrix))
        elif kind != raw.FPDF_PAGEOBJ_TEXT:
            yield shape, kind, matrix


def _matrix_of(shape: Any) -> Any:
    raw.FPDFPageObj_GetMatrix(shape, matrix := raw.FS_MATRIX())
    return pdfium.PdfMatrix.from_raw(matrix)


def _add_path(drawing: Drawing, path: Any, box: Box, matrix: Any) -> None:
    raw.FPDFPath_GetDrawMode(path, is_filled := ctypes.c_int(), is_stroked := ctypes.c_int())
    count = raw.FPDFPath_CountSegments(path)
    width, height = box.right - box.left, box.bottom - box.top
    shade = brightness(path)
    if is_filled.value:
        drawing.fills.append((box, shade))
        drawing.bars += [box] * (shade == 0 and count <= 5 and min(width, height) > _DOT)
    if max(width, height) < _DOT and count > 5 and abs(width - height) < 0.5:
        drawing.dots.append(box)
    elif count <= _MOST_SEGMENTS and (is_stroked.value or (is_filled.value and shade != 1)):
        for points in _outlines(path, count, matrix):
            strokes = map(around, pairwise(points)) if is_stroked.value else [around(points)]
            for stroke in strokes:
                short, long = sorted([stroke.right - stroke.left, stroke.bottom - stroke.top])
                drawing.rules += [stroke] * (short < _THIN < long)


def _outlines(path: Any, count: int, matrix: Any) -> list[list[Box]]:
    """List the corners of each straight part of a path."""
    outlines: list[list[Box]] = [[]]
    x, y = ctypes.c_float(), ctypes.c_float()
    for at in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, at)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            outlines.append([])
        across, up = matrix.on_point(x.value, y.value)
        outlines[-1].append(Box(across, across, up, up))
    return [points for points in outlines if len(points) > 1]


def _add_annotation(drawing: Drawing, annotation: Any, form: Any) -> None:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF())
    box = Box(*sorted([rect.left, rect.right]), *sorted([rect.top, rect.bottom]))
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        count = raw.FPDFAnnot_CountAttachmentPoints(annotation)
        for at in range(count):
            raw.FPDFAnnot_GetAttachmentPoints(annotation, at, quad := raw.FS_QUADPOINTSF())
            xs, ys = (quad.x1, quad.x2, quad.x3), (quad.y1, quad.y2, quad.y3)
            drawing.strikes.append(Box(min(xs), max(xs), min(ys), max(ys)))
        drawing.strikes += [box] * (not count)
    elif kind == raw.FPDF_ANNOT_FREETEXT:
        drawing.entries.append(
            (box, _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
        )
    elif kind in _COMMENTS:
        drawing.has_comments |= bool(_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    elif kind == raw.FPDF_ANNOT_WIDGET:
        drawing.entries.append((box, _field_value(annotation, form)))


def _field_value(widget: Any, form: Any) -> str:
    if form is None:
        return _string(raw.FPDFAnnot_GetStringValue, widget, b"V")
    if raw.FPDFAnnot_GetFormFieldType(form, widget) in _BOXES:
        return TICKED if raw.FPDFAnnot_IsChecked(form, widget) else UNTICKED
    if raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    # A list shows the label of what is chosen, which may differ from its value.
    options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
    chosen = (at for at in options if raw.FPDFAnnot_IsOptionSelected(form, widget, at))
    labels = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, at) for at in chosen)
    return labels or _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _string(read: Callable[..., int], *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(size := read(*arguments, None, 0))
    read(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return " ".join(buffer.raw.decode("utf-16-le", "replace").rstrip("\0").split())
