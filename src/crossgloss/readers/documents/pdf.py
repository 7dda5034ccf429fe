"""PDF files: take the lines and ruled tables off each page. `pdf_layout` makes sense of them."""

import logging
import re
import zlib
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import resolve1
from pdfplumber.page import Page
from pdfplumber.pdf import PDF

from crossgloss.core.errors import InputError
from crossgloss.readers.documents.limits import MAX_PAGE_BYTES, MAX_PAGES
from crossgloss.readers.documents.normalising import SUPERSCRIPTS
from crossgloss.readers.documents.pdf_layout import Line, PageTable, PlacedCell, lay_out
from crossgloss.readers.documents.structure import Content

logger = logging.getLogger(__name__)
# pdfminer remarks on every odd colour and font box, none of which touches the text.
logging.getLogger("pdfminer").setLevel(logging.ERROR)

_UNMAPPED = re.compile(r"\(cid:\d+\)")
_LEADERS = re.compile(r"(?: ?\.){5,}")
_BOLD_FONT = re.compile(r"bold|black|demi|medi\b|cmbx|sfbx", re.IGNORECASE)
_OCR_ADVICE = "add a text layer with an OCR program, such as OCRmyPDF."
# Gaps, in font sizes, that part two words and two cells.
_WORD_GAP, _CELL_GAP = 0.15, 1.2
# In points.
_BULLET = 6
# A page with more strokes is a drawing, in which a search for tables would take minutes.
_MOST_RULES = 2_000
# A scanner may stamp a few words on each page.
_WORDS_OF_A_STAMP = 10


def read(path: Path, encoding: str | None) -> Content:
    """Read the text of a PDF, in the order in which it is drawn."""
    items: list[Line | PageTable] = []
    scanned = []
    try:
        with path.open("rb") as file, pdfplumber.open(file) as pdf:
            _require_limits(pdf)
            for page in pdf.pages:
                words = page.extract_words(
                    use_text_flow=True, x_tolerance_ratio=_WORD_GAP, return_chars=True
                )
                if len(words) <= _WORDS_OF_A_STAMP and _is_picture(page, has_words=bool(words)):
                    scanned.append(page.page_number)
                items += _items(page, words)
                page.close()
            pages = len(pdf.pages)
    except InputError:
        raise
    # Damage surfaces as whatever pdfminer then raises.
    except Exception as error:
        if any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args)):
            raise InputError("this PDF is encrypted; save a copy without a password.") from error
        raise InputError("this is no PDF, or a damaged one; save or fetch it again.") from error
    if scanned and (len(scanned) == pages or not items):
        raise InputError(f"this PDF is scanned: its pages are pictures; {_OCR_ADVICE}")
    content = lay_out(items)
    if not content.text or 2 * content.text.count("\ufffd") > len(content.text):
        raise InputError(f"this PDF holds no text that can be read; {_OCR_ADVICE}")
    if scanned:
        listed = ", ".join(map(str, scanned[:10])) + (" and more" if scanned[10:] else "")
        logger.warning("%s: pages that are scanned, and so were not read: %s.", path, listed)
    return content


def _require_limits(pdf: PDF) -> None:
    pages = list(islice(PDFPage.create_pages(pdf.doc), MAX_PAGES + 1))
    if len(pages) > MAX_PAGES:
        raise InputError(f"this PDF has over {MAX_PAGES:,} pages; split it.")
    for number, page in enumerate(pages, 1):
        packed = (resolve1(stream).get_rawdata() or b"" for stream in page.contents)
        if sum(map(_unpacked_size, packed)) > MAX_PAGE_BYTES:
            raise InputError(f"page {number} unpacks to over {MAX_PAGE_BYTES >> 20} MB; remove it.")


def _unpacked_size(data: bytes) -> int:
    try:
        return len(zlib.decompressobj().decompress(data, MAX_PAGE_BYTES + 1))
    except zlib.error:
        return len(data)


def _is_picture(page: Page, *, has_words: bool) -> bool:
    covered = sum(image["width"] * image["height"] for image in page.images)
    return bool(covered > (0.8 * page.width * page.height if has_words else 0))


def _items(page: Page, words: list[dict[str, Any]]) -> Iterator[Line | PageTable]:
    """Yield a page's lines, and each table where its first word comes."""
    tables = _tables(page)
    # Browsers draw their bullets.
    dots = [dot for dot in page.curves[:_MOST_RULES] if max(dot["width"], dot["height"]) < _BULLET]
    seen = set()
    line: list[dict[str, Any]] = []
    for word in words:
        box = next((box for box in tables if _holds(box, word)), None)
        if line and (box or not _continues(line[-1], word)):
            yield _line(line, page, dots)
            line = []
        if box is None:
            line.append(word)
        elif box not in seen:
            seen.add(box)
            yield PageTable(page.page_number, tables[box])
    if line:
        yield _line(line, page, dots)


def _tables(page: Page) -> dict[tuple[float, ...], list[list[str]]]:
    tables: dict[tuple[float, ...], list[list[str]]] = {}
    for table in page.find_tables() if 0 < len(page.edges) <= _MOST_RULES else []:
        cells = table.extract(x_tolerance_ratio=_WORD_GAP)
        rows: list[list[str]] = []
        for row in cells:
            # pdfplumber gives None for the rest of a merged cell. On the left it is from above.
            merged = next((at for at, cell in enumerate(row) if cell is not None), 0) if rows else 0
            rows.append(
                [rows[-1][at] if at < merged else cell or "" for at, cell in enumerate(row)]
            )
        if sum(sum(map(bool, row)) > 1 for row in rows) > 1:
            tables[table.bbox] = rows
    return tables


def _holds(box: tuple[float, ...], word: dict[str, Any]) -> bool:
    x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
    return bool(box[0] <= x <= box[2] and box[1] <= y <= box[3])


def _continues(last: dict[str, Any], word: dict[str, Any]) -> bool:
    shared = min(last["bottom"], word["bottom"]) - max(last["top"], word["top"])
    return bool(shared > 0.4 * min(last["height"], word["height"]) and word["x0"] >= last["x0"])


def _line(words: list[dict[str, Any]], page: Page, dots: list[dict[str, Any]]) -> Line:
    size = max(median(word["height"] for word in words), 1)
    first = words[0]
    has_bullet = any(
        0 < first["x0"] - dot["x1"] < 2 * size and first["top"] < dot["top"] < first["bottom"]
        for dot in dots
    )
    cells = [PlacedCell("• " * has_bullet + _spelling(first, size), first["x0"], first["x1"])]
    for last, word in pairwise(words):
        gap, text = (word["x0"] - last["x1"]) / size, _spelling(word, size)
        if gap > _CELL_GAP:
            cells.append(PlacedCell(text, word["x0"], word["x1"]))
        else:
            joined = cells[-1].text + " " * (gap > 0.05) + text
            cells[-1] = PlacedCell(joined, cells[-1].left, word["x1"])
    return Line(
        page=page.page_number,
        cells=tuple(cell._replace(text=_LEADERS.sub("", cell.text)) for cell in cells),
        top=median(word["top"] for word in words),
        size=round(size, 1),
        is_bold=all(_BOLD_FONT.search(str(word["chars"][0]["fontname"])) for word in words),
        height_of_page=page.height,
    )


def _spelling(word: dict[str, Any], size: float) -> str:
    """Raise the small digits that end a word, lest a footnote's number join the text."""
    text = _UNMAPPED.sub("\ufffd", word["text"])
    base = word["chars"][0]
    small = 0
    for character in reversed(word["chars"]):
        is_raised = character["bottom"] < base["bottom"] - 0.15 * size or base["size"] < 0.85 * size
        if not (character["text"].isdecimal() and character["size"] < 0.85 * size and is_raised):
            break
        small += 1
    return text[: len(text) - small] + text[len(text) - small :].translate(SUPERSCRIPTS)
