"""Read a document from a file or an upload, with the reader of its format."""

import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from crossgloss.core.errors import InputError
from crossgloss.core.registry import Registry
from crossgloss.files.formats import PACKED_SUFFIXES, format_of, inner_suffix, refuse_if_not_text
from crossgloss.files.opening import FilePath, read_text
from crossgloss.files.text_file import TextFile, open_text
from crossgloss.readers.documents.document import Document
from crossgloss.readers.documents.opener import require_size
from crossgloss.readers.documents.structure import Content
from crossgloss.readers.documents.subtitles import TIMING

Reader = Callable[[Path, str | None], Content]

_MODULES = {
    "markdown": (".txt", ".text", ".md", ".markdown", ".rst"),
    "pdf.reading": (".pdf",),
    "office.word": (".docx", ".docm"),
    "office.slides": (".pptx", ".pptm"),
    "office.workbook": (".xlsx", ".xlsm"),
    "office.open_document": (".odt", ".ods", ".odp"),
    "web_page": (".html", ".htm", ".xhtml"),
    "epub": (".epub",),
    "mail": (".eml",),
    "subtitles": (".srt", ".vtt"),
    "sheets": (".csv", ".tsv"),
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

# Names that tell no format, such as `README`, `run.log`, `report.2024` and `Vol. 2`.
_TELLS_NOTHING = re.compile(r"(?:\.(?:log|out|\d+|\w{10,}|\w*\W.*))?")
_FIRST_CUE = 200
_MAIL = re.compile(
    r"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:mime-version|content-transfer-encoding):"
)


def read_document(path: FilePath, *, encoding: str | None = None) -> Document:
    """Read text, Markdown, PDF, an Office file, HTML, EPUB, e-mail, subtitles, a table or JSON.

    Args:
        path: The file, or `-` for standard input. PDF, EPUB and Office files are told by their
            content and the rest by suffix. One with no suffix is text, or JSON if it is that.
        encoding: Of a text file that is not UTF-8.

    Returns:
        The document, under the name `path`. Its `unread` lists what could not be read.

    Raises:
        InputError: If the file is of an unknown format, or damaged, scanned, encrypted or past a
            limit.

    Example:
        >>> read_document("report.pdf").sentences()[0].page  # doctest: +SKIP
        1
    """
    try:
        if not (suffix := _format(Path(path), encoding)):
            return Document(str(path), read_text(path, encoding))
        return Document("", *READERS[suffix](Path(path), encoding)).named(str(path))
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
    with TemporaryDirectory() as folder:
        (path := Path(folder, stand_in_for(name))).write_bytes(data)
        try:
            return read_document(path, encoding=encoding).named(name)
        except InputError as error:
            raise InputError(error.problem, name, error.line) from error


def stand_in_for(name: str) -> str:
    """Make a file name that tells the same format as one that a client sent, and nothing else."""
    suffix = inner_suffix(Path(name))
    return "upload" + (suffix if re.fullmatch(r"[\w.+-]{1,30}", suffix) else "")


def _format(path: Path, encoding: str | None) -> str:
    """Name the format by its usual suffix. Text that says nothing of its format has none."""
    if not path.is_file():
        return ""
    require_size(path.stat().st_size)
    found = format_of(path)
    suffix = inner_suffix(path) if found in (None, *PACKED_SUFFIXES) else found or ""
    if suffix not in READERS and not _TELLS_NOTHING.fullmatch(suffix):
        refuse_if_not_text(suffix, path)
        problem = f"{suffix} is no format that can be read; save the file as PDF, .docx or HTML"
        raise InputError(f"{problem}, or name it .txt if it is plain text.")
    if suffix != ".txt" and suffix in READERS:
        return suffix
    with open_text(path, encoding) as file:
        return _misnamed(file) or (suffix if suffix in READERS else "")


def _misnamed(file: TextFile) -> str | None:
    """Name the format of a file that is called plain text, but opens as another format does."""
    if file.root == "html":
        return ".html"
    if file.head.startswith("<?xml"):
        raise InputError("this is XML, which cannot be read; save it as HTML or as text.")
    if _MAIL.match(file.head):
        return ".eml"
    return ".srt" if TIMING.search(file.head, 0, _FIRST_CUE) else None
