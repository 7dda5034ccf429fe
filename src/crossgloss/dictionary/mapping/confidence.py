"""Estimate the probability that a candidate is right, from how held-out seeds fared."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from crossgloss.core.arrays import Doubles, Floats, Longs, Mask
from crossgloss.core.logistic import fit_logistic, soft_targets
from crossgloss.dictionary.mapping.retrieval import Matches, log_rank

CONTEXT = 10
"""How many of a word's best candidates the features are drawn from."""
FEATURES = 8
"""How many numbers describe one candidate."""

_TEMPERATURE = 0.03
_PENALTY = 1.0


def describe_matches(matches: Matches, source_rows: Longs, target_rows: Longs) -> Floats:
    """Describe each candidate, (words, k, `FEATURES`). Rows are ranks by frequency.

    The source word's rank is there because seeds are more frequent, and so easier, than the words
    that a dictionary is made for.
    """
    scores = matches.scores
    lead = (scores - scores[:, :1]) / _TEMPERATURE
    log_share = lead - np.log(np.exp(lead[:, :CONTEXT]).sum(axis=1, keepdims=True))
    source_rank = log_rank(source_rows)[:, None]
    target_rank = log_rank(target_rows[matches.indices])
    columns = np.broadcast_arrays(
        np.float32(1),
        scores,
        matches.cosines,
        log_share,
        np.log1p(np.arange(scores.shape[1])),
        source_rank,
        target_rank,
        np.abs(target_rank - source_rank),
    )
    return np.stack(columns, axis=-1, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class ConfidenceModel:
    """Logistic `weights` on the features: one row for first candidates, one for the others."""

    weights: Doubles
    words: int

    @classmethod
    def fit(cls, features: Floats, right: Mask) -> "ConfidenceModel":
        """Learn from the features of held-out words' candidates, and which of them were right."""
        parts = [
            _logistic_regression(features[:, ranks].reshape(-1, FEATURES), right[:, ranks].ravel())
            for ranks in (slice(1), slice(1, None))
        ]
        return cls(np.stack(parts), len(right))

    def __call__(self, features: Floats) -> Doubles:
        """Return each candidate's probability of being right, (words, k)."""
        first, others = self.weights.astype(np.float32)
        log_odds = np.hstack([features[:, :1] @ first, features[:, 1:] @ others])
        return np.asarray(expit(log_odds.astype(np.float64)))


UNCALIBRATED = ConfidenceModel(np.zeros((2, FEATURES)), words=0)


def _logistic_regression(features: Floats, right: Mask) -> Doubles:
    """Fit to standardised features, of which the first is the constant, and undo that."""
    if not len(right):
        return np.zeros(FEATURES)
    centre, spread = features.mean(axis=0, dtype=np.float64), features.std(axis=0) + 1e-3
    centre[0], spread[0] = 0, 1
    penalty = [0] + [_PENALTY] * (FEATURES - 1)
    weights = fit_logistic((features - centre) / spread, soft_targets(right), penalty) / spread
    weights[0] -= weights @ centre
    return np.asarray(weights)
