"""`read_corpus`: the running text of any corpus, with none of its markup."""

import logging
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from crossgloss.core.errors import InputError, require_choice
from crossgloss.files.formats import format_of, inner_suffix
from crossgloss.files.manifest import MANIFEST
from crossgloss.files.opening import (
    BLOCK_BYTES,
    FilePath,
    require_encoding,
    require_file,
    source_name,
    split_lines,
    visible_files,
)
from crossgloss.files.tables import read_table
from crossgloss.files.text_file import TextFile, open_text
from crossgloss.readers.corpora import datasets, translations
from crossgloss.readers.corpora.base import PLAIN_TEXT, Wanted, require_plain
from crossgloss.readers.corpora.parallel import packed_units
from crossgloss.readers.corpora.registry import CORPUS_FORMATS

if TYPE_CHECKING:
    from crossgloss.readers.documents.document import Document

logger = logging.getLogger(__name__)

CorpusSource = FilePath | IO[Any]
"""A file, a folder, `-` for standard input, or a file that is open."""

# Text, tables and JSON have readers of their own, which stream.
_DOCUMENT_SUFFIXES = {
    *(".pdf", ".docx", ".doc", ".pptx", ".odt", ".epub", ".eml", ".srt", ".vtt"),
    *(".html", ".htm", ".xhtml", ".md"),
}
_BESIDE_A_CORPUS = {"readme", "license", "licence", "copying", "thumbs", "desktop"}


def read_corpus(
    path: CorpusSource,
    *,
    encoding: str | None = None,
    lemmas: bool = False,
    language: str | None = None,
    field: str | None = None,
    corpus_format: str | None = None,
) -> Iterator[str]:
    """Read a corpus of any format as a stream of raw text.

    Args:
        path: A file, a folder of files, or an open file. Format and compression are told from
            the content.
        encoding: Of text that is not UTF-8.
        lemmas: Take lemmas in place of forms, from CoNLL-U, a vertical or TEI.
        language: The side to take from TMX, a gettext catalogue or one of OPUS's zips.
        field: Holds the text in JSON, Parquet or a table, if its name is not a usual one.
        corpus_format: Read this format, whatever the file looks like.

    Returns:
        Paragraphs or sentences, each a line that is not blank.

    Example:
        ```python
        for paragraph in crossgloss.read_corpus("huwiki-latest-pages-articles.xml.bz2"):
            print(paragraph)
        ```
    """
    wanted = Wanted(lemmas, language, field)
    for file in corpus_files(path):
        blocks = corpus_blocks(file, wanted, encoding, corpus_format)
        yield from filter(str.strip, split_lines(blocks, source_name(file)))


def corpus_files(source: CorpusSource) -> list[CorpusSource]:
    """List a folder's files at any depth, in the order of their names; or give the one file."""
    if not isinstance(source, str | PathLike):
        return [source]
    folder = Path(source)
    if source == "-" or not folder.is_dir():
        require_file(source)
        return [source]
    ours = {manifest.parent for manifest in folder.rglob(MANIFEST)}
    files: list[CorpusSource] = []
    for path in filter(Path.is_file, visible_files(folder)):
        if path.stem.lower() in _BESIDE_A_CORPUS or ours.intersection(path.parents):
            logger.info("%s: passed over, as no part of the corpus.", path)
        else:
            files.append(path)
    if not files:
        raise InputError("this folder holds no text; give a file or another folder.", source)
    return files


def corpus_blocks(
    source: CorpusSource, wanted: Wanted, encoding: str | None, corpus_format: str | None = None
) -> Iterator[str]:
    """Read one file's text in blocks that may end anywhere, with a line end after a paragraph."""
    require_encoding(encoding)
    if corpus_format:
        require_choice("corpus_format", corpus_format, CORPUS_FORMATS)
    is_guessed = isinstance(source, str | PathLike) and not corpus_format
    if is_guessed and (paragraphs := _read_binary(source_name(source), wanted, encoding)):
        yield from in_blocks(paragraphs)
        return
    with open_text(source, encoding) as file:
        yield from _read_text(file, wanted, corpus_format)


def in_blocks(paragraphs: Iterable[str]) -> Iterator[str]:
    """Join paragraphs into blocks of lines."""
    lines, length = [], 0
    for paragraph in paragraphs:
        lines.append(paragraph)
        length += len(paragraph) + 1
        if length >= BLOCK_BYTES // 4:
            yield "\n".join([*lines, ""])
            lines, length = [], 0
    yield "\n".join([*lines, ""])


def _read_text(file: TextFile, wanted: Wanted, named: str | None) -> Iterator[str]:
    known = (each for each in CORPUS_FORMATS.values() if each.recognises(file))
    chosen = CORPUS_FORMATS[named] if named else next(known, None)
    if chosen is None and file.root == "html":
        from crossgloss.readers.documents.reading import parse_document

        _refuse_lemmas(wanted, "a web page", file.path)
        page = parse_document("".join(file.blocks()).encode(), f"{file.path}.html")
        return in_blocks(_prose(page))
    if chosen is None:
        require_plain(file)
        chosen = datasets.TABLE if wanted.field and datasets.is_named_as_table(file) else PLAIN_TEXT
    if not chosen.has_lemmas:
        _refuse_lemmas(wanted, chosen.title, file.path)
    # A line of plain text may be longer than memory, as text8's one line nearly is.
    return file.blocks() if chosen is PLAIN_TEXT else in_blocks(chosen.read(file, wanted))


def _read_binary(path: FilePath, wanted: Wanted, encoding: str | None) -> Iterator[str] | None:
    """Read the formats that are no stream of text, or give None."""
    if not Path(path).is_file():
        return None
    found = format_of(path)
    if (units := packed_units(path, encoding)) is not None:
        _refuse_lemmas(wanted, "parallel text", path)
        return translations.as_corpus(units, wanted, path)
    if found == ".parquet":
        _refuse_lemmas(wanted, "Parquet", path)
        return datasets.read_parquet(path, wanted)
    if found == ".xlsx":
        _refuse_lemmas(wanted, "a workbook", path)
        return datasets.read_rows(read_table(path).rows, wanted, path)
    if found in _DOCUMENT_SUFFIXES or inner_suffix(Path(path)) in _DOCUMENT_SUFFIXES:
        from crossgloss.readers.documents.reading import read_document

        _refuse_lemmas(wanted, "a document", path)
        return _prose(read_document(path, encoding=encoding))
    return None


def _prose(document: "Document") -> Iterator[str]:
    for part in document.unread:
        logger.warning("Not read: %s.", part)
    for block, sentences in document.by_block():
        if block.kind == "row":
            yield " ".join(value for _, value in block.fields)
        elif block.kind != "code":
            yield " ".join(sentence.wording.removeprefix(sentence.label) for sentence in sentences)


def _refuse_lemmas(wanted: Wanted, title: str, path: FilePath) -> None:
    if wanted.lemmas:
        problem = f"this is {title}, which has no lemmas"
        raise InputError(f"{problem}; give CoNLL-U or a vertical, or leave out `lemmas`.", path)
