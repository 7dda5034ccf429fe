"""Read a document from a file, an upload or a string, with the reader of its format."""

import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from crossgloss.core.errors import InputError
from crossgloss.core.registry import Registry
from crossgloss.files.opening import FilePath, inner_suffix, read_text
from crossgloss.readers.documents.document import Document
from crossgloss.readers.documents.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from crossgloss.readers.documents.structure import Content

Reader = Callable[[Path, str | None], Content]

_MODULES = {
    "markdown": (".txt", ".text", ".md", ".markdown", ".rst"),
    "pdf": (".pdf",),
    "word": (".docx",),
    "web_page": (".html", ".htm", ".xhtml"),
    "spreadsheet": (".csv", ".tsv", ".xlsx"),
    "json_text": (".json", ".jsonl", ".ndjson"),
}
READERS: Registry[Reader] = Registry(
    "crossgloss.document_readers",
    {
        suffix: f"crossgloss.readers.documents.{module}:read"
        for module, suffixes in _MODULES.items()
        for suffix in suffixes
    },
)
SUFFIXES = tuple(READERS)

_OFFICE_PARTS = {"word/document.xml": ".docx", "xl/workbook.xml": ".xlsx"}
_NOT_READ = {
    b"{\\rtf": "an RTF file; save it as .docx, PDF or plain text",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as .docx or .xlsx",
    b"\x89PNG": "a picture; turn it into text with an OCR program",
    b"\xff\xd8\xff": "a picture; turn it into text with an OCR program",
}
_OTHER_ARCHIVES = {
    "content.xml": "an OpenDocument file; save it as .docx, .xlsx or PDF",
    "ppt/presentation.xml": "a PowerPoint file; save it as PDF",
}


def read_document(path: FilePath, *, encoding: str | None = None) -> Document:
    """Read plain text, Markdown, PDF, Word, HTML, a table or JSON.

    Args:
        path: The file, or `-` for standard input. PDF and Office files are told by their content
            and the rest by suffix. Any other is read as `parse_text` reads a string.
        encoding: Of a text file that is not UTF-8.

    Returns:
        The document, under the name `path`.

    Raises:
        InputError: If the file is damaged, scanned, encrypted or past a limit.

    Example:
        >>> read_document("report.pdf").sentences()[0].page  # doctest: +SKIP
        1
    """
    try:
        suffix = _format(Path(path))
        if suffix not in READERS:
            return parse_text(read_text(path, encoding), str(path))
        return Document(str(path), *READERS[suffix](Path(path), encoding))
    except InputError as error:
        raise InputError(error.problem, path, error.line) from error


def parse_document(data: bytes, name: str, *, encoding: str | None = None) -> Document:
    r"""Read the bytes of a file, such as an upload, as `read_document` would read the file.

    Args:
        data: The file's content.
        name: Tells the format, and names the document. It is never opened.
        encoding: Of a text file that is not UTF-8.

    Returns:
        The document, under that name.

    Example:
        >>> parse_document(b"dam,year\nWend,1931", "dams.csv").sentences()[1].kind
        'row'
    """
    suffix = inner_suffix(Path(name))
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload" + (suffix if suffix in READERS else ""))
        path.write_bytes(data)
        try:
            document = read_document(path, encoding=encoding)
        except InputError as error:
            raise InputError(error.problem, name, error.line) from error
    return Document(name, document.text, document.blocks)


def parse_text(text: str, source: str = "text") -> Document:
    r"""Take a string as JSON if it is nothing else, and otherwise as Markdown or plain text.

    Args:
        text: The document's text, in which offsets count.
        source: The name under which it is cited.

    Returns:
        The document.

    Example:
        >>> parse_text("# Wend dam\nIt leaks.").sentences()[1].headings
        ('Wend dam',)
    """
    return Document(source, text)


def _format(path: Path) -> str:
    """Name the format by its usual suffix, after refusing what cannot or should not be read."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            head = file.read(1024)
    except OSError as error:
        raise InputError(f"cannot read this file ({error.strerror}).") from error
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"the file passes {MAX_FILE_BYTES >> 20} MB; split it.")
    for mark, what in _NOT_READ.items():
        if head.startswith(mark):
            raise InputError(f"this is {what}.")
    if head.startswith(b"%PDF-"):
        return ".pdf"
    if head.startswith(b"PK\x03\x04") and (office := _office_format(path)):
        return office
    if head.lstrip().lower().startswith((b"<!doctype html", b"<html")) and not path.suffix:
        return ".html"
    return inner_suffix(path)


def _office_format(path: Path) -> str | None:
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
    except (OSError, RuntimeError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"the file is damaged ({error}); save or fetch it again.") from error
    for part, what in _OTHER_ARCHIVES.items():
        if part in sizes:
            raise InputError(f"this is {what}.")
    # zipfile stops at the size that a member declares, so the sizes can be trusted.
    of_text = sum(size for name, size in sizes.items() if "/media/" not in name)
    if of_text > MAX_UNPACKED_BYTES or sum(sizes.values()) > MAX_FILE_BYTES:
        raise InputError(f"the file unpacks to over {MAX_UNPACKED_BYTES >> 20} MB; split it.")
    return next((suffix for part, suffix in _OFFICE_PARTS.items() if part in sizes), None)
