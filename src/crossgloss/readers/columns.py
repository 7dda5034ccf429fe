"""Find the columns of a table of words, by its header or else by what they hold."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from statistics import mode
from typing import NamedTuple

from crossgloss.core.errors import InputError
from crossgloss.files.columns import Headings
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import Row, RowStream
from crossgloss.readers.named_languages import (
    Wanted,
    holds_words,
    languages_in_header,
    languages_in_name,
    require_languages,
)

logger = logging.getLogger(__name__)

NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?%?", re.IGNORECASE)

_HEADINGS = {
    "source": ("source", "src", "source word", "headword", "word", "term", "lemma"),
    "target": ("target", "tgt", "trg", "target word", "translation", "translations", "gloss"),
}
_ROWS_BEFORE_HEADER = 5
_SAMPLE_ROWS = 200

Columns = Mapping[str, str] | tuple[int, int] | None
"""The headings of `source` and `target`, or their numbers from 1, or None to find them."""


class Sides(NamedTuple):
    """The `indices` of the source and the target, and the `rows` below any header.

    `by_language` says that the table named its languages, and so settled the direction.
    """

    indices: tuple[int, int]
    rows: Iterator[Row]
    by_language: bool = False


def find_columns(
    table: RowStream, columns: Columns, path: FilePath, languages: Wanted = (None, None)
) -> Sides:
    """Choose by `columns`, or by the `languages` that a header or the file's name gives."""
    head = list(islice(table.rows, _SAMPLE_ROWS))
    named = columns if isinstance(columns, Mapping) else {}
    index, headed, names = _find_header(head, named, languages)
    if named and not headed:
        listed = " and ".join(named.get(role, role) for role in _HEADINGS)
        raise InputError(f"found no header row that names {listed}; check `columns`.", path)
    header, rows = head[index] if headed else None, head[index + 1 :] if headed else head
    indices = headed or _columns_of_text(rows, table.separator)
    if any(languages) and not (names or columns):
        texts = [[row.cell(at) for row in rows] for at in indices]
        names = languages_in_name(path, texts, languages) or languages_in_name(
            path, texts[:2], languages
        )
    by_language = bool(names and any(languages) and not columns)
    if by_language:
        found = require_languages(languages, names, path, header.line if header else None)
        indices = [indices[at] for at in found]
    elif columns and not isinstance(columns, Mapping):
        indices = [number - 1 for number in columns]
    source, target = indices[:2]
    if header:
        headings = f"{header.cell(source)!r} and {header.cell(target)!r}"
        logger.info("%s: line %d is a header; reading %s.", path, header.line, headings)
    elif not columns and (source > target or any(sum(map(bool, row.cells)) > 2 for row in rows)):
        logger.info("%s: reading only columns %d and %d.", path, source + 1, target + 1)
    return Sides((source, target), chain(rows, table.rows), by_language)


def _find_header(
    head: Sequence[Row], named: Mapping[str, str], languages: Wanted
) -> tuple[int, list[int], list[str]]:
    """Return the header's index, the columns that it names, and any languages of those."""
    headings = Headings(_HEADINGS, named)
    width = mode([sum(map(bool, row.cells)) for row in head] or [0])
    is_first = True
    for index, row in enumerate(head[: _ROWS_BEFORE_HEADER + 1]):
        filled = sum(map(bool, row.cells))
        if len(found := headings.indices(row.cells)) == 2:
            return index, list(found.values()), []
        if (
            is_first
            and not named
            and (names := languages_in_header(row, head[index + 1 :], languages))
        ):
            return index, list(names), list(names.values())
        if len(row.cells) == filled == 2 and width <= 2:
            break
        is_first = is_first and filled < width
    return 0, [], []


def _columns_of_text(head: Sequence[Row], separator: str | None) -> list[int]:
    """List two or more columns, passing over those that hold only ids, scores or labels."""
    cells: dict[int, list[str]] = defaultdict(list)
    for row in (row.cells for row in head if sum(map(bool, row.cells)) > 1):
        for column, cell in enumerate(row):
            cells[column] += [cell] * bool(cell)
    filled = sorted(column for column in cells if cells[column]) or [0]
    for is_text in (holds_words, lambda column: not all(map(NUMBER.fullmatch, column))):
        # The first cell may be a heading that we do not know.
        text = [at for at in filled if is_text(cells[at][1:] or cells[at])]
        # Between spaces, a number may as well be the first word of a phrase.
        if text[1:] and separator != " ":
            return text
    return [filled[0], filled[0] + 1]


def find_word_column(
    table: RowStream, named: str | None, path: FilePath, language: str | None = None
) -> tuple[int | None, Iterator[Row]]:
    """Return the column that a header names, also by its `language`, and the rows below it."""
    head = list(islice(table.rows, _SAMPLE_ROWS))
    for index, row in enumerate(head[: _ROWS_BEFORE_HEADER + 1]):
        cells = list(filter(None, row.cells))
        # Alone, in a phrase or beside a count, `word` is a word like any other.
        is_header = table.separator != " " and cells[1:] and not any(map(NUMBER.fullmatch, cells))
        usual = _HEADINGS["source"] if is_header else ()
        wanted = Headings({"source": [*filter(None, [named]), *usual]})
        found = list(wanted.indices(row.cells).values())
        if is_header and language and not found:
            names = languages_in_header(row, head[index + 1 :], [language])
            indices = (
                require_languages([language], [*names.values()], path, row.line) if names else []
            )
            found = [[*names][at] for at in indices]
        if found:
            logger.info("%s: line %d is a header; reading %r.", path, row.line, row.cells[found[0]])
            return found[0], chain(head[index + 1 :], table.rows)
        if len(cells) > 1 and table.separator != " ":
            break
    return None, chain(head, table.rows)
