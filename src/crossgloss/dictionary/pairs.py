"""Read word pairs as people have them."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from os import PathLike

from crossgloss.errors import InputError, require_choice
from crossgloss.text.files import FilePath
from crossgloss.text.tables import Row, Table, column_key, read_table, warn_of_lines
from crossgloss.text.words import compose

logger = logging.getLogger(__name__)

Pair = tuple[str, str]
Pairs = FilePath | Iterable[Pair] | Mapping[str, str]

_SOURCE_HEADINGS = {"source", "src", "sourceword", "headword", "word", "term", "lemma"}
_TARGET_HEADINGS = {"target", "tgt", "trg", "targetword", "translation", "translations", "gloss"}
# Two different languages cannot be each other's translation, so they are a header.
_LANGUAGE_HEADINGS = [
    {"cs", "czech"},
    {"de", "german", "deutsch", "német"},
    {"en", "english", "angol", "angleško", "anglų"},
    {"es", "spanish"},
    {"fi", "finnish"},
    {"fr", "french"},
    {"hu", "hungarian", "magyar"},
    {"lt", "lithuanian", "lietuvių", "litván"},
    {"pl", "polish"},
    {"ru", "russian"},
    {"sl", "slovene", "slovenian", "slovensko", "szlovén"},
]
_ROWS_BEFORE_HEADER = 5
_BETWEEN_TRANSLATIONS = re.compile(r"(?<=\S)\s*(?:[;|]|,(?!\d)|\s/\s)\s*(?=\S)")
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?%?", re.IGNORECASE)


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
    (source, target), rows = find_columns(table, columns or {}, path)
    pairs: dict[Pair, None] = {}
    incomplete, ambiguous = [], []
    for row in rows:
        cells = row.cells
        if table.separator == "\t" and pairs and len(cells) == 1 and len(cells[0].split()) == 2:
            cells = tuple(cells[0].split())
        if len(cells) <= max(source, target) or not cells[source] or not cells[target]:
            incomplete.append(row.line)
        elif table.separator == " " and not all(map(_NUMBER.fullmatch, cells[2:])):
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
    column, rows = _find_word_column(table, (columns or {}).get("source"), path)
    words, empty = [], []
    for row in rows:
        cells = list(filter(None, row.cells if column is None else row.cells[column : column + 1]))
        if table.separator == " " and not all(map(_NUMBER.fullmatch, cells[1:])):
            cells = [" ".join(cells)]
        if cells:
            words.append(compose(cells[0]))
        else:
            empty.append(row.line)
    if not words:
        raise InputError("found no words; write one on each line.", path)
    warn_of_lines(path, empty, "the word is missing")
    return list(dict.fromkeys(words))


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


def find_columns(
    table: Table, named: Mapping[str, str], path: FilePath
) -> tuple[tuple[int, int], Iterator[Row]]:
    """Give the source and target columns, and the rows below the header if there is one."""
    wanted = {"source": _SOURCE_HEADINGS, "target": _TARGET_HEADINGS}
    for role, heading in named.items():
        require_choice("--column", role, wanted)
        wanted[role] = {column_key(heading)}
    rows = table.rows
    head = list(islice(rows, _ROWS_BEFORE_HEADER + 1))
    for index, row in enumerate(head):
        columns = _columns_of(row, wanted.values())
        if len(columns) < 2 and not named:
            columns = sorted(_columns_of(row, _LANGUAGE_HEADINGS))[:2]
        if len(columns) == 2:
            headings = " and ".join(repr(row.cells[column]) for column in columns)
            logger.info("%s: line %d is a header; reading %s.", path, row.line, headings)
            return (columns[0], columns[1]), chain(head[index + 1 :], rows)
        if len(row.cells) == 2 and all(row.cells):
            break
    if named:
        listed = " and ".join(named.get(role, role) for role in wanted)
        raise InputError(f"found no header row that names {listed}; check --column.", path)
    return _first_two_of_text(head, table.separator, path), chain(head, rows)


def _first_two_of_text(
    head: Sequence[Row], separator: str | None, path: FilePath
) -> tuple[int, int]:
    """Choose columns without a header, passing over those that hold only ids or scores."""
    cells = [(column, cell) for row in head for column, cell in enumerate(row.cells) if cell]
    filled = sorted({column for column, _ in cells}) or [0]
    text = sorted({column for column, cell in cells if not _NUMBER.fullmatch(cell)})
    # Between spaces, a number may as well be the first word of a phrase.
    source, target = text[:2] if text[1:] and separator != " " else (filled[0], filled[0] + 1)
    if len(filled) > 2:
        logger.info(
            "%s: reading columns %d and %d of %d.", path, source + 1, target + 1, len(filled)
        )
    return source, target


def _find_word_column(
    table: Table, named: str | None, path: FilePath
) -> tuple[int | None, Iterator[Row]]:
    """Give the column that a header names, if any, and the rows below that header."""
    head = list(islice(table.rows, _ROWS_BEFORE_HEADER + 1))
    for index, row in enumerate(head):
        cells = list(filter(None, row.cells))
        # Alone, in a phrase or beside a count, `word` is a word like any other.
        is_header = table.separator != " " and cells[1:] and not any(map(_NUMBER.fullmatch, cells))
        usual = _SOURCE_HEADINGS if is_header else set()
        if found := _columns_of(row, [{column_key(named)} if named else set(), usual]):
            logger.info("%s: line %d is a header; reading %r.", path, row.line, row.cells[found[0]])
            return found[0], chain(head[index + 1 :], table.rows)
        if len(cells) > 1 and table.separator != " ":
            break
    return None, chain(head, table.rows)


def _columns_of(row: Row, headings: Iterable[set[str]]) -> list[int]:
    """Give the first column under each set of headings, for the sets that the row has."""
    keys = [column_key(cell) for cell in row.cells]
    return [
        min(map(keys.index, found)) for names in headings if (found := names.intersection(keys))
    ]
