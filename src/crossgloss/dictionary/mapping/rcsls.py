"""Fit a linear map to the CSLS criterion itself (Joulin et al. 2018)."""

import numpy as np
from scipy.sparse import csr_array

from crossgloss.core.arrays import Floats
from crossgloss.core.progress import Progress, Step
from crossgloss.dictionary.mapping.closed_forms import orthogonal_map
from crossgloss.dictionary.mapping.method import MappingMethod, Matrices
from crossgloss.dictionary.mapping.retrieval import CSLS_NEIGHBOURS
from crossgloss.vectors.search import top_matches

_FIRST_RATE = 25.0


def rcsls(
    seeds: tuple[Floats, Floats], negatives: tuple[Floats, Floats], rounds: int, progress: Progress
) -> Matrices:
    """Raise the seeds' mean CSLS by subgradient ascent, starting from the orthogonal map.

    `seeds` and `negatives` are unit-length (source, target) vectors; neighbours are sought among
    the negatives. A step that does not help is taken back, and the rate is halved.
    """
    matrix, rate = orthogonal_map(*seeds), _FIRST_RATE
    slope = csls_slope(matrix, seeds, negatives)
    for done in range(rounds):
        # The criterion is linear in the matrix once the neighbours are fixed.
        score = float(np.vdot(matrix, slope))
        progress(Step("Fitting RCSLS", done, rounds, "rounds", f"mean CSLS {score:.3f}"))
        trial = matrix + np.float32(rate) * slope
        trial_slope = csls_slope(trial, seeds, negatives)
        if np.vdot(trial, trial_slope) > score:
            matrix, slope = trial, trial_slope
        else:
            rate /= 2
    return matrix, None


def csls_slope(
    matrix: Floats, seeds: tuple[Floats, Floats], negatives: tuple[Floats, Floats]
) -> Floats:
    """Return the subgradient of the mean `2 xW.y - r(xW) - r(y)`, with dot products for cosines."""
    sources, targets = seeds
    near_sources = _neighbourhood_means(targets @ matrix.T, negatives[0])
    near_targets = _neighbourhood_means(sources @ matrix, negatives[1])
    slope = sources.T @ (2 * targets - near_targets) - near_sources.T @ targets
    return np.asarray(slope / len(sources), np.float32)


def _neighbourhood_means(queries: Floats, candidates: Floats) -> Floats:
    rows, _ = top_matches(queries, candidates, CSLS_NEIGHBOURS)
    count, k = rows.shape
    shares = np.full(rows.size, 1 / k, np.float32), rows.ravel(), np.arange(count + 1) * k
    means: Floats = csr_array(shares, (count, len(candidates))) @ candidates
    return means


RCSLS = MappingMethod(
    lambda p: rcsls((p.sources, p.targets), p.negatives(), p.rounds, p.progress), iterative=True
)
