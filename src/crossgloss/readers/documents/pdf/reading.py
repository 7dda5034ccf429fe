"""Open a PDF with PDFium, within the limits, and read its pages."""

import logging
import re
import threading
import zlib
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossgloss.core.errors import InputError
from crossgloss.readers.documents.builder import ContentBuilder
from crossgloss.readers.documents.opener import MAX_PAGE_BYTES, MAX_PAGES, past_limit, read_bytes
from crossgloss.readers.documents.pdf.geometry import Page
from crossgloss.readers.documents.pdf.layout import lay_out
from crossgloss.readers.documents.pdf.pages import SCANNED, WORDS_OF_A_STAMP, read_page
from crossgloss.readers.documents.structure import Content

# It warns of the XFA twin of a form, whose plain fields are read all the same.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)

_OCR_ADVICE = "add a text layer with an OCR program, such as OCRmyPDF."
_STREAM = re.compile(rb">>\s*stream\r?\n?")
# Pictures are never unpacked, and fonts and attached files may well be large.
_NO_DRAWING = re.compile(rb"/Image\b|/Length1|/FontFile|/EmbeddedFile|/CIDFontType0C|/OpenType")
_DICTIONARY_BYTES = 2_000
_ONE_AT_A_TIME = threading.Lock()


def read(path: Path, encoding: str | None) -> Content:
    """Read what a viewer shows. A scanned page is noted, and a scanned file refused."""
    data, builder = read_bytes(path), ContentBuilder()
    _refuse_vast_pages(data)
    # PDFium is not safe in threads.
    with _ONE_AT_A_TIME:
        try:
            with closing(pdfium.PdfDocument(data)) as pdf:
                pages, count = _read_pages(pdf, builder), len(pdf)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(
                    "this PDF is encrypted; save a copy without a password."
                ) from error
            raise InputError("this is no PDF, or a damaged one; save or fetch it again.") from error
    lay_out(pages, builder)
    content = builder.finish()
    scanned = sum(part.reason == SCANNED for part in content.unread)
    # Slides with a picture behind them look like stamped scans too, but their words differ.
    has_only_stamps = len(set(filter(str.isalpha, content.text.split()))) <= WORDS_OF_A_STAMP
    if (scanned == count and has_only_stamps) or (scanned and not content.text):
        raise InputError(f"this PDF is scanned: its pages are pictures; {_OCR_ADVICE}")
    if not content.text:
        raise InputError(f"this PDF holds no text that can be read; {_OCR_ADVICE}")
    return content


def _read_pages(pdf: pdfium.PdfDocument, builder: ContentBuilder) -> list[Page]:
    if len(pdf) > MAX_PAGES:
        raise past_limit(f"it has over {MAX_PAGES:,} pages")
    for at in range(pdf.count_attachments()):
        builder.unread(f"the attachment {pdf.get_attachment(at).get_name()}")
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        builder.unread("an XFA form, which only Adobe's programs show")
    elif pdf.get_formtype():
        pdf.init_forms()
    pages = []
    for builder.page in range(1, len(pdf) + 1):
        try:
            with closing(pdf[builder.page - 1]) as page:
                pages += read_page(page, builder.page, builder)
        except pdfium.PdfiumError:
            builder.unread("a damaged page")
    return pages


def _refuse_vast_pages(data: bytes) -> None:
    """Refuse a stream that unpacks past the limit, since PDFium would unpack and draw all of it."""
    for stream in _STREAM.finditer(data):
        start = stream.end()
        dictionary = data[max(start - _DICTIONARY_BYTES, 0) : start].rpartition(b" obj")[2]
        end = data.find(b"endstream", start)
        if end < 0:
            break
        if not _NO_DRAWING.search(dictionary):
            packed = data[start:end]
            try:
                for _ in range(dictionary.count(b"/FlateDecode")):
                    packed = zlib.decompressobj().decompress(packed, MAX_PAGE_BYTES + 1)
            except zlib.error:
                continue
            if len(packed) > MAX_PAGE_BYTES:
                raise past_limit(f"a page unpacks to over {MAX_PAGE_BYTES >> 20} MB", "remove it")
