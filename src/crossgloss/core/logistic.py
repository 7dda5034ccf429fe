"""Logistic regression, which turns scores into probabilities."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit

from crossgloss.core.arrays import Doubles, Mask


def log_loss(log_odds: Doubles, targets: Doubles | Mask) -> float:
    """Sum the cross-entropy of predictions against targets from 0 to 1."""
    return float((np.logaddexp(0, log_odds) - targets * log_odds).sum())


def fit_logistic(
    inputs: Doubles, targets: Doubles | Mask, penalty: ArrayLike = 0, offsets: ArrayLike = 0
) -> Doubles:
    """Find the weights that make `offsets + inputs @ weights` the log-odds of the targets.

    `penalty` is the strength of the ridge, for all the weights or for each.
    """

    def loss_and_slope(weights: Doubles) -> tuple[float, Doubles]:
        log_odds, pull = np.add(offsets, inputs @ weights), np.multiply(penalty, weights)
        slope = inputs.T @ (expit(log_odds) - targets) + pull
        return log_loss(log_odds, targets) + float(np.vdot(pull, weights)) / 2, slope

    return np.asarray(minimize(loss_and_slope, np.zeros(inputs.shape[1]), jac=True).x)


def soft_targets(right: Mask) -> Doubles:
    """Soften labels as Platt does, which keeps a fit finite when they can be told apart exactly."""
    hits, misses = right.sum(), (~right).sum()
    return np.asarray(np.where(right, (hits + 1) / (hits + 2), 1 / (misses + 2)))


def platt_scaling(log_odds: Doubles, right: Mask) -> tuple[float, float]:
    """Fit a slope and an intercept to log-odds. The slope is positive, so their order is kept."""
    ones, targets = np.ones((len(right), 1)), soft_targets(right)
    slope = np.clip(fit_logistic(np.column_stack([log_odds, ones]), targets)[0], 0.01, 100)
    return float(slope), float(fit_logistic(ones, targets, offsets=slope * log_odds)[0])
