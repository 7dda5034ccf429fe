"""Read word pairs as people have them."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike

from crossgloss.dictionary.columns import NUMBER, find_columns, find_word_column
from crossgloss.errors import InputError
from crossgloss.text.files import FilePath
from crossgloss.text.tables import read_table, warn_of_lines
from crossgloss.text.words import compose, fold

Pair = tuple[str, str]
Pairs = FilePath | Iterable[Pair] | Mapping[str, str]

_BETWEEN_TRANSLATIONS = re.compile(r"(?<=\S)\s*(?:[;|]|,(?!\d)|\s/\s)\s*(?=\S)")


def read_pairs(
    path: FilePath,
    *,
    reverse: bool = False,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> list[Pair]:
    """Read (source, target) pairs from a table or a workbook, in order and without repeats.

    The first two columns of text count, unless a header names others; `columns` maps `source` and
    `target` to unusual headings. A target cell may list several translations. `reverse` swaps the
    sides. Lines that hold no pair are reported by number.
    """
    table = read_table(path, encoding=encoding)
    (source, target), rows = find_columns(table, columns, path)
    pairs: dict[Pair, None] = {}
    incomplete, ambiguous = [], []
    for row in rows:
        cells = row.cells
        if table.separator == "\t" and pairs and len(cells) == 1 and len(cells[0].split()) == 2:
            cells = tuple(cells[0].split())
        if len(cells) <= max(source, target) or not cells[source] or not cells[target]:
            incomplete.append(row.line)
        elif table.separator == " " and not all(map(NUMBER.fullmatch, cells[2:])):
            ambiguous.append(row.line)
        else:
            for translation in _BETWEEN_TRANSLATIONS.split(cells[target]):
                pair = compose(cells[source]), compose(translation)
                pairs[pair[::-1] if reverse else pair] = None
    if not pairs:
        problem = "found no word pairs; write a word, a tab and its translation on each line."
        raise InputError(problem, path)
    warn_of_lines(path, incomplete, "a word or its translation is missing")
    warn_of_lines(path, ambiguous, "three or more words; put a tab between the two sides")
    return list(pairs)


def read_words(
    path: FilePath, *, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> list[str]:
    """Read a list of words: one a line, or a column of a table or a workbook.

    That is the first column, unless a header names the source as it would for `read_pairs`.
    """
    table = read_table(path, encoding=encoding)
    column, rows = find_word_column(table, (columns or {}).get("source"), path)
    words, empty, crowded = [], [], []
    for row in rows:
        cells = list(filter(None, row.cells if column is None else [row.cell(column)]))
        if table.separator == " " and not all(map(NUMBER.fullmatch, cells[1:])):
            cells = [" ".join(cells)]
        if not all(map(NUMBER.fullmatch, cells[1:])):
            crowded.append(row.line)
        if cells:
            words.append(compose(cells[0]))
        else:
            empty.append(row.line)
    if not words:
        raise InputError("found no words; write one on each line.", path)
    warn_of_lines(path, empty, "the word is missing")
    warn_of_lines(path, crowded, "write one word a line", what="all but the first cell of ")
    return list(dict.fromkeys(words))


def fold_pair(pair: Pair) -> Pair:
    """Give the form in which pairs are compared, without regard to case."""
    return fold(pair[0]), fold(pair[1])


def as_pairs(pairs: Pairs) -> list[Pair]:
    """Take pairs from a file, or as they are given."""
    if isinstance(pairs, str | PathLike):
        return read_pairs(pairs)
    found: dict[Pair, None] = {}
    for pair in pairs.items() if isinstance(pairs, Mapping) else pairs:
        try:
            source, target = map(compose, () if isinstance(pair, str) else pair)
        except (TypeError, ValueError) as error:
            raise InputError(f"found {pair!r:.60}; give pairs of a word and a word.") from error
        found[source, target] = None
    return list(found)
