"""Turn a score into a probability."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from crossgloss.core.arrays import Doubles, Mask


def platt_scaling(log_odds: Doubles, right: Mask) -> tuple[float, float]:
    """Fit a slope and an intercept. Platt's softened targets keep them finite."""
    good, bad = right.sum(), (~right).sum()
    targets = np.where(right, (good + 1) / (good + 2), 1 / (bad + 2))

    def loss(line: Doubles) -> float:
        scaled = line[0] * log_odds + line[1]
        return -float(targets @ log_expit(scaled) + (1 - targets) @ log_expit(-scaled))

    slope, intercept = minimize(loss, [1, 0], bounds=[(0.01, 100), (-100, 100)]).x
    return float(slope), float(intercept)
