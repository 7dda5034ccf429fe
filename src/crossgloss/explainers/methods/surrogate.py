"""Guess a model's answers for masks that it was not asked about, by a Gaussian process.

A linear fit treats all that words do together as noise. A process learns it, so the fit over its
guesses needs a quarter of the calls. The constants were chosen on e-SNLI's dev pairs.
"""

import numpy as np
from scipy.linalg import cholesky
from scipy.linalg.lapack import dtrtri
from scipy.special import expit, logit

from crossgloss.core.arrays import Doubles, Mask

_SUREST = 1e-4
_JITTER = 1e-4
# Two masks that differ in one average word have a correlation of exp(-_DECAY).
_DECAY = 0.2
_MASKS_IN_CACHE = 32


class Surrogate:
    """Passes through the known answers. `misses` is its error on each, had that been left out."""

    def __init__(self, kept: Mask, probabilities: Doubles) -> None:
        logits = logit(probabilities.clip(_SUREST, 1 - _SUREST))
        self._mean = np.median(logits)
        terms = np.column_stack([kept, np.ones(len(kept))])
        effects = abs(np.linalg.lstsq(terms, logits - self._mean)[0][:-1])
        # Masks are further apart where they differ in a word that matters.
        decays = _DECAY * (1 + effects / (effects.mean() or 1)) / 2
        self._scales = np.sqrt(decays / 2)
        self._known = self._points(kept)
        covariance = _correlations(self._known, self._known) + _JITTER * np.eye(len(kept))
        # The inverse is `root.T @ root`, at a quarter of the cost of inverting outright.
        root, _ = dtrtri(cholesky(covariance, lower=True), lower=True)
        self._weights = root.T @ (root @ (logits - self._mean))
        left_out = logits - self._weights / np.einsum("ij,ij->j", root, root)
        self.misses: Doubles = expit(logits) - expit(left_out)

    def __call__(self, kept: Mask) -> Doubles:
        """Return a probability for each mask."""
        known, points = self._known.astype(np.float32), self._points(kept).astype(np.float32)
        blocks = np.split(points, range(_MASKS_IN_CACHE, len(points), _MASKS_IN_CACHE))
        logits = np.concatenate([_correlations(block, known) @ self._weights for block in blocks])
        guesses: Doubles = expit(self._mean + logits)
        return guesses

    def _points(self, kept: Mask) -> Doubles:
        points: Doubles = np.where(kept, self._scales, -self._scales)
        return points


def _correlations(points: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Compare points that all lie equally far from the origin."""
    correlations: np.ndarray = np.exp(points @ known.T - known[0] @ known[0])
    return correlations
