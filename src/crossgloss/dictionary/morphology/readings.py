"""Each form's possible lemmas, and a conditional logit that chooses among them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack, vstack

from crossgloss.core.arrays import Doubles, Longs
from crossgloss.dictionary.morphology.analysers import Votes, ending
from crossgloss.text.words import fold

VOTERS = ("treebank", "simplemma", "hunspell", "rules", "listed")
"""The analysers, and the user's dictionaries."""

_HASHED = 1 << 16


@dataclass(frozen=True, eq=False)
class Readings:
    """Reading `n` gives form number `rows[n]` the lemma `lemmas[n]`, spelt `spellings[n]`.

    The first reading of each form is the form itself. `votes` has a column for each of `VOTERS`.
    """

    rows: Longs
    lemmas: Sequence[str]
    spellings: Sequence[str]
    votes: Doubles

    @classmethod
    def of(
        cls, forms: Sequence[str], votes: Mapping[str, Votes], listed: Collection[str]
    ) -> "Readings":
        """Pool the votes of the analysers."""
        rows: list[int] = []
        lemmas, spellings, cells = list[str](), list[str](), dict[tuple[int, int], float]()
        voters = [(at, votes[name]) for at, name in enumerate(VOTERS) if name in votes]
        for row, form in enumerate(forms):
            places, offered = {fold(form): len(rows)}, defaultdict(list)
            for column, analyser in voters:
                for spelling, vote in analyser[row].items():
                    place = places.setdefault(lemma := fold(spelling), len(rows) + len(places))
                    cells[place, column] = max(cells.get((place, column), 0), vote)
                    # Rules only repeat the form's capital.
                    if VOTERS[column] != "rules" or lemma not in offered:
                        offered[lemma].append(spelling)
            rows += [row] * len(places)
            lemmas += places
            spellings += (_spelt_like(form, offered[lemma]) for lemma in places)
        table = np.zeros((len(rows), len(VOTERS)))
        table[tuple(np.array(list(cells), np.int64).reshape(-1, 2).T)] = list(cells.values())
        table[:, -1] = [lemma in listed for lemma in lemmas]
        return cls(np.array(rows, np.int64), lemmas, spellings, table)

    @cached_property
    def own(self) -> Longs:
        """Where each form's readings begin."""
        return _firsts(self.rows)

    def features(self, *, endings: bool) -> csr_array:
        """Set the votes for a form itself apart from the others, and perhaps add the endings."""
        is_own = (np.arange(len(self.rows)) == self.own[self.rows])[:, None]
        votes = csr_array(np.hstack([self.votes * is_own, self.votes * ~is_own]))
        if not endings:
            return votes
        from sklearn.feature_extraction import FeatureHasher

        forms = (self.lemmas[at] for at in self.own[self.rows].tolist())
        hasher = FeatureHasher(_HASHED, input_type="string")
        return hstack([votes, hasher.transform(map(_marks, self.lemmas, forms))], "csr")

    def shares(self, scores: Doubles) -> Doubles:
        """Turn scores into probabilities that sum to 1 for each form."""
        return _softmax(scores, self.rows)


def fit_weights(parts: Sequence[tuple[Readings, Doubles]], prior: Doubles) -> Doubles:
    """Fit to each reading's share of being right, and draw the votes' weights towards `prior`."""
    features = vstack([readings.features(endings=True) for readings, _ in parts], "csr")
    starts = np.cumsum([0, *(len(readings.own) for readings, _ in parts)])
    rows = np.concatenate([part[0].rows + at for part, at in zip(parts, starts, strict=False)])
    right = np.concatenate([shares for _, shares in parts])
    totals, start = np.bincount(rows, right)[rows], np.append(prior, np.zeros(_HASHED))

    def loss_and_slope(weights: Doubles) -> tuple[float, Doubles]:
        shares, change = _softmax(features @ weights, rows), weights - start
        loss = change @ change / 2 - right @ np.log(shares + 1e-12)
        return float(loss), features.T @ (totals * shares - right) + change

    return np.asarray(minimize(loss_and_slope, start, jac=True, method="L-BFGS-B").x)


def _spelt_like(form: str, spellings: Sequence[str]) -> str:
    return min(spellings, key=lambda each: each[0].isupper() != form[0].isupper(), default=form)


def _marks(lemma: str, form: str) -> list[str]:
    if lemma == form:
        return [f"={lemma[-length:]}" for length in (1, 2, 3)]
    lost, gained = ending(lemma, form)
    last = gained[-1:]
    return [f"{lost}>{gained}", f">>{last}", lemma[-2:], lemma[-3:], f"{lemma[-2:]}+{last}"]


def _firsts(rows: Longs) -> Longs:
    return np.flatnonzero(np.diff(rows, prepend=-1))


def _softmax(scores: Doubles, rows: Longs) -> Doubles:
    odds = np.exp(scores - np.maximum.reduceat(scores, _firsts(rows))[rows])
    return np.asarray(odds / np.bincount(rows, odds)[rows])
