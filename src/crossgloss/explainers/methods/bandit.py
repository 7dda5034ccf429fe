"""Confidence bounds on a success rate, and KL-LUCB (Kaufmann and Kalyanakrishnan 2013)."""

import math
from typing import Protocol

import numpy as np
from scipy.special import rel_entr

from crossgloss.core.arrays import Doubles, Longs

_BISECTIONS = 16


class Arms(Protocol):
    """Candidates whose success rates are learnt by trial."""

    successes: Longs
    trials: Longs

    def pull(self, arms: Longs) -> bool:
        """Try these arms some more, and say whether that was still possible."""


def kl_bound(successes: Longs, trials: Longs, beta: float, towards: Doubles | float) -> Doubles:
    """Find the furthest rate q, on the way `towards` 0 or 1, with trials * KL(mean, q) <= beta."""
    means = successes / trials.clip(min=1)
    inside, outside = means, np.broadcast_to(towards, means.shape)
    for _ in range(_BISECTIONS):
        middle = (inside + outside) / 2
        divergence = rel_entr(means, middle) + rel_entr(1 - means, 1 - middle)
        within = trials.clip(min=1e-9) * divergence <= beta
        inside, outside = np.where(within, middle, inside), np.where(within, outside, middle)
    return np.asarray(outside, float)


def best_arms(arms: Arms, count: int, *, delta: float, tolerance: float) -> Longs:
    """Find `count` arms that are within `tolerance` of the best, with probability 1 - `delta`.

    Each round pulls the weakest leader and the strongest challenger. If the pulls run out first,
    the leaders so far are given. The best comes first.
    """
    total = len(arms.trials)
    rounds = 0
    while True:
        rounds += 1
        means = arms.successes / arms.trials.clip(min=1)
        order = np.lexsort((-arms.trials, -means))
        leaders, others = order[:count], order[count:]
        if not len(others):
            return leaders
        z = math.log(405.5 * total * rounds**1.1 / delta)
        towards = np.ones(total)
        towards[leaders] = 0
        bounds = kl_bound(arms.successes, arms.trials, z + math.log(z), towards)
        weakest, strongest = leaders[bounds[leaders].argmin()], others[bounds[others].argmax()]
        settled = bounds[strongest] - bounds[weakest] <= tolerance
        if settled or not arms.pull(np.array([weakest, strongest])):
            return leaders
