"""Put source words into the target's own space."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.progress import Progress, batches
from crossgloss.dictionary.mapping.retrieval import Matches
from crossgloss.dictionary.mapping.storage import Fitted
from crossgloss.dictionary.mapping.vocabulary import BLOCK_ROWS, Vocabulary
from crossgloss.vectors.subwords import Subwords
from crossgloss.vectors.vectors import Vectors

_TRANSLATIONS = 5
_TEMPERATURE = 0.03
_SEED_SHARE = 0.5
_RIDGE_PER_WORD = 1e-4


def align_vectors(
    mapping: Fitted, search: Callable[[Floats, int], Matches], progress: Progress
) -> Vectors:
    """Give each source word the softmax-weighted mean of its best translations' own vectors.

    A model trained on the target knows those points, whereas a linear image falls between them.
    A seed word is drawn halfway to its listed translations, and a number or a punctuation mark
    takes the target's vector of the same spelling.
    """
    source, target = mapping.source, mapping.target
    aligned = np.empty((len(source), target.vectors.dim), np.float32)
    for block in batches(len(source), BLOCK_ROWS, progress, "Aligning", "words"):
        matches = search(mapping.projections[0](source.at(block)), _TRANSLATIONS)
        weights = np.exp((matches.scores - matches.scores[:, :1]) / _TEMPERATURE)
        weights /= weights.sum(axis=1, keepdims=True)
        aligned[block] = np.einsum("wk,wkd->wd", weights, target.at(matches.indices))

    seeds = mapping.seeds
    aligned[seeds.words] *= 1 - _SEED_SHARE
    shares = (_SEED_SHARE / np.bincount(seeds.sources)[seeds.sources]).astype(np.float32)
    np.add.at(aligned, seeds.sources, shares[:, None] * target.at(seeds.targets))
    for index, word in enumerate(source.words):
        if not any(map(str.isalpha, word)) and word in target.vectors:
            aligned[index] = target.vectors[word]

    counts, subwords = source.vectors.counts, source.vectors.subwords
    return Vectors(
        source.words,
        aligned,
        counts=None if counts is None else counts[source.rows],
        subwords=None if subwords is None else _aligned_subwords(subwords, source, aligned),
        splitting=source.vectors.splitting,
        space=target.vectors.space,
    )


def _aligned_subwords(subwords: Subwords, source: Vocabulary, aligned: Floats) -> Subwords:
    """Move the n-grams by the affine map that best gives the aligned words from their own.

    An unseen word is the mean of its n-grams, and an affine map keeps means.
    """
    size = source.vectors.dim + 1
    covariance, cross = np.zeros((size, size)), np.zeros((size, aligned.shape[1]))
    for block in batches(len(source), BLOCK_ROWS):
        inputs = np.pad(source.at(block).astype(np.float64), ((0, 0), (0, 1)), constant_values=1)
        covariance += inputs.T @ inputs
        cross += inputs.T @ aligned[block]
    penalty = _RIDGE_PER_WORD * np.trace(covariance) / size * np.eye(size)
    solution = np.linalg.solve(covariance + penalty, cross).astype(np.float32)
    moved = subwords.matrix @ solution[:-1]
    moved += solution[-1]
    return replace(subwords, matrix=moved)
