"""Evidence from dictionaries into a third language: how many of its words join two words."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.dictionary.candidates.base import NONE, Inventory
from crossgloss.dictionary.candidates.links import LinkTable
from crossgloss.dictionary.formats.pairs import Pair, fold_pair

Pivot = tuple[Sequence[Pair], Sequence[Pair]]
"""Dictionaries from the source language, and from the target language, into the same third."""


def pivoted_words(pivots: Sequence[Pivot], targets: Inventory) -> LinkTable:
    """Join the dictionaries. A pivot word with many translations counts for less."""
    sources: dict[str, int] = {}
    paths: Counter[tuple[int, int]] = Counter()
    weights: dict[tuple[int, int], float] = defaultdict(float)
    for number, (left, right) in enumerate(pivots, 1):
        inward, outward = _by_pivot(left), _by_pivot(right)
        shared = sorted(inward.keys() & outward.keys())
        turned = len(inward.keys() & {fold_pair(pair)[0] for pair in right})
        if not shared or turned > 2 * len(shared):
            problem = f"the two dictionaries of pivot {number} share {len(shared)} pivot words"
            raise InputError(
                f"{problem}; both must have the third language in their second column."
            )
        for pivot in shared:
            for word in inward[pivot]:
                row = sources.setdefault(word, len(sources))
                for place in targets.places(outward[pivot]).tolist():
                    if place != NONE:
                        paths[row, place] += 1
                        weights[row, place] += (len(inward[pivot]) * len(outward[pivot])) ** -0.5
    rows, places = np.array(list(paths), np.int64).reshape(-1, 2).T
    values = {
        "strength": np.array(list(weights.values()), np.float32),
        "count": np.array(list(paths.values()), np.float32),
    }
    own = np.arange(len(targets.words))
    seen = np.bincount(rows, minlength=len(sources)).astype(np.float32)
    return LinkTable("pivot", (rows, places), values, sources, own, own, seen)


def _by_pivot(pairs: Sequence[Pair]) -> dict[str, list[str]]:
    words = defaultdict(list)
    for word, pivot in dict.fromkeys(map(fold_pair, pairs)):
        words[pivot].append(word)
    return words
