"""The pipeline's fourth stage: tell how likely each candidate is to be right.

One ranker is shipped, which `benchmarks/fit_ranker.py` fits on several language pairs. The user's
seeds and decisions grow further trees on it, and then calibrate the whole.
"""

import hashlib
import json
import logging
import lzma
import os
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from crossgloss.core.arrays import Doubles, Mask
from crossgloss.core.errors import InputError
from crossgloss.core.logistic import fit_logistic, platt_scaling, soft_targets
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.shortlist import SHORTLIST, CandidatePool, Shortlist
from crossgloss.dictionary.entry import Decisions, Pair, by_source, decided
from crossgloss.dictionary.lexicon import NONE

logger = logging.getLogger(__name__)

SHIPPED = Path(__file__).with_name("ranker.txt.xz")

_FEWEST_WORDS, _MOST_WORDS = 150, 6000
_FEWEST_REJECTIONS = 5
_TREES = 60
_WORDS_FOR_HALF_THE_SCALING = 50
_SUREST, _SUREST_STRANGER = 0.999, 0.95
_RISING = ("margin", "share", "strength", "dice", "lead", "csls", "back", "class", "fusion")
# Further trees are not asked about a candidate whose log odds are past half this margin.
_EARLY_STOP = {"pred_early_stop": True, "pred_early_stop_freq": 20, "pred_early_stop_margin": 12}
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
    """The shipped ranker, with any `trees` that correct it, and then a slope and an intercept."""

    names: Sequence[str] = ()
    trees: Any = None
    scaling: Sequence[float] = (1, 0)

    @property
    def is_measured(self) -> bool:
        """Whether its confidence rests on the user's own words."""
        return self.trees is not None

    def __call__(self, shortlist: Shortlist) -> Doubles:
        """Return each candidate's probability of being right."""
        slope, intercept = self.scaling
        log_odds = self.corrected(shortlist, _shipped_log_odds(shortlist))
        return np.asarray(expit(slope * log_odds + intercept).clip(max=_SUREST))

    def corrected(self, shortlist: Shortlist, log_odds: Doubles) -> Doubles:
        """Add the trees' correction to the shipped ranker's scores."""
        if self.trees is None:
            return log_odds
        if shortlist.names != tuple(self.names):
            problem = "the stored ranker was learnt from other kinds of evidence"
            raise InputError(f"{problem}; give the same ones, or fit again.")
        return log_odds + log_odds_by(self.trees, shortlist, self.names)

    def dump(self) -> str | None:
        """Write the correction as text."""
        return self.trees and json.dumps(
            [_shipped_digest(), self.names, self.trees.model_to_string(), self.scaling]
        )

    @classmethod
    def parse(cls, text: str) -> "Ranker | None":
        """Undo `dump`. Trees that corrected another release's ranker must be grown again."""
        with _lightgbm() as lightgbm:
            try:
                digest, *stored = json.loads(text)
                if digest != _shipped_digest():
                    return None
                names, trees, scaling = stored
                return cls(names, lightgbm.Booster(model_str=trees), scaling)
            except (TypeError, ValueError, lightgbm.basic.LightGBMError) as error:
                raise InputError("the stored ranker is damaged; fit the mapping again.") from error


def log_odds_by(trees: Any, shortlist: Shortlist, names: Sequence[str] = ()) -> Doubles:
    """Score each candidate. A feature that the trees know and the shortlist lacks is unknown."""
    real = shortlist.candidates != NONE
    log_odds = np.full(real.shape, -np.inf)
    if real.any():
        values = np.stack([shortlist[name][real] for name in names or trees.feature_name()], axis=1)
        log_odds[real] = trees.predict(
            values, raw_score=True, num_threads=_threads(), **_EARLY_STOP
        )
    return log_odds


def grow(examples: Mapping[str, Any], names: Sequence[str], count: int, **settings: Any) -> Any:
    """Grow trees on the arguments of a `Dataset`. More support never harms a candidate."""
    rising = [int(name.rpartition(".")[2] in _RISING) for name in names]
    fixed = {"monotone_constraints": rising, "num_threads": _threads()}
    with _lightgbm() as lightgbm:
        return lightgbm.train(_SETTINGS | fixed | settings, lightgbm.Dataset(**examples), count)


def refit_ranker(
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
            "With %d seed words the confidence is only an estimate, from other languages; "
            "give %d or more as `seeds` to have it measured.",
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
    shipped = _shipped_log_odds(listed)
    offsets = shipped.copy()

    def grown(rows: Mask) -> Ranker:
        data = {"data": listed.values[rows], "label": right[rows], "init_score": offsets[rows]}
        return Ranker(listed.names, grow(data, listed.names, _TREES))

    ranks = np.argsort(np.argsort(listed["source.log_rank"][is_fair, 0], kind="stable"))
    rarest = np.zeros(len(right), bool)
    rarest[is_fair] = ranks >= 0.75 * len(ranks)
    if not right[is_fair & ~rarest].any():
        return Ranker()
    if (chosen := labelled & ~is_fair[:, None]).any():
        fair = grown(labelled & ~chosen).corrected(listed, shipped)[chosen]
        offsets[chosen] += fit_logistic(
            np.ones((len(fair), 1)), soft_targets(right[chosen]), 0, fair
        )
    trial = grown(labelled & ~rarest[:, None]).corrected(listed, shipped)
    firsts = rarest[:, None] & labelled & (np.arange(trial.shape[1]) == trial.argmax(1)[:, None])
    slope, intercept = platt_scaling(trial[firsts], right[firsts])
    # Few words tell little, so the scaling is drawn towards none.
    weight = firsts.sum() / (firsts.sum() + _WORDS_FOR_HALF_THE_SCALING)
    return replace(grown(labelled), scaling=(1 + weight * (slope - 1), weight * intercept))


def _shipped_log_odds(shortlist: Shortlist) -> Doubles:
    """Score by the shipped trees. A generator that they do not know is taken at its word."""
    log_odds = log_odds_by(_shipped(), shortlist)
    for name in {*shortlist.names} - {*_shipped().feature_name()}:
        if name.endswith(".strength"):
            log_odds = np.fmax(log_odds, logit(shortlist[name].clip(0, _SUREST_STRANGER)))
    return log_odds


@cache
def _shipped() -> Any:
    with _lightgbm() as lightgbm:
        return lightgbm.Booster(model_str=lzma.decompress(SHIPPED.read_bytes()).decode())


def _shipped_digest() -> str:
    return hashlib.sha256(SHIPPED.read_bytes()).hexdigest()[:16]


@contextmanager
def _lightgbm() -> Iterator[Any]:
    """Lend the library. On macOS its threads can crash beside PyTorch's, so there it gets one."""
    try:
        import lightgbm
    except OSError as error:
        advice = "install OpenMP: brew install libomp on macOS, or apt install libgomp1."
        raise InputError(f"LightGBM cannot start; {advice}") from error
    with threadpool_limits(1, "openmp") if sys.platform == "darwin" else nullcontext():
        yield lightgbm


def _threads() -> int:
    wanted = int(os.environ.get("OMP_NUM_THREADS") or min(os.cpu_count() or 1, 8))
    return 1 if sys.platform == "darwin" else wanted
