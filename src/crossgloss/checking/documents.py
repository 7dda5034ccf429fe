"""Find the documents that a text is checked against, and keep the text itself out of them."""

import json
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from crossgloss.core.errors import InputError
from crossgloss.files.formats import inner_suffix
from crossgloss.files.opening import visible_files
from crossgloss.readers.documents import reading
from crossgloss.readers.documents.cache import read_remembering
from crossgloss.readers.documents.document import Document
from crossgloss.readers.documents.structure import Unread

logger = logging.getLogger(__name__)

Text: TypeAlias = str | PathLike[str] | Document
Evidence: TypeAlias = Text | Mapping[str, Any] | Iterable[Text | Mapping[str, Any]]

_ONE_TEXT = (str, PathLike, Document)
_LONGEST_PATH = 255

# Sought in the text that is read, so that a result is known under any name, or pasted or printed.
_SIGNATURES = (
    # The pages of `check` and of `explain`.
    r"A model makes mistakes: click a claim",
    r"Nothing was checked, since the text makes no claim",
    r"A deeper colour marks a word with a higher score",
    # What `check` and `explain` print.
    r"contradicted, [\d,]+ not found, in the opinion of",
    r"\n\s\sHypothesis\s\s(?s:.){1,5000}?\n\s\sKey words\s\s",
    # What a gate and `claims compare` print or draw.
    r"The gate fails on [\d,]+ finding",
    r"Compared on [\d,]+ texts? that both runs have",
    # The JSON of `check` and of `explain`.
    r'"counts":\s*\{[^{}]{0,200}"not_found":',
    r'"model_calls":\s*\d',
)
_OWN_RESULT = [re.compile(signature.replace(" ", r"\s+")) for signature in _SIGNATURES]


def as_document(text: Text, name: str, encoding: str | None = None) -> Document:
    """Take a string as the text itself, under `name`, and read a path."""
    if isinstance(text, Document):
        return text
    if isinstance(text, PathLike):
        return read_remembering(Path(text), encoding)
    if not isinstance(text, str):
        raise InputError(f"found {type(text).__name__} in place of a text; give a string.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError("a text is not valid Unicode; check its encoding.") from error
    return Document(name, text)


def collect_documents(evidence: Evidence, *, encoding: str | None = None) -> list[Document]:
    """Collect documents from texts, a mapping of names to texts, and paths of files or folders.

    A mapping that holds anything but texts is a record. A string is always a text and never a
    path, so a user's words cannot open a file.
    """
    if isinstance(evidence, Mapping) and all(isinstance(v, _ONE_TEXT) for v in evidence.values()):
        named = ((str(name), as_document(text, "", encoding)) for name, text in evidence.items())
        return [document.named(name) for name, document in named]
    is_one = isinstance(evidence, (*_ONE_TEXT, Mapping)) or not isinstance(evidence, Iterable)
    items: Any = [evidence] if is_one else evidence
    documents = []
    seen: set[Path] = set()
    for number, item in enumerate(items, 1):
        if isinstance(item, Mapping):
            item = json.dumps(item, ensure_ascii=False, indent=2, default=str)
        if not isinstance(item, PathLike):
            documents.append(as_document(item, f"evidence {number}"))
        elif Path(item).is_dir():
            documents += _read_folder(Path(item), seen, encoding)
        elif Path(item).resolve() not in seen:
            seen.add(Path(item).resolve())
            documents.append(read_remembering(Path(item), encoding))
    return documents


def evidence_files(paths: Sequence[Path], output: Path) -> list[Path]:
    """List the evidence that `output` may not replace. An earlier result there is none."""
    files = [*paths, *(file for path in paths for file in _readable(visible_files(path)))]
    with suppress(InputError):
        if output.is_file() and is_own_result(reading.read_document(output).text):
            return [file for file in files if file.resolve() != output.resolve()]
    return files


def refuse_path_as_text(text: str) -> None:
    """Catch a file's name that was given as a plain string, and would be judged as a sentence."""
    if 0 < len(text) <= _LONGEST_PATH and not any(map(str.isspace, text)) and _exists(text):
        raise InputError(f"a string is taken as the text itself; to read it, give Path({text!r}).")


def _exists(name: str) -> bool:
    try:
        return Path(name).exists()
    except OSError:
        return False


def _read_folder(folder: Path, seen: set[Path], encoding: str | None) -> list[Document]:
    """Read the files that are not yet `seen`. One that cannot be read is empty, and says why."""
    files = visible_files(folder)
    readable = set(_readable(files))
    if not readable:
        problem = f"this folder has no {', '.join(reading.READERS)} files"
        raise InputError(f"{problem}; name a file.", folder)
    documents, errors = [], []
    for path in files:
        if path.resolve() in seen:
            continue
        reason = f"no format is known by its suffix ({path.suffix or 'none'})"
        if path in readable:
            seen.add(path.resolve())
            try:
                documents.append(read_remembering(path, encoding))
                continue
            except InputError as error:
                errors.append(error)
                reason = str(InputError(error.problem.rstrip("."), line=error.line))
        documents.append(Document(str(path), "", (), (Unread(str(path), reason),)))
    if len(errors) == len(readable):
        raise errors[0]
    return documents


def is_own_result(text: str) -> bool:
    """Tell the text of something that `check` or `explain` wrote, which repeats the claims."""
    return any(signature.search(text) for signature in _OWN_RESULT)


def independent_of(
    text: Document | None, documents: Sequence[Document], *, is_file: bool = False
) -> list[Document]:
    """Leave out our own results and the files that are the `text`, and say so.

    If the text `is_file`, its `source` is the path.
    """
    words = text.text.split() if text else []
    is_alone = sum(bool(document.text) for document in documents) == 1
    kept, reasons = [], []
    for document in documents:
        is_copy = bool(words) and document.text.split(maxsplit=len(words)) == words
        if text and is_copy and _is_the_text(document, text, is_file, is_alone=is_alone):
            reasons.append(f"{document.source} is the text that is checked")
        elif is_own_result(document.text):
            reasons.append(f"{document.source} is a result of crossgloss")
        else:
            kept.append(document)
    if reasons and not any(document.text for document in kept):
        raise InputError(f"{reasons[0]}, and there is no other evidence; give the text's sources.")
    for reason in reasons:
        logger.warning("%s, so it is not evidence.", reason)
    return kept


def _is_the_text(document: Document, text: Document, is_file: bool, *, is_alone: bool) -> bool:
    """Tell a copy of the text. One that is a string, or the only source, was chosen on purpose."""
    was_file = document.blocks is not None
    return (was_file and not is_alone) or (is_file and _are_one_file(document.source, text.source))


def _are_one_file(first: str, second: str) -> bool:
    try:
        return Path(first).samefile(second)
    except (OSError, ValueError):
        return False


def _readable(files: list[Path]) -> list[Path]:
    suffixes = set(reading.READERS.discover())
    return [file for file in files if inner_suffix(file) in suffixes and file.is_file()]
