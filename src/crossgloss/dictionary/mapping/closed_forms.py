"""The mappings that one formula gives.

Each takes the seeds' vectors, row for row, and gives a matrix for each side; None leaves a side
where it is. The two sides may differ in dimension.
"""

import numpy as np

from crossgloss.core.arrays import Doubles, Floats
from crossgloss.dictionary.mapping.method import MappingMethod, Matrices

# For unit-length vectors; chosen on held-out Hungarian-English seeds.
_RIDGE_PENALTY = 2.0
_WHITENING_PENALTY = 1.0


def least_squares(sources: Floats, targets: Floats) -> Matrices:
    """Minimise |XW - Y|^2 with no constraint and no intercept (Mikolov et al. 2013)."""
    solution = np.linalg.lstsq(sources.astype(np.float64), targets.astype(np.float64))[0]
    return solution.astype(np.float32), None


def procrustes(sources: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Rotate both sides onto the singular vectors of X'Y. The larger loses its extra axes."""
    left, _, right = np.linalg.svd(_product(sources, targets), full_matrices=False)
    return left.astype(np.float32), right.T.astype(np.float32)


def orthogonal_map(sources: Floats, targets: Floats) -> Floats:
    """Return the rotation of `procrustes` as one matrix, from the source to the target."""
    left, right = procrustes(sources, targets)
    return left @ right.T


def whitened(sources: Floats, targets: Floats) -> Matrices:
    """Whiten, rotate, weight each axis by the root of its correlation, and undo the whitening.

    This is the method of Artetxe et al. 2018, with a ridge so that few seeds cannot break it.
    """
    whiten_source, restore_source = _roots(_covariance(sources, _WHITENING_PENALTY))
    whiten_target, restore_target = _roots(_covariance(targets, _WHITENING_PENALTY))
    cross = whiten_source @ _product(sources, targets) @ whiten_target
    left, correlations, right = np.linalg.svd(cross, full_matrices=False)

    def side(whiten: Doubles, axes: Doubles, restore: Doubles) -> Floats:
        weighted = whiten @ axes * np.sqrt(correlations)
        return np.asarray(weighted @ axes.T @ restore @ axes, np.float32)

    return side(whiten_source, left, restore_source), side(whiten_target, right.T, restore_target)


def ridge(sources: Floats, targets: Floats) -> Matrices:
    """Regress the source on the target, which makes fewer hubs (Shigeto et al. 2015)."""
    solution = np.linalg.solve(_covariance(targets, _RIDGE_PENALTY), _product(targets, sources))
    return None, solution.astype(np.float32)


LEAST_SQUARES = MappingMethod(lambda p: least_squares(p.sources, p.targets), as_in_paper=True)
PROCRUSTES = MappingMethod(lambda problem: procrustes(problem.sources, problem.targets))
WHITENED = MappingMethod(lambda problem: whitened(problem.sources, problem.targets))
RIDGE = MappingMethod(lambda problem: ridge(problem.sources, problem.targets))


def _product(left: Floats, right: Floats) -> Doubles:
    return left.astype(np.float64).T @ right.astype(np.float64)


def _covariance(vectors: Floats, penalty: float) -> Doubles:
    return _product(vectors, vectors) + penalty * np.eye(vectors.shape[1])


def _roots(covariance: Doubles) -> tuple[Doubles, Doubles]:
    """Return a positive definite matrix to the powers -1/2 and 1/2."""
    values, axes = np.linalg.eigh(covariance)
    return axes / np.sqrt(values) @ axes.T, axes * np.sqrt(values) @ axes.T
