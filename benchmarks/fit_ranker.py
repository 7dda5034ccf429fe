"""Fit the ranker that is shipped, or measure it on language pairs that it has not seen.

Usage: python benchmarks/fit_ranker.py EXAMPLES [--write] [--without PREFIX]...

EXAMPLES is the folder that `ranker_examples.py` has filled. Without `--write`, each pair is ranked
by trees from the other pairs. `--without` hides the features that begin with a prefix.
"""

import argparse
import lzma
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from crossgloss.dictionary.candidates.shortlist import Shortlist
from crossgloss.dictionary.ranker import SHIPPED, grow, log_odds_by

TREES, SETTINGS = 300, {"num_leaves": 31, "learning_rate": 0.08, "min_data_in_leaf": 100}
# What some users lack: parts of speech, and simplemma's list of either language.
LACKING = [["class"], ["source.listed", "source.lemma"], ["target.listed", "target.lemma"]]
LACKING_SHARE = 0.25


class Examples(NamedTuple):
    """Some words of one pair, whether each candidate is `right`, and the kind of evidence."""

    pair: str
    group: str
    kind: str
    listed: Shortlist
    right: np.ndarray

    @classmethod
    def read(cls, path: Path) -> "Examples":
        """Read one file."""
        stored = np.load(path)
        candidates = np.where(stored["targets"] == "", -1, 0)
        listed = Shortlist(stored["words"], candidates, tuple(stored["names"]), stored["values"])
        return cls(*path.stem.split(" "), listed, stored["right"])


def is_taught(each: Examples) -> bool:
    """Learn from lexicographers' lists, which have phrases and rare words, and not from MUSE's."""
    return each.pair != "hu-en" and each.group == ("judged" if "en" in each.pair else "seeds")


def fit(examples: list[Examples], hidden: tuple[str, ...] = ()) -> Any:
    names = sorted({n for each in examples for n in each.listed.names if not n.startswith(hidden)})
    values, right, chance = [], [], np.random.default_rng(0)
    for each in examples:
        table = np.stack([each.listed[name] for name in names], axis=-1)
        for lacking in LACKING:
            words = chance.random(len(table)) < LACKING_SHARE
            table[np.ix_(words, range(table.shape[1]), np.isin(names, lacking))] = np.nan
        values.append(table[real := each.listed.candidates >= 0])
        right.append(each.right[real])
    data = {"data": np.vstack(values), "label": np.concatenate(right), "feature_name": names}
    return grow(data, names, TREES, **SETTINGS)


def figures(each: Examples, log_odds: np.ndarray) -> str:
    hits = np.take_along_axis(each.right, np.argsort(-log_odds, axis=1, kind="stable"), axis=1)
    shares = [hits[:, :top].any(axis=1).mean() for top in (1, 5, None)]
    shares += [each.right[:, 0].mean(), expit(log_odds.max(axis=1)).mean()]
    return "".join(f"{100 * share:8.1f}" for share in shares)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--without", action="append", default=[])
    given = parser.parse_args()
    found = [Examples.read(path) for path in sorted(given.examples.glob("*.npz"))]
    if given.write:
        text = fit(list(filter(is_taught, found))).model_to_string()
        SHIPPED.write_bytes(lzma.compress(text.encode()))
    else:
        print(f"{'':45}     P@1     P@5  listed  fusion   claim")
        for pair in dict.fromkeys(each.pair for each in found):
            others = [each for each in found if each.pair != pair and is_taught(each)]
            trees = fit(others, tuple(given.without))
            for each in (each for each in found if each.pair == pair):
                name = f"{pair} {each.group} {each.kind}"
                print(f"{name:45}{figures(each, log_odds_by(trees, each.listed))}")
