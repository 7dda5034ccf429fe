"""The pipeline's fourth stage: learn from known translations how likely a candidate is right."""

import json
import logging
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit

from crossgloss.core.arrays import Doubles, Mask
from crossgloss.core.errors import InputError
from crossgloss.core.logistic import fit_logistic, platt_scaling, soft_targets
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.shortlist import SHORTLIST, CandidatePool, Shortlist
from crossgloss.dictionary.entry import Decisions, Pair, by_source, decided
from crossgloss.dictionary.lexicon import NONE

logger = logging.getLogger(__name__)

_FEWEST_WORDS, _MOST_WORDS = 150, 6000
_FEWEST_REJECTIONS = 5
_TREES = 160
_WORDS_FOR_HALF_THE_SCALING = 50
_SUREST = 0.999
_RISING = ("margin", "share", "strength", "log_share", "dice", "lead", "csls")
# Mappings of release 0.3 store the features under these earlier names.
_RENAMED = {"behind": "margin", "closeness": "csls", "rarity": "log_rank"}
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


@dataclass(frozen=True, eq=False)
class Ranker:
    """Boosted `trees` that correct a fixed estimate, and then a slope and an intercept.

    Without trees, the estimate stands alone.
    """

    names: Sequence[str] = ()
    trees: Any = None
    scaling: Sequence[float] = (1, 0)

    def __call__(self, shortlist: Shortlist) -> Doubles:
        """Return each candidate's probability of being right."""
        slope, intercept = self.scaling
        return np.asarray(expit(slope * self.log_odds(shortlist) + intercept).clip(max=_SUREST))

    def log_odds(self, shortlist: Shortlist) -> Doubles:
        """Score each candidate, before the scaling."""
        log_odds, real = _estimate(shortlist), shortlist.candidates != NONE
        if self.trees is not None and real.any():
            if shortlist.names != tuple(self.names):
                problem = "the stored ranker was learnt from other kinds of evidence"
                raise InputError(f"{problem}; give the same ones, or fit again.")
            values = shortlist.values[real]
            log_odds[real] += self.trees.predict(values, raw_score=True, num_threads=_threads())
        return np.where(real, log_odds, -np.inf)

    def dump(self) -> str | None:
        """Write the trees as text."""
        return self.trees and json.dumps([self.names, self.trees.model_to_string(), self.scaling])

    @classmethod
    def parse(cls, text: str) -> "Ranker":
        """Undo `dump`."""
        import lightgbm

        try:
            stored, trees, scaling = json.loads(text)
            parts = (str(name).rpartition(".") for name in stored)
            names = [kind + dot + _RENAMED.get(last, last) for kind, dot, last in parts]
            return cls(names, lightgbm.Booster(model_str=trees), scaling)
        except (TypeError, ValueError, lightgbm.basic.LightGBMError) as error:
            raise InputError("the stored ranker is damaged; fit the mapping again.") from error


def learn_ranker(
    pool: CandidatePool, seeds: Collection[Pair], decisions: Decisions, progress: Progress
) -> Ranker:
    """Learn from the seed words and the reviewed ones, each described as if it were unknown."""
    gold = by_source([*seeds, *decided(decisions, True)])
    rejected, seeded = by_source(decided(decisions, False)), by_source(seeds)
    words = sorted({**gold, **rejected}, key=pool.source.rank)
    has_seeds = len(seeded) >= _FEWEST_WORDS
    # Whoever only accepts tells nothing of how often the guesses are wrong.
    if not has_seeds and (len(words) < _FEWEST_WORDS or len(rejected) < _FEWEST_REJECTIONS):
        logger.warning(
            "With %d seed words there is nothing to learn from, so the confidence is only an "
            "estimate; give %d or more as `seeds` to have it measured.",
            *(len(seeded), _FEWEST_WORDS),
        )
        return Ranker()
    parts = list(pool.held_out(words[:: -(-len(words) // _MOST_WORDS)], SHORTLIST, progress))
    listed = Shortlist(
        [word for part in parts for word in part.words],
        np.vstack([part.candidates for part in parts]),
        parts[0].names,
        np.vstack([part.values for part in parts]),
    )

    real = listed.candidates != NONE

    def among(translations: dict[str, dict[str, str]]) -> Mask:
        wanted = (pool.target.indices(translations.get(word, ())) for word in listed.words)
        return np.asarray(real & list(map(np.isin, listed.candidates, wanted)))

    # Of a word with no right translation yet, only what was rejected is known to be wrong.
    is_solved = np.array([word in gold for word in listed.words])
    labelled = among(rejected) | (is_solved[:, None] & real)
    is_fair = np.array([word in seeded or not has_seeds for word in listed.words])
    return _fit(listed, among(gold), labelled, is_fair)


def _fit(listed: Shortlist, right: Mask, labelled: Mask, is_fair: Mask) -> Ranker:
    """Grow the trees on the `labelled` candidates, and scale them on the words that are fair.

    Reviewers choose what to decide, so their words are no fair sample, and get an intercept of
    their own. Seeds are commoner, and so easier, than the words that a dictionary is made for. So
    the confidence is scaled to how trees from the other words fare on the rarest quarter.
    """
    offsets = _estimate(listed)

    def grown(rows: Mask) -> Ranker:
        return Ranker(listed.names, _grow(listed, right, offsets, rows))

    ranks = np.argsort(np.argsort(listed["source.log_rank"][is_fair, 0], kind="stable"))
    rarest = np.zeros(len(right), bool)
    rarest[is_fair] = ranks >= 0.75 * len(ranks)
    if not right[is_fair & ~rarest].any():
        return Ranker()
    if (chosen := labelled & ~is_fair[:, None]).any():
        fair = grown(labelled & ~chosen).log_odds(listed)[chosen]
        offsets[chosen] += fit_logistic(
            np.ones((len(fair), 1)), soft_targets(right[chosen]), 0, fair
        )
    trial = grown(labelled & ~rarest[:, None]).log_odds(listed)
    firsts = rarest[:, None] & labelled & (np.arange(trial.shape[1]) == trial.argmax(1)[:, None])
    slope, intercept = platt_scaling(trial[firsts], right[firsts])
    # Few words tell little, so the scaling is drawn towards none.
    weight = firsts.sum() / (firsts.sum() + _WORDS_FOR_HALF_THE_SCALING)
    return replace(grown(labelled), scaling=(1 + weight * (slope - 1), weight * intercept))


def _grow(listed: Shortlist, right: Mask, offsets: Doubles, rows: Mask) -> Any:
    import lightgbm

    rising = [int(name.rpartition(".")[2] in _RISING) for name in listed.names]
    settings = _SETTINGS | {"monotone_constraints": rising, "num_threads": _threads()}
    data = lightgbm.Dataset(listed.values[rows], right[rows], init_score=offsets[rows])
    return lightgbm.train(settings, data, _TREES)


def _estimate(shortlist: Shortlist) -> Doubles:
    """Take each candidate's share of the estimate, less a tenth for a word that the list lacks."""
    share = 0.9 * np.exp(shortlist["estimate.log_share"].astype(float)).clip(min=1e-3)
    # A word that no two kinds of evidence have met wins its short list too easily.
    alone = np.isnan(shortlist["encoder.cosine"]) & np.isnan(shortlist["vectors.cosine"])
    share = np.where(alone & ~(shortlist["parallel.count"] > 1), share / 2, share)
    return np.asarray(np.log(share / (1 - share)))


def _threads() -> int:
    return int(os.environ.get("OMP_NUM_THREADS") or min(os.cpu_count() or 1, 8))
