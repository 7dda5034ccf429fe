"""Learn which words of a parallel text translate each other."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Floats, Ints, Longs
from crossgloss.core.progress import Progress, Step
from crossgloss.text.token_ids import TokenIds

SURE_LINK = 0.25
"""A link of this strength is seldom wrong."""

_ROUNDS = 5
_TENSION = 2.0


@dataclass(frozen=True)
class Links:
    """For each pair of words that meet: its expected count, P(t | s) and P(s | t).

    `partners` gives each target token the position of the source token that it translates, or -1.
    """

    source: TokenIds
    target: TokenIds
    sources: Longs
    targets: Longs
    counts: Floats
    forward: Floats
    backward: Floats
    partners: Ints

    @property
    def strength(self) -> Floats:
        """The two directions' geometric mean, which is lowered for a pair that seldom meets."""
        return np.asarray(np.sqrt(self.forward * self.backward) * self.counts / (self.counts + 0.5))

    def best(self, count: int, least: float) -> dict[str, list[str]]:
        """List up to `count` translations of each source word, of the `least` strength or more."""
        strength, found = self.strength, defaultdict(list)
        for at in np.argsort(-strength, kind="stable")[: (strength >= least).sum()].tolist():
            found[self.source.words[self.sources[at]]].append(self.target.words[self.targets[at]])
        return {word: translations[:count] for word, translations in found.items()}


def align_words(
    source: TokenIds, target: TokenIds, progress: Progress, *, agreeing: bool = False
) -> Links:
    """Run IBM Model 1 (Brown et al. 1993), or both directions `agreeing` with each other."""
    from crossgloss.kernels.alignment import EMPTY, enter_pairs, expect_links

    text = source.tokens, source.ends, target.tokens, target.ends
    keys = np.full(1 << len(source.tokens).bit_length() + 1, EMPTY, np.int64)
    while not enter_pairs(*text, keys):
        keys = np.full(2 * len(keys), EMPTY, np.int64)
    slots = np.flatnonzero(keys != EMPTY)
    sides = (keys[slots] >> 32).astype(np.int32), keys[slots].astype(np.int32)
    probabilities, null = (
        np.ones((len(keys), 2), np.float32),
        np.ones(len(target.words), np.float32),
    )
    partners, tension = np.empty(len(target.tokens), np.int32), _TENSION * agreeing
    for done in range(_ROUNDS):
        progress(Step("Aligning words", done, _ROUNDS, "rounds"))
        counts, null_counts = np.zeros(len(keys), np.float32), np.zeros_like(null)
        expect_links(*text, keys, probabilities, counts, null, null_counts, tension, partners)
        counts, null = counts[slots], null_counts / max(null_counts.sum(), 1e-30)
        for column, words in enumerate(sides):
            probabilities[slots, column] = (
                counts / np.bincount(words, counts).clip(min=1e-30)[words]
            )
    # In the order of the words, and without the many links that came to nothing.
    kept = np.flatnonzero(counts >= 0.02)
    kept = kept[np.argsort(keys[slots[kept]])]
    left, right = (words[kept].astype(np.int64) for words in sides)
    forward, backward = probabilities[slots[kept]].T
    return Links(source, target, left, right, counts[kept], forward, backward, partners)
