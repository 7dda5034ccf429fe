"""The one lookup of a file's format: by its first bytes, a zip's members, or its suffix."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from crossgloss.core.errors import InputError

PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip")

_HEAD_BYTES = 300
_SIGNATURES = {
    ".gz": rb"\x1f\x8b",
    ".bz2": rb"BZh\d1AY&SY",
    ".xz": rb"\xfd7zXZ\0",
    ".zst": rb"\x28\xb5\x2f\xfd",
    ".zip": rb"PK\x03\x04",
    ".tar": rb"(?s).{257}ustar[\0 ]",
    ".pdf": rb"%PDF-",
    ".rtf": rb"\{\\rtf",
    ".doc": rb"\xd0\xcf\x11\xe0",
    ".png": rb"\x89PNG",
    ".jpg": rb"\xff\xd8\xff",
    ".parquet": rb"PAR1\x15",
    ".mo": rb"\xde\x12\x04\x95|\x95\x04\x12\xde",
    ".sqlite": rb"SQLite format 3",
}
_TELLING_MEMBERS = {
    "word/document.xml": ".docx",
    "xl/workbook.xml": ".xlsx",
    "ppt/presentation.xml": ".pptx",
    "word/document2.xml": ".docx",
    "content.xml": ".odt",
    "META-INF/container.xml": ".epub",
}
_NOT_TEXT = {
    ".tar": "a tar archive; unpack it and give the file that you mean",
    ".rtf": "an RTF file; save it as .docx, PDF or plain text",
    ".doc": "an old or password-protected Office or Outlook file; save it as .docx, .xlsx, .pptx, "
    ".eml or CSV, with no password",
    **dict.fromkeys(
        [".docx", ".xlsx", ".pptx", ".odt", ".epub"],
        "an Office document or a book; save it as text",
    ),
    **dict.fromkeys([".png", ".jpg"], "a picture; turn it into text with an OCR program"),
}

_Path = str | PathLike[str]


def format_of(path: _Path) -> str | None:
    """Name a binary format by its usual suffix. Text has none, and a pipe is not looked into."""
    if not Path(path).is_file():
        return None
    try:
        with Path(path).open("rb") as file:
            found = signature_of(file.read(_HEAD_BYTES))
    except PermissionError as error:
        raise InputError("no permission to read this file.", path) from error
    if found == ".zip":
        with open_zip(path) as archive:
            return next(filter(None, map(_TELLING_MEMBERS.get, members_of(archive))), found)
    return found


def signature_of(head: bytes) -> str | None:
    """Name the binary format with which some bytes begin."""
    return next((suffix for suffix, mark in _SIGNATURES.items() if re.match(mark, head)), None)


def inner_suffix(path: Path) -> str:
    """Return the suffix that stands before any of compression, in lower case."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in PACKED_SUFFIXES else suffix


def refuse_if_not_text(suffix: str | None, path: _Path) -> None:
    """Say what a file is, where no reader has taken it and it would be read as text."""
    if suffix in _NOT_TEXT:
        raise InputError(f"this is {_NOT_TEXT[suffix]}.", path)


@contextmanager
def open_zip(path: _Path) -> Iterator[zipfile.ZipFile]:
    """Open a zip archive. A member that is opened in the block can still be read after it."""
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except InputError:
        raise
    except (EOFError, OSError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        problem = f"cannot open this zip archive or Office file, which is damaged ({error})"
        raise InputError(f"{problem}; save or fetch it again.", path) from error


def members_of(archive: zipfile.ZipFile) -> dict[str, int]:
    """List an archive's own files, with the size to which each unpacks at most."""
    files = (each for each in archive.infolist() if not each.filename.endswith("/"))
    return {f.filename: f.file_size for f in files if not f.filename.startswith("__MACOSX/")}
