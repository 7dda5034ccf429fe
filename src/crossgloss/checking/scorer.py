"""Score a claim's support, whether it is contradicted, and each of its words.

`benchmarks/fit_scorer.py` makes the shipped weights. Those of the two default models also read the
model's states. The `general` ones need only probabilities, and serve every other model.
"""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit, logit

from crossgloss.checking.features import ClaimFeatures
from crossgloss.core.arrays import Doubles, Floats
from crossgloss.files.manifest import read_manifest
from crossgloss.nli.classifier import ModelOutput

KIND, FORMAT = "scorers", 2
SHIPPED = Path(__file__).with_name("scorers")
GENERAL = "general"

LEEWAY = 2.0
"""How far the general scorer may raise a model's log-odds of entailment."""

_SLIP = 2.0

HEAD_FEATURES = ("whole", "worst_words", "nearness")
WORD_HEADS = ("risk", "risk_nearby", "risk_around", "nearness")
ALIGNING_DEPTH = 0
"""Which of a model's kept depths pairs the claim's words with the premise's."""


@dataclass(frozen=True)
class Reading:
    """All that is needed of a pass, which is small enough to keep. Without states some are empty.

    Attributes:
        log_probabilities: The model's own, by label.
        affinity: By token of the hypothesis and of the premise.
        whole: The log-odds of support that a head finds in the states.
        words: The log-odds that a head finds for each token of the hypothesis being unsupported.
    """

    log_probabilities: Doubles
    affinity: Any
    whole: Floats
    words: Floats

    @classmethod
    def of_risks(cls, risks: Doubles) -> "Reading":
        """Take the word of a model that marks tokens: a claim fails as surely as its worst one."""
        risks, nothing = risks.clip(1e-9, 1 - 1e-9), np.zeros(0, np.float32)
        worst = risks.max()
        return cls(np.log([1 - worst, worst]), nothing, nothing, logit(risks).astype(np.float32))


@dataclass(frozen=True)
class Scores:
    """The log-odds of `support`, and of `contradiction` if there is none; each token's risk.

    If the model `has_marked` the tokens itself, the risks are its own.
    """

    support: float
    contradiction: float
    risks: Doubles
    has_marked: bool = False


@dataclass(frozen=True)
class Scorer:
    """Heads on a model's states, and logistic models that join them with a claim's features.

    The weights of `words`, `support` and `contradiction` have a row for evidence in the claim's
    language and one for evidence in another. Each ends with the bias.
    A scorer that `is_trusting` takes the model's own probability as the support.
    """

    weights: dict[str, Floats]
    is_trusting: bool = False

    @property
    def word_threshold(self) -> float:
        """In a claim that fails, the words with this share of the highest risk are marked."""
        return float(self.weights["word_threshold"][0])

    @cached_property
    def digest(self) -> str:
        """Names the weights."""
        parts = (self.weights[name].tobytes() for name in sorted(self.weights))
        return hashlib.sha256(b"".join(parts)).hexdigest()[:8]

    def read(self, output: ModelOutput) -> Reading:
        """Apply the heads."""
        nothing, weights = np.zeros(0, np.float32), self.weights
        affinity = nothing if output.affinity is None else output.affinity[ALIGNING_DEPTH]
        whole = words = nothing
        if "whole" in weights and output.states is not None:
            whole = whole_inputs(output) @ weights["whole"] + weights["whole_bias"]
            hidden = token_inputs(output) @ weights["hidden"] + weights["hidden_bias"]
            words = np.maximum(hidden, 0) @ weights["mark"]
        return Reading(output.log_probabilities, affinity.astype(np.float16), whole, words)

    def __call__(self, features: ClaimFeatures, reading: Reading) -> Scores:
        """Score one claim."""
        row, inputs = int(features.is_crossed), claim_inputs(features, reading)
        support, denial = (
            float(inputs @ self.weights[k][row]) for k in ("support", "contradiction")
        )
        if self.is_trusting:
            support = float(features.claim[0])
        elif not reading.whole.size:
            # The weights were fitted to other models, so they may not overrule this one's no.
            support = min(support, max(features.claim[0] + LEEWAY, -1))
        if features.has_slip:
            # Models read 1,250 and 1.25 alike, and the rows have too few such claims to learn from.
            support, denial = min(support, -_SLIP), _SLIP
        if self.is_trusting and reading.words.size:
            return Scores(support, denial, expit(reading.words.astype(float)), has_marked=True)
        risks = expit(word_inputs(features, reading) @ self.weights["words"][row])
        return Scores(support, denial, risks)


def whole_inputs(output: ModelOutput) -> Floats:
    """Join the state of the whole with the mean of the hypothesis's tokens."""
    return np.append(_normalised(output.summary), _normalised(output.states).mean(axis=0))


def token_inputs(output: ModelOutput) -> Floats:
    """Give each token's states at the two lower depths."""
    states = _normalised(output.states)
    return states[:, :2].reshape(len(states), -1)


def claim_inputs(features: ClaimFeatures, reading: Reading) -> Doubles:
    """Put what the heads found, and a 1, after the claim's features."""
    if not reading.whole.size:
        return np.append(features.claim, 1)
    words = _own(features, reading.words)
    nearest = _own(features, reading.affinity).max(axis=1).astype(float)
    heads = *reading.whole, np.sort(words)[-5:].mean(), nearest.mean()
    return np.append(features.claim, [*heads, 1])


def word_inputs(features: ClaimFeatures, reading: Reading) -> Doubles:
    """Put what the heads found, and a 1, after each token's features."""
    columns = [features.words]
    if reading.whole.size:
        words = _own(features, reading.words)
        # People mark phrases, so a token's neighbours tell of it too.
        around = [
            np.convolve(np.pad(words, n, "edge"), np.ones(2 * n + 1), "valid") for n in (1, 4)
        ]
        columns += [words, *around, _own(features, reading.affinity).max(axis=1)]
    return np.column_stack([*columns, np.ones(len(features.words))])


def _own(features: ClaimFeatures, by_token: Any) -> Any:
    """Leave out the tokens of what was put before the statement."""
    return by_token[-len(features.words) :]


def _normalised(states: Any) -> Floats:
    """Scale each state to length 1, with its few outlying values clipped."""
    states = states.astype(np.float32).clip(-4, 4)
    return np.asarray(states / np.linalg.norm(states, axis=-1, keepdims=True).clip(min=1e-6))


def shipped_fingerprint(model: str) -> str:
    """Name the weights of a default model for which a scorer was fitted."""
    return next(each["fingerprint"] for each in _shipped().values() if each["model"] == model)


@cache
def scorer_for(fingerprint: str) -> Scorer:
    """Load the scorer for the model with these weights."""
    names = (name for name, each in _shipped().items() if each["fingerprint"] == fingerprint)
    return Scorer(load_file(SHIPPED / f"{next(names, GENERAL)}.safetensors"))


def _shipped() -> dict[str, dict[str, str]]:
    return dict(read_manifest(SHIPPED, KIND, FORMAT)["models"])
