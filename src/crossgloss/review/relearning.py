"""Correct a draft's confidences by its reviewers' decisions.

The correction is a ridge logistic regression on the stored features, added to the logit of the
drafted confidence. So with few decisions it stays near the ranker, which saw many more pairs.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

import numpy as np
from scipy.special import expit, logit

from crossgloss.core.errors import InputError
from crossgloss.core.logistic import fit_logistic, log_loss
from crossgloss.core.results import Result
from crossgloss.dictionary.entry import Entry
from crossgloss.files.opening import FilePath
from crossgloss.review import entry_tables as rows
from crossgloss.review.database import read_fact, transaction
from crossgloss.review.events import examined_decisions

MIN_OF_EACH_KIND = 5
_PENALTIES = (100.0, 30.0, 10.0, 3.0, 1.0)
_FOLDS = 5
_MAX_DEVIATIONS = 4
_SUREST = 0.999


class TooFewDecisionsError(InputError):
    """Too few candidates were accepted, or too few rejected, to learn from."""


@dataclass(frozen=True)
class Relearned(Result):
    """What was learnt from the decisions.

    Attributes:
        decisions: How many were used: all but those on seeds, on added words and in bulk.
        loss_before: The log loss of the drafted confidences on them.
        loss_after: That of the corrected ones, cross-validated.
        entries: How many open entries were ranked again: none, if that would not have helped.
    """

    decisions: int
    loss_before: float
    loss_after: float
    entries: int


@dataclass(frozen=True)
class _Correction:
    mean: np.ndarray
    spread: np.ndarray
    weights: np.ndarray

    def logits(self, features: np.ndarray) -> np.ndarray:
        return np.asarray(features[:, 0] + _design(features, self.mean, self.spread) @ self.weights)


def relearn(path: FilePath) -> Relearned:
    """Fit the correction, and apply it to the open entries if it predicts held-out decisions."""
    with transaction(path) as db:
        features, right, folds = _decided(db)
        numbers = rows.column(db, "SELECT id FROM entries WHERE status = 'open'")
    accepted, rejected = int(right.sum()), int((~right).sum())
    if min(accepted, rejected) < MIN_OF_EACH_KIND:
        problem = f"{accepted} candidates were accepted and {rejected} rejected one by one"
        raise TooFewDecisionsError(f"{problem}; learning needs {MIN_OF_EACH_KIND} of each.")
    before = log_loss(features[:, 0], right) / len(right)
    after, penalty = min((_held_out_loss(features, right, folds, p), p) for p in _PENALTIES)
    correction = _fit(features, right, penalty) if after < before else None
    # A transaction for each batch, so that reviewers can go on meanwhile.
    for batch in rows.in_batches(numbers):
        with transaction(path, write=True) as db:
            if read_fact(db, "features") != features.shape[1] - 2:
                raise InputError("the draft was written anew meanwhile; learn again.", path)
            _apply(db, batch, correction)
    return Relearned(len(right), before, after, len(numbers) if correction else 0)


def _drafted(db: Connection, numbers: Sequence[int]) -> Iterator[tuple[Entry, np.ndarray]]:
    """Return articles with a row for each candidate: its logit, its rank and what is stored."""
    width = read_fact(db, "features")
    for number in numbers:
        query = "SELECT json, features FROM articles WHERE id = ?"
        stored, packed = db.execute(query, (number,)).fetchone()
        article = rows.decode(stored)
        confidences = [candidate.confidence for candidate in article.candidates]
        features = np.full((len(confidences), 2 + width), np.nan)
        features[:, 0] = logit(np.clip(confidences, 1 - _SUREST, _SUREST))
        features[:, 1] = np.log1p(np.arange(len(confidences)))
        if packed:
            matrix = np.frombuffer(packed, "<f4").reshape(-1, width)
            features[: len(matrix), 2:] = np.where(np.isfinite(matrix), matrix, np.nan)
        yield article, features


def _decided(db: Connection) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    numbers = rows.column(db, "SELECT id FROM entries WHERE revision > 0")
    features, right, groups = [], [], []
    for entry, (article, matrix) in zip(rows.load(db, numbers), _drafted(db, numbers), strict=True):
        decisions = examined_decisions(entry)
        for candidate, row in zip(article.candidates, matrix, strict=True):
            if candidate.target in decisions and not candidate.known:
                features.append(row)
                right.append(decisions[candidate.target])
                groups.append(entry.id)
    folds = np.unique(groups, return_inverse=True)[1] % _FOLDS
    return np.array(features), np.array(right, bool), folds


def _apply(db: Connection, numbers: Sequence[int], correction: _Correction | None) -> None:
    marks = ",".join("?" * len(numbers))
    query = f"SELECT id FROM entries WHERE id IN ({marks}) AND +status = 'open'"
    numbers = rows.column(db, query, *numbers)
    for number, (article, features) in zip(numbers, _drafted(db, numbers), strict=True):
        learned = None
        if correction:
            pairs = zip(article.candidates, expit(correction.logits(features)), strict=True)
            learned = json.dumps([old.confidence if old.known else round(p, 4) for old, p in pairs])
        db.execute("UPDATE articles SET learned = ? WHERE id = ?", (learned, number))
    rows.refresh(db, numbers)


def _design(features: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    scaled = np.nan_to_num((features - mean) / spread).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
    return np.hstack([np.ones((len(features), 1)), scaled, np.isnan(features)])


def _fit(features: np.ndarray, right: np.ndarray, penalty: float) -> _Correction:
    present = np.ma.masked_invalid(features)
    mean, spread = present.mean(0).filled(0), present.std(0).filled(0)
    spread[spread < 1e-6] = np.inf
    weights = fit_logistic(_design(features, mean, spread), right, penalty, features[:, 0])
    return _Correction(mean, spread, weights)


def _held_out_loss(
    features: np.ndarray, right: np.ndarray, folds: np.ndarray, penalty: float
) -> float:
    logits = features[:, 0].copy()
    for held in (folds == fold for fold in np.unique(folds)):
        if not held.all():
            logits[held] = _fit(features[~held], right[~held], penalty).logits(features[held])
    return log_loss(logits, right) / len(right)
