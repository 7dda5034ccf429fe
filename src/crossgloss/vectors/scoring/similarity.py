"""Compare cosines with people's ratings of word pairs."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from crossgloss.core.options import takes
from crossgloss.files.opening import FilePath
from crossgloss.vectors.options import SimilarityOptions
from crossgloss.vectors.scoring.ratings import read_ratings
from crossgloss.vectors.vectors import VectorSource, as_vectors, unit_length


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
        """The score as `--json` prints it."""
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
