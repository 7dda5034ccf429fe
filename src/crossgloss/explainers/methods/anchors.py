"""Anchors (Ribeiro et al. 2018): few words that hold the verdict while the others change.

Each token outside an anchor is replaced with probability one half. A beam search grows anchors one
token at a time, and KL-LUCB picks the best of each size. The first is accepted whose measured
precision is at least 0.95 and whose true precision is above 0.90 with 90% confidence. These are the
defaults of the anchor-exp package.
"""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from scipy.special import rel_entr

from crossgloss.core.arrays import Doubles, Longs, Mask
from crossgloss.explainers.method import Method, Settings
from crossgloss.explainers.methods.perturbation import Perturbation
from crossgloss.explainers.methods.probing import Prober
from crossgloss.nli.classifier import Classifier
from crossgloss.nli.highlights.explanation import Anchor, Attribution
from crossgloss.nli.highlights.selection import Selection
from crossgloss.nli.pairs import SIDE_NAMES, SIDES, Pair

_PRECISION = 0.95
_SLACK = 0.05
_DELTA = 0.1
_TOLERANCE = 0.15
_BEAM = 2

_DEFAULT_CALLS = 10_000
# Repeated variants cost no calls, so the draws need a bound of their own.
_DRAWS_PER_CALL = 20
_LARGEST_PULL = 64

_BISECTIONS = 16


class _Trials:
    """All variants of one sentence that were tried, and whether the verdict held in each.

    A variant that was drawn for one anchor is a fair trial of any larger anchor whose tokens it
    happened to keep, so candidates share their trials.
    """

    def __init__(self, prober: Prober, side: int, perturbation: Perturbation, calls: int) -> None:
        self._prober, self._side, self._perturbation = prober, side, perturbation
        self._generator = prober.generator(side)
        self._last_call = prober.calls + calls
        self._draws_left = _DRAWS_PER_CALL * calls
        self.pull_size = int(np.clip(calls // 24, 1, _LARGEST_PULL))
        self.forced = self.kept = np.zeros((0, len(perturbation.tokens)), bool)
        self.held = np.zeros(0, bool)

    @property
    def calls_left(self) -> int:
        return min(self._last_call - self._prober.calls, self._draws_left)

    def draw(self, anchors: Mask) -> bool:
        """Try some variants under each anchor, and say whether the budget allowed any."""
        forced = np.tile(anchors, (self.pull_size, 1))[: self.calls_left]
        if not len(forced):
            return False
        self._draws_left -= len(forced)
        kept = forced | (self._generator.random(forced.shape) < 0.5)
        variants = self._perturbation.apply(kept, self._generator)
        verdicts = self._prober.probabilities(self._side, variants).argmax(axis=1)
        self.forced, self.kept = np.vstack([self.forced, forced]), np.vstack([self.kept, kept])
        self.held = np.append(self.held, verdicts == self._prober.verdict)
        return True


class _Candidates:
    """Anchors of one size, as the arms of a bandit that may spend `calls`."""

    def __init__(self, anchors: Mask, trials: _Trials, calls: int) -> None:
        self.anchors = anchors
        self.successes: Longs = np.zeros(len(anchors), np.int64)
        self.trials: Longs = np.zeros(len(anchors), np.int64)
        self._source = trials
        self._reserve = trials.calls_left - calls
        self._counted = 0
        self._count()

    def pull(self, arms: Longs) -> bool:
        return self._source.calls_left > self._reserve and self._draw(arms)

    def mean(self, arm: int) -> float:
        return float(self.successes[arm] / max(self.trials[arm], 1))

    def holds(self, arm: int, beta: float) -> bool:
        """Try one anchor until its precision is shown to be high enough, or is seen not to be."""
        if self.anchors[arm].all():
            return True
        arms = np.array([arm])
        while not self.trials[arm] or self.mean(arm) >= _PRECISION:
            if kl_bound(self.successes[arms], self.trials[arms], beta, 0)[0] > _PRECISION - _SLACK:
                return True
            if not self._draw(arms):
                break
        return False

    def _draw(self, arms: Longs) -> bool:
        drew = self._source.draw(self.anchors[arms])
        self._count()
        return drew

    def _count(self) -> None:
        new = slice(self._counted, None)
        inside = self.anchors.astype(np.float32)
        misfits = inside @ ~self._source.kept[new].T + (1 - inside) @ self._source.forced[new].T
        self.trials += (misfits == 0).sum(axis=1)
        self.successes += ((misfits == 0) & self._source.held[new]).sum(axis=1)
        self._counted = len(self._source.held)


def _search(trials: _Trials) -> tuple[Mask, Anchor]:
    """Return the first anchor that holds or, when the budget is spent, the best guess so far."""
    tokens = trials.kept.shape[1]
    beta = math.log((1 + (_BEAM - 1) * tokens) / _DELTA)
    anchors = np.zeros((1, tokens), bool)
    guess, guess_bound = (anchors[0], Anchor(0.0, 1.0, False)), -1.0
    while True:
        # Choosing may take a third of what is left; the rest is for larger anchors and for proof.
        candidates = _Candidates(anchors, trials, trials.calls_left // 3)
        beam = best_arms(candidates, _BEAM, delta=_DELTA, tolerance=_TOLERANCE)
        for arm in beam:
            reached = candidates.holds(arm, beta if anchors.any() else math.log(1 / _DELTA))
            precision = 1.0 if anchors[arm].all() else candidates.mean(arm)
            found = anchors[arm], Anchor(precision, 0.5 ** int(anchors[arm].sum()), reached)
            if reached:
                return found
            bound = kl_bound(candidates.successes[[arm]], candidates.trials[[arm]], beta, 0)[0]
            if bound > guess_bound:
                guess, guess_bound = found, bound
        if not trials.draw(anchors[beam]):
            return guess
        anchors = _grown(anchors[beam])


def _grown(parents: Mask) -> Mask:
    """Add each missing token to each parent, without repeats."""
    children = (parents[:, None] | np.eye(parents.shape[1], dtype=bool))[~parents]
    return np.array(list({child.tobytes(): child for child in children}.values()))


def _attribute(model: Classifier, pairs: Sequence[Pair], settings: Settings) -> list[Attribution]:
    return [_explain(model, pair, settings) for pair in pairs]


def _explain(classifier: Classifier, pair: Pair, settings: Settings) -> Attribution:
    budget = settings.budget(classifier) or _DEFAULT_CALLS
    prober = Prober(classifier, pair, settings, budget)
    unknown = classifier.traits.unknown_word
    found = []
    for side in SIDES:
        perturbation = (
            Perturbation.by_unknown(pair.tokens[side], unknown)
            if settings.neighbours is None
            else Perturbation.by_neighbours(pair.tokens[side], unknown, settings.neighbours)
        )
        # The hypothesis also gets what the premise left over.
        calls = (budget - prober.calls) // (len(SIDES) - side)
        found.append(_search(_Trials(prober, side, perturbation, calls)))
    (premise, premise_anchor), (hypothesis, hypothesis_anchor) = found
    return Attribution(
        prober.original,
        (premise.astype(float), hypothesis.astype(float)),
        prober.calls,
        anchors=(premise_anchor, hypothesis_anchor),
        notes=tuple(_note(SIDE_NAMES[side], *found[side]) for side in SIDES),
    )


def _note(side: str, words: Mask, anchor: Anchor) -> str:
    share = "every change" if anchor.precision == 1 else f"{anchor.precision:.0%} of the changes"
    held = f"the verdict held under {share} tried"
    if not anchor.reached:
        return (
            f"In the {side}, the precision threshold was not reached within the budget; allow "
            f"more calls. With the best guess in place, {held}."
        )
    if not words.any():
        return f"The {side} needs no anchor: {held}."
    if words.all():
        return f"Nothing less than the whole {side} holds the verdict."
    return f"With the marked words of the {side} in place, {held}."


ANCHORS = Method(
    "anchors",
    _attribute,
    Selection(0.5, 0.5, "absolute", clears_neutral=False),
    tunable=False,
    substitutes=True,
    summary="The words that hold the verdict while others change",
    full_score=1.0,
)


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
