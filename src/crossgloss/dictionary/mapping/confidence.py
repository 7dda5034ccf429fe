"""Estimate the probability that a candidate is right, from how held-out seeds fared."""

from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Doubles, Floats, Longs, Mask
from crossgloss.dictionary.mapping.retrieval import Matches, rarity

CONTEXT = 10
"""How many of a word's best candidates the evidence is drawn from."""
EVIDENCE = 8
"""How many numbers describe one candidate."""

_TEMPERATURE = 0.03
_PENALTY = 1.0
_NEWTON_STEPS = 25


def evidence(matches: Matches, source_rows: Longs, target_rows: Longs) -> Floats:
    """Describe each candidate, (words, k, `EVIDENCE`). Rows are ranks by frequency.

    The source word's rank is there because seeds are more frequent, and so easier, than the words
    that a dictionary is made for.
    """
    closeness = matches.closeness
    lead = (closeness - closeness[:, :1]) / _TEMPERATURE
    log_share = lead - np.log(np.exp(lead[:, :CONTEXT]).sum(axis=1, keepdims=True))
    source_rarity = rarity(source_rows)[:, None]
    target_rarity = rarity(target_rows[matches.places])
    columns = np.broadcast_arrays(
        np.float32(1),
        closeness,
        matches.cosines,
        log_share,
        np.log1p(np.arange(closeness.shape[1])),
        source_rarity,
        target_rarity,
        np.abs(target_rarity - source_rarity),
    )
    return np.stack(columns, axis=-1, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class ConfidenceModel:
    """Logistic `weights` on the evidence: one row for first candidates, one for the others."""

    weights: Doubles
    words: int

    @classmethod
    def fit(cls, described: Floats, right: Mask) -> "ConfidenceModel":
        """Learn from the evidence for held-out words' candidates, and which of them were right."""
        parts = [
            _logistic_regression(described[:, ranks].reshape(-1, EVIDENCE), right[:, ranks].ravel())
            for ranks in (slice(1), slice(1, None))
        ]
        return cls(np.stack(parts), len(right))

    def __call__(self, described: Floats) -> Doubles:
        """Return each candidate's probability of being right, (words, k)."""
        first, others = self.weights.astype(np.float32)
        return _sigmoid(np.hstack([described[:, :1] @ first, described[:, 1:] @ others]))


def cutoff_for_precision(confidences: Doubles, precision: float) -> float | None:
    """Find the cut-off that keeps the most while their mean confidence is `precision` or more.

    It lies halfway between two confidences, where rounding cannot move a word across it.
    """
    falling = np.sort(confidences)[::-1]
    kept = int((np.cumsum(falling) >= precision * np.arange(1, len(falling) + 1)).sum())
    if kept in (0, len(falling)):
        return 0.0 if kept else None
    return float(falling[kept - 1 : kept + 1].mean())


def _sigmoid(logits: Floats | Doubles) -> Doubles:
    shares: Doubles = (1 + np.tanh(logits.astype(np.float64) / 2)) / 2
    return shares


def _logistic_regression(described: Floats, right: Mask) -> Doubles:
    """Fit by Newton's method. Platt's softened targets keep it finite when all are right."""
    if not len(right):
        return np.zeros(EVIDENCE)
    hits, misses = right.sum(), (~right).sum()
    wanted = np.where(right, (hits + 1) / (hits + 2), 1 / (misses + 2))
    centre, spread = described.mean(axis=0, dtype=np.float64), described.std(axis=0) + 1e-3
    centre[0], spread[0] = 0, 1
    inputs = (described - centre) / spread
    penalty = np.diag([1e-6] + [_PENALTY] * (EVIDENCE - 1))
    weights = np.zeros(EVIDENCE)
    for _ in range(_NEWTON_STEPS):
        guess = _sigmoid(inputs @ weights)
        curvature = (inputs.T * (guess * (1 - guess))) @ inputs + penalty
        step = np.linalg.solve(curvature, inputs.T @ (wanted - guess) - penalty @ weights)
        weights += step / max(1, np.abs(step).max())
    weights /= spread
    weights[0] -= weights @ centre
    return weights
