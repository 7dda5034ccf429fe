"""Compare cosines with people's ratings of word pairs."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from crossgloss.text.files import FilePath
from crossgloss.vectors.ratings import read_ratings
from crossgloss.vectors.vectors import Vectors, as_vectors, unit_length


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
    columns: Mapping[str, str] | None = None,
    max_words: int | None = None,
    encoding: str | None = None,
) -> SimilarityScore:
    """Score on a table of two words and a rating, in the first column of numbers after them.

    A header may name other columns; `columns` maps `word1`, `word2` or `rating` to its headings.
    """
    from scipy.stats import spearmanr

    rated = read_ratings(pairs, columns, encoding)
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
