"""Read a document from a file, an upload or a string, with the reader of its format."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from crossgloss.core.errors import InputError
from crossgloss.core.registry import Registry
from crossgloss.files.formats import PACKED_SUFFIXES, format_of, inner_suffix, members_of, open_zip
from crossgloss.files.opening import FilePath, read_text
from crossgloss.files.text_file import open_text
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


def read_document(path: FilePath, *, encoding: str | None = None) -> Document:
    """Read plain text, Markdown, PDF, Word, HTML, a table or JSON.

    Args:
        path: The file, or `-` for standard input. PDF and Office files are told by their content
            and the rest by suffix. Any other is read as JSON if it is that, or as Markdown.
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
            return Document(str(path), read_text(path, encoding))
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


def _format(path: Path) -> str:
    """Name the format by its usual suffix, after refusing a file that is past the limits."""
    if not path.is_file():
        return ""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"the file passes {MAX_FILE_BYTES >> 20} MB; split it.")
    found = format_of(path)
    if found in (".docx", ".xlsx", ".zip"):
        with open_zip(path) as archive:
            sizes = members_of(archive)
        of_text = sum(size for name, size in sizes.items() if "/media/" not in name)
        if of_text > MAX_UNPACKED_BYTES or sum(sizes.values()) > MAX_FILE_BYTES:
            raise InputError(f"the file unpacks to over {MAX_UNPACKED_BYTES >> 20} MB; split it.")
    if found and found not in PACKED_SUFFIXES:
        return found
    if not path.suffix:
        with open_text(path, None) as file:
            return ".html" if file.root == "html" else ""
    return inner_suffix(path)
