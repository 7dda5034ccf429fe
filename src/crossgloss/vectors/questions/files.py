"""Analogy questions, and the file format that word2vec gave them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, permutations
from os import PathLike

from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath, read_lines
from crossgloss.files.output import replacing_file
from crossgloss.files.tables import (
    Row,
    column_key,
    read_table,
    sample_lines,
    split_cells,
    warn_of_lines,
)
from crossgloss.files.workbooks import is_workbook

Question = tuple[str, str, str, str]
"""The first word is to the second as the third is to the fourth, which is asked for."""

Sections = Mapping[str, Sequence[Question]]

_WORDS = re.compile(r"[^ \t]+")
_COMMENT = re.compile(r"(^#+|\s#)(\s.*|$)")
_SECTION_HEADINGS = {"section", "category", "relation", "type"}
_HEADING = re.compile(r"(word|w)[a-d1-4]")


@dataclass(frozen=True)
class QuestionSet:
    """The word pairs of each section, and whether each two of them are asked in both orders."""

    pairs: Mapping[str, Sequence[tuple[str, str]]]
    ordered: bool

    @property
    def sections(self) -> Sections:
        """The questions: n(n - 1) / 2 from n pairs, or n(n - 1) if they are ordered."""
        meet = permutations if self.ordered else combinations
        return {
            name: [(*first, *second) for first, second in meet(pairs, 2)]
            for name, pairs in self.pairs.items()
        }

    def save(self, path: FilePath) -> None:
        """Write the questions in word2vec's format, which gensim reads too."""
        with replacing_file(path) as temporary, temporary.open("w", encoding="utf-8") as file:
            for name, questions in self.sections.items():
                file.write(f": {name}\n")
                file.writelines(" ".join(question) + "\n" for question in questions)


QuestionSource = FilePath | QuestionSet | Mapping[str, Iterable[Question]] | Iterable[Question]
"""What public functions take as questions."""


def is_morphological(section: str) -> bool:
    """Tell the two kinds of section apart as the published sets do, by the prefix `gram`."""
    return section.lower().startswith("gram")


def read_questions(source: QuestionSource, encoding: str | None = None) -> Sections:
    """Take questions from a file or from memory."""
    if isinstance(source, str | PathLike):
        return _read_file(source, encoding)
    if isinstance(source, QuestionSet):
        return source.sections
    named = source if isinstance(source, Mapping) else {"unnamed": source}
    return {name: list(map(_as_question, questions)) for name, questions in named.items()}


def _as_question(words: Sequence[str]) -> Question:
    if isinstance(words, str) or len(words) != 4:
        raise InputError(f"found the question {words!r:.60}; give each as four words in a tuple.")
    return words[0], words[1], words[2], words[3]


def _is_header(keys: Sequence[str]) -> bool:
    is_numbered = sum(bool(_HEADING.fullmatch(key)) for key in keys) >= 3
    return is_numbered or (len(keys) == 5 and not _SECTION_HEADINGS.isdisjoint(keys))


def _rows(path: FilePath, encoding: str | None) -> Iterator[Row]:
    """Split the lines. In word2vec's own layout only spaces separate, and commas do not."""
    if is_workbook(path):
        return read_table(path).rows
    lines = read_lines(path, encoding)
    head = sample_lines(lines)
    below = [line for line in head if line.strip() and not line.startswith(":")]
    has_sections = any(line.startswith(": ") for line in head)
    is_spaced = has_sections and all(len(_WORDS.findall(line)) == 4 for line in below)
    rows = split_cells(chain(head, lines), path, " " if is_spaced else None).rows
    return (Row(row.line, tuple(cell.strip(" ") for cell in row.cells)) for row in rows)


def _read_file(path: FilePath, encoding: str | None) -> Sections:
    """Read rows of four words, in sections that open with `: name` or that a column names."""
    sections: dict[str, list[Question]] = {}
    name, section_column = "unnamed", None
    malformed = []
    for row in _rows(path, encoding):
        cells = list(filter(None, row.cells))
        line = " ".join(cells)
        words = cells if len(cells) in (4, 5) else _WORDS.findall(_COMMENT.sub("", line))
        keys = list(map(column_key, words)) if not any(sections.values()) else []
        if line.startswith(":"):
            name = line[1:].strip()
            sections.setdefault(name, [])
        elif not _COMMENT.sub("", line) or (line[0] == "#" and len(words) != 4):
            continue
        elif _is_header(keys):
            section_column = next(
                (at for at, key in enumerate(keys) if key in _SECTION_HEADINGS), None
            )
        elif len(words) == 4 or (len(words) == 5 and words[4][0] == "#"):
            sections.setdefault(name, []).append(_as_question(words[:4]))
        elif len(words) == 5 and section_column is not None:
            sections.setdefault(words.pop(section_column), []).append(_as_question(words))
        else:
            malformed.append(row.line)
    if not any(sections.values()):
        raise InputError("found no question; write four words a line, between spaces.", path)
    warn_of_lines(path, malformed, "expected four words")
    return sections
