"""The documents that a text is checked against."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from crossgloss.errors import InputError
from crossgloss.text.files import FilePath, open_bytes, read_text

logger = logging.getLogger(__name__)

Evidence: TypeAlias = str | PathLike[str] | Mapping[str, str] | Iterable[str | PathLike[str]]

_TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".rst")
_LONGEST_PATH = 255


@dataclass(frozen=True)
class Document:
    """A text, and the name under which it is cited."""

    source: str
    text: str


def read_document(path: FilePath, encoding: str | None = None) -> str:
    """Read a text or Markdown file. Every line end becomes LF, and offsets count from that."""
    if Path(path).is_file():
        with open_bytes(path) as stream:
            if stream.peek(5).startswith((b"%PDF-", b"{\\rtf")):
                raise InputError("this is a PDF or RTF file; convert it to plain text.", path)
    return read_text(path, encoding)


def as_text(text: str | PathLike[str], encoding: str | None = None) -> str:
    """Take a string as the text itself, and read a path."""
    if isinstance(text, PathLike):
        return read_document(text, encoding)
    if not isinstance(text, str):
        raise InputError(f"found {type(text).__name__} in place of a text; give a string.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError("a text is not valid Unicode; check its encoding.") from error
    return text


def gather_documents(
    evidence: Evidence, *, encoding: str | None = None, skip: PathLike[str] | None = None
) -> list[Document]:
    """Collect documents from texts, a mapping of names to texts, and paths of files or folders.

    A string is always a text and never a path, so a user's words cannot open a file. The file
    `skip` is left out of folders: a text would support itself.
    """
    if isinstance(evidence, Mapping):
        return [Document(str(name), as_text(text, encoding)) for name, text in evidence.items()]
    if isinstance(evidence, str | PathLike) or not isinstance(evidence, Iterable):
        evidence = [evidence]
    documents = []
    seen = set()
    for number, item in enumerate(evidence, 1):
        if not isinstance(item, PathLike):
            documents.append(Document(f"evidence {number}", as_text(item)))
            continue
        for path in _files(Path(item), skip):
            if path.resolve() not in seen:
                seen.add(path.resolve())
                documents.append(Document(str(path), read_document(path, encoding)))
    return documents


def text_files(paths: Iterable[Path]) -> list[Path]:
    """List the files inside those of `paths` that are folders, as evidence would take them."""
    return [file for path in paths for file in _visible_files(path) if _is_text(file)]


def refuse_path_as_text(text: str) -> None:
    """Catch a file's name that was given as a plain string, and would be judged as a sentence."""
    if 0 < len(text) <= _LONGEST_PATH and not any(map(str.isspace, text)) and _exists(text):
        raise InputError(f"a string is taken as the text itself; to read it, give Path({text!r}).")


def _exists(name: str) -> bool:
    try:
        return Path(name).exists()
    except OSError:
        return False


def _visible_files(path: Path) -> list[Path]:
    return [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]


def _is_text(file: Path) -> bool:
    return file.suffix.lower() in _TEXT_SUFFIXES


def _files(path: Path, skip: PathLike[str] | None) -> Iterator[Path]:
    if not path.is_dir():
        if skip and path.resolve() == Path(skip).resolve():
            logger.warning("%s is the text that is checked, so it will support itself.", path)
        yield path
        return
    files = _visible_files(path)
    texts = list(filter(_is_text, files))
    if not texts:
        raise InputError(
            f"this folder has no {', '.join(_TEXT_SUFFIXES)} files; name a file.", path
        )
    if others := sorted(set(files) - set(texts)):
        logger.warning(
            "%s: files left out for not being named as text: %d, such as %s.",
            path,
            len(others),
            others[0].name,
        )
    for file in texts:
        if skip and file.resolve() == Path(skip).resolve():
            logger.info("%s is the text that is checked, so it is not evidence.", file)
        else:
            yield file
