"""Corpora of one token a line: CoNLL-U, and the verticals of Sketch Engine and CWB."""

import html
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath
from crossgloss.files.text_file import TextFile, open_text
from crossgloss.readers.corpora.base import CorpusFormat, Wanted, unreadable_kind

logger = logging.getLogger(__name__)

_COLUMNS_COMMENT = "# global.columns ="
_CONLLU_ROW = re.compile(r"1(-\d+)?(\t[^\t]+){9}\s*")
_STRUCTURE = re.compile(r"\s*<[/?!]?([\w:.-]+)(\s[^\t]*)?/?>\s*")
_ENDS_A_SENTENCE = {"s", "p", "doc", "text", "seg", "speech", "u", "head"}
_PART_OF_SPEECH = re.compile(r"(?<=.)-[a-z]$")
_NO_LEMMA = ("", "_", "<unknown>")
_MOST_TOKENS = 10_000


class TaggedWord(NamedTuple):
    """A token with what its file says of it. `head` is the index of the word that it depends on."""

    form: str
    lemma: str | None
    tags: Sequence[str]
    head: int | None = None
    relation: str = ""
    features: str = ""


def read_tagged(path: FilePath, encoding: str | None) -> Iterator[list[TaggedWord]]:
    """Read the sentences of a treebank in CoNLL-U, or of a vertical with lemmas."""
    with open_text(path, encoding) as file:
        if _is_conllu(file):
            yield from _conllu_sentences(file, lemmas=True)
        elif _is_vertical(file):
            yield from _vertical_sentences(file, lemmas=True)
        else:
            raise InputError("this is no treebank; give CoNLL-U, or a vertical with lemmas.", path)


def _as_text(sentences: Iterable[list[TaggedWord]]) -> Iterator[str]:
    return (" ".join(word.lemma or word.form for word in words) for words in sentences)


def _is_conllu(file: TextFile) -> bool:
    rows = (line for line in file.first_lines if line.strip() and line[0] != "#")
    return file.head.startswith(_COLUMNS_COMMENT) or bool(_CONLLU_ROW.fullmatch(next(rows, "")))


def _read_conllu(file: TextFile, wanted: Wanted) -> Iterator[str]:
    return _as_text(_conllu_sentences(file, wanted.lemmas))


def _conllu_sentences(file: TextFile, lemmas: bool) -> Iterator[list[TaggedWord]]:
    names = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL"]
    if file.head.startswith(_COLUMNS_COMMENT):
        names = file.first_lines[0].removeprefix(_COLUMNS_COMMENT).split()
    taken = "LEMMA" if lemmas else "FORM"
    if not {"FORM", taken} <= set(names):
        raise InputError(f"the columns are {' '.join(names)}, with no {taken}.", file.path, 1)
    numbered = enumerate(file.lines(), 1)
    for _, lines in groupby(numbered, lambda each: not each[1].strip()):
        words, covered = [], 0
        for number, line in lines:
            if not line.strip() or line[0] == "#":
                continue
            cells = line.split("\t")
            if len(cells) < len(names):
                problem = f"expected a token's columns between tabs, and found {line[:40]!r}."
                raise InputError(problem, file.path, number)
            row = dict(zip(names, cells, strict=False))
            # A range such as 3-4 is a word as it was written, and its parts have the lemmas.
            first, _, last = row.get("ID", "1").partition("-")
            if not first.isdecimal() or (last if lemmas else int(first) <= covered):
                continue
            covered = int(last) if last.isdecimal() else covered
            lemma = row["LEMMA"] if lemmas and row["LEMMA"] != "_" else None
            head = int(row["HEAD"]) - 1 if row.get("HEAD", "").isdecimal() else None
            upos, relation, features = (row.get(name, "") for name in ("UPOS", "DEPREL", "FEATS"))
            words.append(TaggedWord(row["FORM"], lemma, [upos], head, relation, features))
        if words:
            yield words


def _first_rows(file: TextFile) -> list[list[str]]:
    lines = (line for line in file.first_lines if line.strip() and not _STRUCTURE.fullmatch(line))
    return [line.split("\t") for line in lines]


def _is_vertical(file: TextFile) -> bool:
    rows = _first_rows(file)
    tokens = [row for row in rows if " " not in row[0].strip() and not re.match("<.*>", row[0])]
    if not rows or len(tokens) < 0.9 * len(rows):
        return False
    if any(line.strip() == "</s>" for line in file.first_lines) or file.root == "doc":
        return True
    # With no structure, only tags beside the words and full stops among them tell it from a list.
    is_tagged = all(row[1:] and " " not in row[1].strip() for row in tokens)
    is_text = sum(row[0] in (".", "。", "।") for row in rows) > max(1, len(rows) / 200)
    return is_tagged and is_text and (bool(file.root) or not unreadable_kind(file))


def _lemma_column(rows: Sequence[Sequence[str]], file: TextFile) -> int:
    """Find the column that most often begins as the form does, and is not a copy of it."""
    words = [[cell.lower() for cell in row] for row in rows if row[0].isalpha()]

    def likeness(column: int) -> float:
        pairs = [(row[0], row[column]) for row in words if row[column:]]
        alike = sum(other.startswith(form[:2]) for form, other in pairs)
        is_copy = all(form == other for form, other in pairs)
        return alike / len(words) * (0.6 if is_copy else 1)

    best = max(range(1, max(map(len, words), default=0)), key=likeness, default=0)
    if not best or likeness(best) < 0.4:
        raise InputError("no column here looks like lemmas; give a file that has them.", file.path)
    logger.info("%s: reading the lemmas in column %d.", file.path, best + 1)
    return best


def _read_vertical(file: TextFile, wanted: Wanted) -> Iterator[str]:
    return _as_text(_vertical_sentences(file, wanted.lemmas))


def _vertical_sentences(file: TextFile, lemmas: bool) -> Iterator[list[TaggedWord]]:
    rows = _first_rows(file)
    column = _lemma_column(rows, file) if lemmas else 0
    # Sketch Engine's "lempos" is a lemma with a letter for its part of speech, as in dog-n.
    is_lempos = column and all(_PART_OF_SPEECH.search(row[column]) for row in rows if row[column:])
    words: list[TaggedWord] = []
    for line in file.lines():
        structure = _STRUCTURE.fullmatch(line)
        if not structure and line.strip():
            cells = [html.unescape(cell.strip()) for cell in line.split("\t")]
            lemma = cells[column] if column and cells[column:] else ""
            tags = [cell for at, cell in enumerate(cells) if at and at != column]
            if is_lempos and lemma:
                lemma, tags = lemma[:-2], [*tags, lemma[-1]]
            words.append(TaggedWord(cells[0], None if lemma in _NO_LEMMA else lemma, tags))
        is_over = structure[1] in _ENDS_A_SENTENCE if structure else not line.strip()
        if words and (is_over or len(words) == _MOST_TOKENS):
            yield words
            words = []
    if words:
        yield words


CONLLU = CorpusFormat("CoNLL-U", _is_conllu, _read_conllu, has_lemmas=True)
VERTICAL = CorpusFormat("a vertical", _is_vertical, _read_vertical, has_lemmas=True)
