"""Learn which words of a parallel text translate each other."""

from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress, Step
from crossgloss.text.token_ids import TokenIds

_ROUNDS = 5
_TENSION = 2.0


@dataclass(frozen=True)
class Links:
    """For each pair of words that meet: its expected count, P(t | s) and P(s | t)."""

    sources: Longs
    targets: Longs
    counts: Floats
    forward: Floats
    backward: Floats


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
    for done in range(_ROUNDS):
        progress(Step("Aligning words", done, _ROUNDS, "rounds"))
        counts, null_counts = np.zeros(len(keys), np.float32), np.zeros_like(null)
        expect_links(*text, keys, probabilities, counts, null, null_counts, _TENSION * agreeing)
        counts, null = counts[slots], null_counts / max(null_counts.sum(), 1e-30)
        for column, words in enumerate(sides):
            probabilities[slots, column] = (
                counts / np.bincount(words, counts).clip(min=1e-30)[words]
            )
    # In the order of the words, and without the many links that came to nothing.
    kept = np.flatnonzero(counts >= 0.02)
    kept = kept[np.argsort(keys[slots[kept]])]
    left, right = (words[kept].astype(np.int64) for words in sides)
    return Links(left, right, counts[kept], *probabilities[slots[kept]].T)
