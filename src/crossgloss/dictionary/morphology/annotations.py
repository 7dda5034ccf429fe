"""What the user's treebanks and lemma table say of a language's words."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from crossgloss.core.errors import InputError
from crossgloss.dictionary.entry import PartOfSpeech
from crossgloss.dictionary.formats.glosses import part_of_speech
from crossgloss.files.columns import Headings
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import Row, read_table, warn_of_lines
from crossgloss.readers.corpora.tokens import TaggedWord, read_tagged
from crossgloss.text.language_id import STREAM_SAMPLE, Identification
from crossgloss.text.words import compose, fold

logger = logging.getLogger(__name__)

_HEADINGS = Headings(
    {
        "form": ("form", "word form", "word", "token"),
        "lemma": ("lemma", "headword", "base form"),
        "pos": ("pos", "part of speech", "upos", "word class", "tag"),
    }
)
_ROWS_BEFORE_HEADER = 5


class Word(NamedTuple):
    """A token of a treebank. `head` is the index of the word that it depends on."""

    form: str
    lemma: str
    pos: PartOfSpeech | None
    head: int | None = None
    relation: str = ""


@dataclass(frozen=True)
class Annotations:
    """The `sentences` of the treebanks, and the rows of the lemma `table` by their folded form."""

    sentences: Sequence[Sequence[Word]] = ()
    table: dict[str, list[Word]] = field(default_factory=dict)

    def classes(self) -> dict[str, Counter[PartOfSpeech]]:
        """Count the parts of speech of each folded lemma in the treebanks."""
        counts: dict[str, Counter[PartOfSpeech]] = defaultdict(Counter)
        for word in (word for words in self.sentences for word in words):
            if word.pos and word.lemma:
                counts[fold(word.lemma)][word.pos] += 1
        return dict(counts)


def read_annotations(
    treebanks: Iterable[FilePath], table: FilePath | None, language: str, encoding: str | None
) -> Annotations:
    """Read one language's files, and refuse a treebank of another language."""
    sentences: list[list[Word]] = []
    for path in treebanks:
        tagged = list(read_tagged(path, encoding))
        if not any(word.lemma for words in tagged for word in words):
            raise InputError("this treebank has no lemmas; give one that has them.", path)
        head = [" ".join(word.form for word in words) for words in tagged[:STREAM_SAMPLE]]
        Identification(head).require(language, "this treebank", path)
        sentences += ([_word(word) for word in words] for words in tagged)
    return Annotations(sentences, _read_lemma_table(table, encoding) if table else {})


def _word(word: TaggedWord) -> Word:
    # Treebanks mark the parts of a lemma, as in `el+megy` and `kirja#kauppa`.
    marks = {ord(mark): None for mark in "+#_" if mark not in word.form}
    lemma = compose(word.lemma or "").translate(marks)
    pos = next(filter(None, map(part_of_speech, word.tags)), None)
    # Some treebanks make a lemma of each converb, which no dictionary does.
    if "VerbForm=Conv" in word.features and pos != "verb":
        lemma = ""
    return Word(compose(word.form), lemma, pos, word.head, word.relation)


def _read_lemma_table(path: FilePath, encoding: str | None) -> dict[str, list[Word]]:
    columns, rows = _find_columns(list(read_table(path, encoding=encoding).rows), path)
    table, incomplete, unknown = defaultdict(list), [], []
    for row in rows:
        form, lemma, tag = (compose(row.cell(at)) for at in columns)
        if not (form and lemma):
            incomplete.append(row.line)
            continue
        if (pos := part_of_speech(tag)) is None and tag:
            unknown.append(row.line)
        table[fold(form)].append(Word(form, lemma, pos))
    if not table:
        raise InputError("found no lemmas; write a form and its lemma on each line.", path)
    warn_of_lines(path, incomplete, "a form or its lemma is missing")
    warn_of_lines(path, unknown, "write noun, verb or the like", what="the part of speech of ")
    return dict(table)


def _find_columns(rows: list[Row], path: FilePath) -> tuple[tuple[int, int, int], list[Row]]:
    for at, row in enumerate(islice(rows, _ROWS_BEFORE_HEADER + 1)):
        if {"form", "lemma"} <= (found := _HEADINGS.indices(row.cells)).keys():
            return (found["form"], found["lemma"], found.get("pos", len(row.cells))), rows[at + 1 :]
    if rows and len(_HEADINGS.indices(rows[0].cells)) > 1:
        problem = "the header lacks a column named form or lemma"
        raise InputError(f"{problem}; give both.", path, rows[0].line)
    first, second = ({row.cell(at) for row in rows} for at in (0, 1))
    # Forms outnumber their lemmas.
    if len(first) < len(second):
        logger.info("%s: reading the lemmas in column 1 and their forms in column 2.", path)
        return (1, 0, 2), rows
    return (0, 1, 2), rows
