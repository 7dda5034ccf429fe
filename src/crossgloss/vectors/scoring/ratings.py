"""Read people's ratings of word pairs."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from crossgloss.core.errors import InputError
from crossgloss.files.columns import Headings
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import Row, parse_number, read_table, warn_of_lines

logger = logging.getLogger(__name__)

_HEADINGS = {
    "word1": ("word1", "word a"),
    "word2": ("word2", "word b"),
    "rating": ("mean", "human mean", "simlex999", "rating", "score", "similarity", "sim"),
}
_ROWS_BEFORE_HEADER = 5


def read_ratings(
    path: FilePath, columns: Mapping[str, str] | None, encoding: str | None
) -> list[tuple[str, str, float]]:
    """Read two words and a number from each row, passing over ids and other columns."""
    rows = [row for row in read_table(path, encoding=encoding).rows if row.cells[0][:1] != "#"]
    places, header = _find_columns(rows, columns or {}, path)
    rated, unrated = [], []
    for row in rows:
        first, second, cell = map(row.cell, places)
        if row is not header and first and second and (rating := parse_number(cell)) is not None:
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
    headings = Headings(_HEADINGS, named)
    numeric = _columns_of(rows, _is_number)
    text = _columns_of(rows, lambda cell: bool(cell) and not _is_number(cell))
    places = dict(zip(_HEADINGS, text[:2] if text[1:] else (0, 1), strict=False))
    header, found = None, {}
    for row in rows[: _ROWS_BEFORE_HEADER + 1]:
        # `mean` and `score` are words too.
        rated = headings.places(cell * (at in numeric) for at, cell in enumerate(row.cells))
        found = {role: at for role, at in headings.places(row.cells).items() if role != "rating"}
        if found := found | {role: at for role, at in rated.items() if role == "rating"}:
            header = row
            break
    for role in named.keys() - found.keys():
        problem = f"found no column of {'numbers' if role == 'rating' else 'words'}"
        raise InputError(f"{problem} named {named[role]}; check `columns`.", path)
    places |= found
    after = max(places["word1"], places["word2"]) + 1
    places.setdefault("rating", min((at for at in numeric if at >= after), default=after))
    return [places[role] for role in _HEADINGS], header


def _is_number(cell: str) -> bool:
    return parse_number(cell) is not None


def _columns_of(rows: Sequence[Row], fits: Callable[[str], bool]) -> list[int]:
    """Return the columns in which at least half of the rows have such a cell."""
    counts = Counter(at for row in rows for at, cell in enumerate(row.cells) if fits(cell))
    return sorted(at for at, count in counts.items() if 2 * count >= len(rows))
