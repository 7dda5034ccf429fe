"""Find which words stand against each other, and pick the few links that are worth showing."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, softmax

from crossgloss.core.arrays import Doubles
from crossgloss.nli.highlights.explanation import Link, Sentence

_MAX_LINKS = 3
_WEAKEST_SHARE = 0.3
_MATCH_TEMPERATURE = 0.05
_OPPOSITION_SHARPNESS = 32


def contrasts(premise: Doubles, hypothesis: Doubles) -> Doubles:
    """Measure how far two tokens' states are each other's best match, and yet differ."""
    # A model's states tend to share one direction, which would make every cosine high.
    states = np.concatenate([premise, hypothesis])
    states -= states.mean(axis=0)
    states /= np.linalg.norm(states, axis=1, keepdims=True).clip(min=1e-30)
    cosines = states[: len(premise)] @ states[len(premise) :].T
    forward, backward = (softmax(cosines / _MATCH_TEMPERATURE, axis=axis) for axis in (0, 1))
    result: Doubles = np.sqrt(forward * backward) * (1 - cosines)
    return result


def oppositions(exchange: Doubles, probabilities: Doubles, labels: Sequence[str]) -> Doubles:
    """Weigh each two words by `exchange`, what they add to the logits together.

    Synonyms move the logits as far as opposites do, but towards entailment. So the more the model
    doubts entailment, the less a pair counts that speaks for it.
    """
    weights: Doubles = np.sqrt(np.linalg.norm(exchange, axis=2))
    if "entailment" in labels:
        column = labels.index("entailment")
        doubt = 1 - probabilities[column]
        weights *= expit(-_OPPOSITION_SHARPNESS * doubt * exchange[..., column])
    return weights


def strongest_links(affinity: Doubles, first_premise_token: int = 0) -> tuple[Link, ...]:
    """Take links greedily, each word at most once. A score is a share of the strongest link's."""
    remaining = np.nan_to_num(affinity)
    strongest = remaining.max()
    links: list[Link] = []
    while len(links) < _MAX_LINKS and remaining.max() > max(_WEAKEST_SHARE * strongest, 0):
        row, column = divmod(int(remaining.argmax()), remaining.shape[1])
        links.append(Link(first_premise_token + row, column, float(remaining.max() / strongest)))
        remaining[row, :] = remaining[:, column] = 0
    return tuple(links)


def worth_showing(
    links: Sequence[Link], premise: Sentence, hypothesis: Sentence
) -> tuple[Link, ...]:
    """Keep the strongest link, and of the others those that join two selected words."""
    others = (
        link
        for link in links[1:]
        if premise.tokens[link.premise].selected and hypothesis.tokens[link.hypothesis].selected
    )
    return (*links[:1], *others)
