"""Compare cosines with people's ratings of word pairs."""

import logging
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from crossgloss.errors import InputError
from crossgloss.text.files import FilePath
from crossgloss.text.tables import parse_number, read_table, warn_of_lines
from crossgloss.vectors.vectors import Vectors, as_vectors, unit_length

logger = logging.getLogger(__name__)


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
        """Give the score as `--json` prints it."""
        return asdict(self) | {"coverage": self.coverage}


def score_similarity(
    vectors: Vectors | FilePath,
    pairs: FilePath,
    *,
    max_words: int | None = None,
    encoding: str | None = None,
) -> SimilarityScore:
    """Score on a table of two words and a rating, in the first column of numbers after them."""
    from scipy.stats import spearmanr

    rated = _read_ratings(pairs, encoding)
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


def _read_ratings(path: FilePath, encoding: str | None) -> list[tuple[str, str, float]]:
    rows = [row for row in read_table(path, encoding=encoding).rows if row.cells[0][:1] != "#"]
    numeric = Counter(
        column
        for row in rows
        for column, cell in enumerate(row.cells[2:], 2)
        if parse_number(cell) is not None
    )
    column = min((each for each in numeric if 2 * numeric[each] >= len(rows)), default=2)
    rated, unrated = [], []
    for row in rows:
        rating = parse_number(row.cells[column]) if column < len(row.cells) else None
        if rating is not None and all(row.cells[:2]):
            rated.append((row.cells[0], row.cells[1], rating))
        elif row is rows[0]:
            logger.info("%s: line %d is taken as the header.", path, row.line)
        else:
            unrated.append(row.line)
    if not rated:
        raise InputError("found no pair; write two words and then a number on each line.", path)
    warn_of_lines(path, unrated, "expected two words and a rating")
    return rated
