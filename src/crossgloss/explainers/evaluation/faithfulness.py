"""Whether selected words matter to the model, as measured in ERASER (DeYoung et al. 2020)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Doubles, Mask
from crossgloss.core.progress import Progress, batches
from crossgloss.explainers.methods.probing import keeping
from crossgloss.nli.classifier import Classifier
from crossgloss.nli.highlights.agreement import Interval, mean_interval
from crossgloss.nli.highlights.explanation import Attribution
from crossgloss.nli.highlights.selection import content_words
from crossgloss.nli.pairs import SIDES, Both, Pair
from crossgloss.text.words import Token

_PAIRS_A_STEP = 256


@dataclass(frozen=True)
class Drop:
    """The mean fall of the verdict's probability, beside that for as many random content words.

    `interval` is the 95% interval of `selected` minus `random`, taken pair by pair.
    """

    selected: float
    random: float
    interval: Interval


@dataclass(frozen=True)
class Faithfulness:
    """The fall with the words removed (higher is better), and with only them left (lower)."""

    comprehensiveness: Drop
    sufficiency: Drop


def faithfulness(
    classifier: Classifier,
    pairs: Sequence[Pair],
    found: Sequence[Attribution],
    selected: Sequence[Both[Mask]],
    seed: int,
    progress: Progress,
) -> Faithfulness:
    """Change both sentences at once, by the selection and by a random one of the same size."""
    generator = np.random.default_rng(seed)
    falls = []
    for batch in batches(len(pairs), _PAIRS_A_STEP, progress, "Testing faithfulness", "pairs"):
        indices = range(batch.start, batch.stop)
        changed = [_changed_pairs(pairs[index], selected[index], generator) for index in indices]
        distinct = list(dict.fromkeys(texts for four in changed for texts in four))
        rows = classifier.probabilities([p for p, _ in distinct], [h for _, h in distinct])
        answers = dict(zip(distinct, rows, strict=True))
        for index, four in zip(indices, changed, strict=True):
            whole = found[index]
            falls.append([(whole.probabilities - answers[texts])[whole.verdict] for texts in four])
    removed, removed_at_random, kept, kept_at_random = np.array(falls).T
    return Faithfulness(_drop(removed, removed_at_random), _drop(kept, kept_at_random))


def _changed_pairs(
    pair: Pair, selected: Both[Mask], generator: np.random.Generator
) -> list[Both[str]]:
    chance = [_random_like(pair.tokens[side], selected[side], generator) for side in SIDES]
    return [
        (keeping(pair, 0, masks[0] == keep), keeping(pair, 1, masks[1] == keep))
        for keep in (False, True)
        for masks in (selected, chance)
    ]


def _random_like(tokens: Sequence[Token], selected: Mask, generator: np.random.Generator) -> Mask:
    """Take as many random content words; if they run out, other words, and then punctuation."""
    rank = content_words(tokens).astype(int) + [token.is_word for token in tokens]
    mask = np.zeros(len(tokens), bool)
    mask[np.argsort(-rank - generator.random(len(tokens)))[: selected.sum()]] = True
    return mask


def _drop(selected: Doubles, random: Doubles) -> Drop:
    return Drop(float(selected.mean()), float(random.mean()), mean_interval(selected - random))
