"""Find the columns of a table of words, by its header or else by what they hold."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from crossgloss.errors import InputError
from crossgloss.files.columns import Headings
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import Row, RowStream

logger = logging.getLogger(__name__)

NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?%?", re.IGNORECASE)

_HEADINGS = {
    "source": ("source", "src", "source word", "headword", "word", "term", "lemma"),
    "target": ("target", "tgt", "trg", "target word", "translation", "translations", "gloss"),
}
# Two different languages cannot be each other's translation, so they are a header.
LANGUAGE_HEADINGS = [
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
_LANGUAGES = Headings({min(names): sorted(names) for names in LANGUAGE_HEADINGS})
_ROWS_BEFORE_HEADER = 5

Columns = Mapping[str, str] | tuple[int, int] | None
"""The headings of `source` and `target`, or their numbers from 1, or None to find them."""


def find_columns(
    table: RowStream, columns: Columns, path: FilePath
) -> tuple[tuple[int, int], Iterator[Row]]:
    """Return the source and target columns, and the rows below the header if there is one."""
    named, numbered = (columns, None) if isinstance(columns, Mapping) else ({}, columns)
    given = (numbered[0] - 1, numbered[1] - 1) if numbered else None
    wanted = Headings(_HEADINGS, named)
    rows = table.rows
    head = list(islice(rows, _ROWS_BEFORE_HEADER + 1))
    for index, row in enumerate(head):
        found = list(wanted.places(row.cells).values())
        if len(found) < 2 and not named:
            found = sorted(_LANGUAGES.places(row.cells).values())[:2]
        if len(found) == 2:
            chosen = given or (found[0], found[1])
            headings = " and ".join(repr(row.cell(at)) for at in chosen)
            logger.info("%s: line %d is a header; reading %s.", path, row.line, headings)
            return chosen, chain(head[index + 1 :], rows)
        if len(row.cells) == 2 and all(row.cells):
            break
    if named:
        listed = " and ".join(named.get(role, role) for role in _HEADINGS)
        raise InputError(f"found no header row that names {listed}; check `columns`.", path)
    return given or _first_two_of_text(head, table.separator, path), chain(head, rows)


def _first_two_of_text(
    head: Sequence[Row], separator: str | None, path: FilePath
) -> tuple[int, int]:
    """Choose columns without a header, passing over those that hold only ids or scores."""
    rows = [row.cells for row in head if sum(map(bool, row.cells)) > 1]
    cells = [(column, cell) for row in rows for column, cell in enumerate(row) if cell]
    filled = sorted({column for column, _ in cells}) or [0]
    text = sorted({column for column, cell in cells if not NUMBER.fullmatch(cell)})
    # Between spaces, a number may as well be the first word of a phrase.
    source, target = text[:2] if text[1:] and separator != " " else (filled[0], filled[0] + 1)
    if len(filled) > 2:
        logger.info("%s: reading only columns %d and %d.", path, source + 1, target + 1)
    return source, target


def find_word_column(
    table: RowStream, named: str | None, path: FilePath
) -> tuple[int | None, Iterator[Row]]:
    """Return the column that a header names, if any, and the rows below that header."""
    head = list(islice(table.rows, _ROWS_BEFORE_HEADER + 1))
    for index, row in enumerate(head):
        cells = list(filter(None, row.cells))
        # Alone, in a phrase or beside a count, `word` is a word like any other.
        is_header = table.separator != " " and cells[1:] and not any(map(NUMBER.fullmatch, cells))
        usual = _HEADINGS["source"] if is_header else ()
        wanted = Headings({"source": [*filter(None, [named]), *usual]})
        if found := list(wanted.places(row.cells).values()):
            logger.info("%s: line %d is a header; reading %r.", path, row.line, row.cells[found[0]])
            return found[0], chain(head[index + 1 :], table.rows)
        if len(cells) > 1 and table.separator != " ":
            break
    return None, chain(head, table.rows)
