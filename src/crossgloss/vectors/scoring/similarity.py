"""Compare cosines with people's ratings of word pairs."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.files.columns import Headings
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import Row, parse_number, read_table, warn_of_lines
from crossgloss.vectors.options import SimilarityOptions
from crossgloss.vectors.vectors import VectorSource, as_vectors, unit_length

logger = logging.getLogger(__name__)

_HEADINGS = {
    "word1": ("word1", "word a"),
    "word2": ("word2", "word b"),
    "rating": ("mean", "human mean", "simlex999", "rating", "score", "similarity", "sim"),
}
_ROWS_BEFORE_HEADER = 5


@dataclass(frozen=True)
class SimilarityScore:
    """Spearman's rho over the `covered` pairs, or None if they have no order to compare."""

    spearman: float | None
    covered: int
    pairs: int

    @property
    def coverage(self) -> float:
        """The share of pairs whose two words have vectors."""
        return self.covered / self.pairs

    def to_dict(self) -> dict[str, Any]:
        """Convert to what `--json` prints."""
        return asdict(self) | {"coverage": self.coverage}


@takes(SimilarityOptions)
def score_similarity(
    vectors: VectorSource,
    pairs: FilePath,
    *,
    columns: Mapping[str, str] | None = None,
    max_words: int | None = None,
    encoding: str | None = None,
) -> SimilarityScore:
    """Correlate the cosines of word pairs with people's ratings of them.

    Args:
        vectors: The vectors, or their path.
        pairs: A file of two words and a rating. The rating is the first column
            of numbers after the words, unless a header names another.

    Returns:
        Spearman's rho, and how many pairs have vectors.

    Example:
        ```python
        crossgloss.score_similarity("hu", "ratings.tsv").spearman
        ```
    """
    from scipy.stats import spearmanr

    rated = read_ratings(pairs, SimilarityOptions.among(locals()).columns, encoding)
    loaded = as_vectors(vectors, max_words=max_words, encoding=encoding)
    cosines, ratings = [], []
    for first, second, rating in rated:
        left, right = loaded.vector(first), loaded.vector(second)
        if left is not None and right is not None:
            cosines.append(float(np.dot(unit_length(left), unit_length(right))))
            ratings.append(rating)
    ordered = len(set(cosines)) > 1 and len(set(ratings)) > 1
    rho = float(spearmanr(cosines, ratings).statistic) if ordered else None
    return SimilarityScore(rho, len(cosines), len(rated))


def read_ratings(
    path: FilePath, columns: Mapping[str, str] | None, encoding: str | None
) -> list[tuple[str, str, float]]:
    """Read two words and a number from each row, passing over ids and other columns."""
    rows = [row for row in read_table(path, encoding=encoding).rows if row.cells[0][:1] != "#"]
    indices, header = _find_columns(rows, columns or {}, path)
    rated, unrated = [], []
    for row in rows:
        first, second, cell = map(row.cell, indices)
        if row is not header and first and second and (rating := parse_number(cell)) is not None:
            rated.append((first, second, rating))
        elif row is (header or rows[0]):
            logger.info("%s: line %d is taken as the header.", path, row.line)
        else:
            unrated.append(row.line)
    if not rated:
        raise InputError("found no pair; write two words and then a number on each line.", path)
    if any(len(row.cells) > len(indices) for row in rows):
        message = "%s: reading the words in columns %d and %d, and the rating in column %d."
        logger.info(message, path, *(at + 1 for at in indices))
    warn_of_lines(path, unrated, "expected two words and a rating")
    return rated


def _find_columns(
    rows: Sequence[Row], named: Mapping[str, str], path: FilePath
) -> tuple[list[int], Row | None]:
    """Go by headings where there are any, and otherwise by what the columns hold."""
    headings = Headings(_HEADINGS, named)
    numeric = _columns_of(rows, _is_number)
    text = _columns_of(rows, lambda cell: bool(cell) and not _is_number(cell))
    indices = dict(zip(_HEADINGS, text[:2] if text[1:] else (0, 1), strict=False))
    header, found = None, {}
    for row in rows[: _ROWS_BEFORE_HEADER + 1]:
        # `mean` and `score` are words too.
        rated = headings.indices(cell * (at in numeric) for at, cell in enumerate(row.cells))
        found = {role: at for role, at in headings.indices(row.cells).items() if role != "rating"}
        if found := found | {role: at for role, at in rated.items() if role == "rating"}:
            header = row
            break
    for role in named.keys() - found.keys():
        problem = f"found no column of {'numbers' if role == 'rating' else 'words'}"
        raise InputError(f"{problem} named {named[role]}; check `columns`.", path)
    indices |= found
    after = max(indices["word1"], indices["word2"]) + 1
    indices.setdefault("rating", min((at for at in numeric if at >= after), default=after))
    return [indices[role] for role in _HEADINGS], header


def _is_number(cell: str) -> bool:
    return parse_number(cell) is not None


def _columns_of(rows: Sequence[Row], fits: Callable[[str], bool]) -> list[int]:
    """Return the columns in which at least half of the rows have such a cell."""
    counts = Counter(at for row in rows for at, cell in enumerate(row.cells) if fits(cell))
    return sorted(at for at, count in counts.items() if 2 * count >= len(rows))
