"""How well scores and flags agree with people's labels."""

from collections.abc import Sequence
from dataclasses import dataclass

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
        """Measure balanced accuracy, AUROC, the share of false alarms and the words' F1."""
        right, passed = self.supported[rows], self.passed[rows]
        good, bad = int(right.sum()), int((~right).sum())
        hits, marked, gold = self.words[rows].sum(axis=0)
        flagged = 1 - passed[right].mean() if good else np.nan
        caught = 1 - passed[~right].mean() if bad else np.nan
        wins = rankdata(self.support[rows])[right].sum() - good * (good + 1) / 2
        auroc = wins / (good * bad) if good and bad else np.nan
        f1 = 2 * hits / (marked + gold) if gold else np.nan
        return np.array([(1 - flagged + caught) / 2, auroc, flagged, f1])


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
        return np.concatenate([generator.choice(side, len(side)) for side in sides if len(side)])

    def mean(parts: Sequence[Longs]) -> Doubles:
        figures = np.ma.masked_invalid([outcomes.figures(rows) for rows in parts])
        return np.asarray(figures.mean(axis=0).filled(np.nan))

    draws = np.array([mean(list(map(resampled, groups))) for _ in range(_RESAMPLES)])
    names = ("balanced_accuracy", "auroc", "supported_flagged", "word_f1")
    values = [None if np.isnan(value) else float(value) for value in mean(groups)]
    intervals = {
        name: (float(np.nanquantile(column, 0.025)), float(np.nanquantile(column, 0.975)))
        for name, value, column in zip(names, values, draws.T, strict=True)
        if value is not None
    }
    return ClaimScores(values[0], values[1], values[2], values[3], intervals)


def calibration_error(support: Doubles, supported: Mask) -> float:
    """Compute the expected calibration error, over ten bins of equal width."""
    bins = np.minimum(support * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, support - supported)).sum() / len(support))
