"""How well scores and flags agree with people's labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import rankdata

from crossgloss.core.arrays import Doubles, Longs, Mask
from crossgloss.core.results import Result

_RESAMPLES = 1000
_BINS = 10


@dataclass(frozen=True)
class Outcomes:
    """A method's answers on labelled rows.

    Attributes:
        supported: The labels.
        support: Its score for each row.
        passed: Whether it called the row supported.
        words: For each row, how many words it marked rightly, it marked, and people marked.
    """

    supported: Mask
    support: Doubles
    passed: Mask
    words: Longs

    def figures(self, rows: Longs) -> Doubles:
        """Measure balanced accuracy, AUROC, the share of false alarms and the words' F1.

        With a matrix of `rows`, each of its lines gets the four. What cannot be measured is NaN.
        """
        right, passed = self.supported[rows], self.passed[rows]
        good, bad = right.sum(axis=-1), (~right).sum(axis=-1)
        hits, marked, gold = np.moveaxis(self.words[rows].sum(axis=-2), -1, 0)
        wins = (rankdata(self.support[rows], axis=-1) * right).sum(axis=-1) - good * (good + 1) / 2
        with np.errstate(invalid="ignore"):
            flagged = (right & ~passed).sum(axis=-1) / good
            caught = (~right & ~passed).sum(axis=-1) / bad
            f1 = np.where(gold, 2 * hits / (marked + gold), np.nan)
            return np.stack([(1 - flagged + caught) / 2, wins / (good * bad), flagged, f1], axis=-1)


@dataclass(frozen=True)
class ClaimScores(Result):
    """A method's figures, None where the labels do not allow one, with 95% `intervals`."""

    balanced_accuracy: float | None
    auroc: float | None
    supported_flagged: float | None
    word_f1: float | None
    intervals: dict[str, tuple[float, float]]


def measure(outcomes: Outcomes, groups: Sequence[Longs]) -> ClaimScores:
    """Take the mean over groups of rows, with a bootstrap that keeps each group's labels."""
    generator = np.random.default_rng(0)

    def resampled(rows: Longs) -> Longs:
        sides = (rows[outcomes.supported[rows] == label] for label in (True, False))
        return np.hstack([generator.choice(s, (_RESAMPLES, len(s))) for s in sides if len(s)])

    def mean(parts: Sequence[Longs]) -> Doubles:
        figures = np.ma.masked_invalid([outcomes.figures(rows) for rows in parts])
        return np.asarray(figures.mean(axis=0).filled(np.nan))

    draws = mean(list(map(resampled, groups)))
    names = ("balanced_accuracy", "auroc", "supported_flagged", "word_f1")
    values = [None if np.isnan(value) else float(value) for value in mean(groups)]
    intervals = {
        name: (float(np.nanquantile(column, 0.025)), float(np.nanquantile(column, 0.975)))
        for name, value, column in zip(names, values, draws.T, strict=True)
        if value is not None
    }
    return ClaimScores(values[0], values[1], values[2], values[3], intervals)


def at_its_best_cut(outcomes: Outcomes, groups: Sequence[Longs]) -> Outcomes:
    """Pass the rows from that score up which gives the best mean balanced accuracy."""
    gains = np.zeros(len(outcomes.support))
    for rows in groups:
        good, bad = rows[outcomes.supported[rows]], rows[~outcomes.supported[rows]]
        if len(good) and len(bad):
            gains[good], gains[bad] = 1 / len(good), -1 / len(bad)
    cuts, places = np.unique(outcomes.support, return_inverse=True)
    from_each_up = np.bincount(places, gains)[::-1].cumsum()[::-1]
    return replace(outcomes, passed=outcomes.support >= cuts[from_each_up.round(9).argmax()])


def calibration_error(support: Doubles, supported: Mask) -> float:
    """Compute the expected calibration error, over ten bins of equal width."""
    bins = np.minimum(support * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, support - supported)).sum() / len(support))
