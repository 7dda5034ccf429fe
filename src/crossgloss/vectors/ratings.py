"""Read people's ratings of word pairs."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile

from crossgloss.errors import InputError, require_choice
from crossgloss.text.files import FilePath
from crossgloss.text.tables import Row, column_key, parse_number, read_table, warn_of_lines

logger = logging.getLogger(__name__)

_HEADINGS = {
    "word1": {"word1", "worda"},
    "word2": {"word2", "wordb"},
    "rating": {"rating", "score", "similarity", "sim", "mean", "humanmean", "simlex999"},
}


def read_ratings(
    path: FilePath, columns: Mapping[str, str] | None, encoding: str | None
) -> list[tuple[str, str, float]]:
    """Read two words and a number from each row, passing over ids and other columns."""
    rows = [row for row in read_table(path, encoding=encoding).rows if row.cells[0][:1] != "#"]
    places, header = _find_columns(rows, columns or {}, path)
    rated, unrated = [], []
    for row in rows:
        first, second, cell = map(row.cell, places)
        if first and second and (rating := parse_number(cell)) is not None:
            rated.append((first, second, rating))
        elif row is (header or rows[0]):
            logger.info("%s: line %d is taken as the header.", path, row.line)
        else:
            unrated.append(row.line)
    if not rated:
        raise InputError("found no pair; write two words and then a number on each line.", path)
    if any(len(row.cells) > len(places) for row in rows):
        message = "%s: reading the words in columns %d and %d, and the rating in column %d."
        logger.info(message, path, *(at + 1 for at in places))
    warn_of_lines(path, unrated, "expected two words and a rating")
    return rated


def _find_columns(
    rows: Sequence[Row], named: Mapping[str, str], path: FilePath
) -> tuple[list[int], Row | None]:
    """Go by headings where there are any, and otherwise by what the columns hold."""
    for role in named:
        require_choice("--column", role, _HEADINGS)
    numeric = _columns_of(rows, _is_number)
    text = _columns_of(rows, lambda cell: bool(cell) and not _is_number(cell))
    top = list(takewhile(lambda row: not any(map(_is_number, row.cells)), rows))
    places = dict(zip(_HEADINGS, text[:2] if text[1:] else (0, 1), strict=False))
    header = None
    for role, usual in _HEADINGS.items():
        names = {column_key(named[role])} if role in named else usual
        found = (
            (row, at)
            for row in top
            for at, cell in enumerate(row.cells)
            # `mean` and `score` are words too.
            if column_key(cell) in names and (role != "rating" or at in numeric)
        )
        if match := next(found, None):
            header, places[role] = match
        elif role in named:
            problem = f"found no column of {'numbers' if role == 'rating' else 'words'}"
            raise InputError(f"{problem} named {named[role]}; check --column.", path)
    after = max(places["word1"], places["word2"]) + 1
    places.setdefault("rating", min((at for at in numeric if at >= after), default=after))
    return [places[role] for role in _HEADINGS], header


def _is_number(cell: str) -> bool:
    return parse_number(cell) is not None


def _columns_of(rows: Sequence[Row], fits: Callable[[str], bool]) -> list[int]:
    """Give the columns in which at least half of the rows have such a cell."""
    counts = Counter(at for row in rows for at, cell in enumerate(row.cells) if fits(cell))
    return sorted(at for at, count in counts.items() if 2 * count >= len(rows))
