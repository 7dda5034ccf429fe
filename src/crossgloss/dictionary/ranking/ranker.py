"""Learn from held-out seed words how likely a candidate is to be right."""

import json
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import expit

from crossgloss.core.arrays import Doubles, Mask
from crossgloss.core.errors import InputError
from crossgloss.core.logistic import platt_scaling
from crossgloss.dictionary.candidates.base import NONE
from crossgloss.dictionary.candidates.shortlist import Shortlist

FEWEST_WORDS = 150

_TREES = 160
_WORDS_FOR_HALF_THE_SCALING = 50
_SUREST = 0.999
_RISING = ("behind", "share", "strength", "log_share", "margin", "dice", "lead", "closeness")
_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.06,
    "num_leaves": 14,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.5,
    "lambda_l2": 20,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


class Ranker:
    """Boosted trees that correct a fixed estimate. Without `trees`, the estimate stands alone."""

    def __init__(
        self, names: Sequence[str] = (), trees: Any = None, line: Sequence[float] = (1, 0)
    ) -> None:
        self._names, self._trees, self._line = tuple(names), trees, tuple(line)

    @property
    def is_learnt(self) -> bool:
        """Whether its confidences rest on known translations."""
        return self._trees is not None

    @classmethod
    def fit(cls, listed: Shortlist, right: Mask) -> "Ranker":
        """Learn from a shortlist, and from which of its candidates were right.

        Seeds are commoner, and so easier, than the words that a dictionary is made for. So the
        confidence is scaled to how trees from the other seeds fare on the rarest quarter.
        """
        ranks = np.argsort(np.argsort(listed["source.rarity"][:, 0], kind="stable"))
        rarest = ranks >= 0.75 * len(right)
        if not right[~rarest].any():
            return cls()
        trial = cls(listed.names, _grow(listed, right, ~rarest))._log_odds(listed)[rarest]
        firsts = np.arange(len(trial)), trial.argmax(axis=1)
        real = np.isfinite(trial[firsts])
        line = platt_scaling(trial[firsts][real], right[rarest][firsts][real])
        # Few words tell little, so the scaling is drawn towards none.
        weight = real.sum() / (real.sum() + _WORDS_FOR_HALF_THE_SCALING)
        line = 1 + weight * (line[0] - 1), weight * line[1]
        return cls(listed.names, _grow(listed, right, np.ones(len(right), bool)), line)

    def __call__(self, shortlist: Shortlist) -> Doubles:
        """Return each candidate's probability of being right."""
        chances = expit(self._line[0] * self._log_odds(shortlist) + self._line[1])
        return np.asarray(chances.clip(max=_SUREST))

    def _log_odds(self, shortlist: Shortlist) -> Doubles:
        log_odds, real = _estimate(shortlist), shortlist.candidates != NONE
        if self._trees is not None and real.any():
            if shortlist.names != self._names:
                problem = "the stored ranker was learnt from other kinds of evidence"
                raise InputError(f"{problem}; give the same ones, or fit again.")
            values = shortlist.values[real]
            log_odds[real] += self._trees.predict(values, raw_score=True, num_threads=_threads())
        return np.where(real, log_odds, -np.inf)

    def dump(self) -> str | None:
        """Write the trees as text."""
        return self._trees and json.dumps([self._names, self._trees.model_to_string(), self._line])

    @classmethod
    def parse(cls, text: str) -> "Ranker":
        """Undo `dump`."""
        import lightgbm

        try:
            names, trees, line = json.loads(text)
            return cls(names, lightgbm.Booster(model_str=trees), line)
        except (TypeError, ValueError, lightgbm.basic.LightGBMError) as error:
            raise InputError("the stored ranker is damaged; fit the mapping again.") from error


def _grow(listed: Shortlist, right: Mask, words: Mask) -> Any:
    import lightgbm

    rows = (listed.candidates != NONE) & words[:, None]
    rising = [int(name.rpartition(".")[2] in _RISING) for name in listed.names]
    settings = _SETTINGS | {"monotone_constraints": rising, "num_threads": _threads()}
    data = lightgbm.Dataset(listed.values[rows], right[rows], init_score=_estimate(listed)[rows])
    return lightgbm.train(settings, data, _TREES)


def _estimate(shortlist: Shortlist) -> Doubles:
    """A candidate's share of the estimate, held back since the list may lack the right word."""
    share = 0.9 * np.exp(shortlist["estimate.log_share"].astype(float)).clip(min=1e-3)
    # A word that no two kinds of evidence have met wins its short list too easily.
    alone = np.isnan(shortlist["encoder.cosine"]) & np.isnan(shortlist["vectors.cosine"])
    share = np.where(alone & ~(shortlist["parallel.count"] > 1), share / 2, share)
    return np.asarray(np.log(share / (1 - share)))


def _threads() -> int:
    return int(os.environ.get("OMP_NUM_THREADS") or min(os.cpu_count() or 1, 8))
