"""From a model's pass and plain signs to a claim's support, and to its unsupported words.

`benchmarks/fit_scorer.py` makes the shipped weights. `default` also reads the states of the
default model; `general` needs only probabilities, and serves every other.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit

from crossgloss.checking.features import CLAIM_SIGNS, Signs
from crossgloss.core.arrays import Doubles, Floats
from crossgloss.files.manifest import read_manifest
from crossgloss.nli.classifier import Inspection

KIND, FORMAT = "scorers", 1
SHIPPED = Path(__file__).with_name("scorers")

_LEEWAY = 2
_SURE = 0.95


@dataclass(frozen=True)
class Scorer:
    """Two logistic models: one for each word, and one for the claim, which sees the words' scores.

    Each row of `weights["words"]` and `weights["claim"]` ends with the bias.
    """

    weights: dict[str, Floats]

    @property
    def word_threshold(self) -> float:
        """In a claim that fails, the words with this score are marked."""
        return float(self.weights["word_threshold"][0])

    def __call__(self, signs: Signs, seen: Inspection) -> tuple[float, Doubles]:
        """Return the claim's log-odds of support, and each token's chance of being unsupported."""
        words = self.word_log_odds(signs, seen)
        inputs = self.claim_inputs(signs, seen, words)
        log_odds = float(np.append(inputs, 1) @ self.weights["claim"])
        named = dict(zip(CLAIM_SIGNS, signs.claim, strict=True))
        if named["contradiction"] >= _SURE and named["best_share"] >= _SURE:
            # One sentence has the claim's very terms and denies it, so the overlap is no comfort.
            log_odds = min(log_odds, -named["contradiction_log_odds"])
        if "summary" not in self.weights:
            # The signs were weighed against another model, so they may not overrule this one's no.
            log_odds = min(log_odds, max(named["entailment_log_odds"] + _LEEWAY, -1))
        return log_odds, expit(words)

    def word_log_odds(self, signs: Signs, seen: Inspection) -> Doubles:
        """Score each token by its signs, its claim's signs, and its states if the head fits."""
        log_odds: Doubles = word_inputs(signs) @ self.weights["words"]
        if "read" in self.weights and seen.states is not None:
            states = normalised(seen.states[len(seen.states) - len(log_odds) :])
            hidden = np.maximum(states @ self.weights["read"] + self.weights["read_bias"], 0)
            log_odds = log_odds + smoothed(hidden @ self.weights["mark"])
        return log_odds

    def claim_inputs(self, signs: Signs, seen: Inspection, words: Doubles) -> Doubles:
        """Join the claim's signs with what the head makes of its words and of the whole."""
        if "summary" not in self.weights or seen.summary is None:
            return signs.claim
        whole = normalised(seen.summary) @ self.weights["summary"] + self.weights["summary_bias"][0]
        return np.append(signs.claim, [whole, words.max(), np.sort(words)[-5:].mean()])


def word_inputs(signs: Signs) -> Doubles:
    """Put the claim's signs, and a 1, beside each token's own."""
    shared = np.tile(np.append(signs.claim, 1), (len(signs.words), 1))
    return np.hstack([signs.words, shared])


def normalised(states: Floats) -> Floats:
    """Scale each of the two layers to length 1, with its few outlying values clipped."""
    layers = states.reshape(*states.shape[:-1], 2, -1).clip(-4, 4)
    lengths = np.linalg.norm(layers, axis=-1, keepdims=True).clip(min=1e-6)
    return np.asarray(layers / lengths).reshape(states.shape)


def smoothed(scores: Doubles) -> Doubles:
    """Share each score with its neighbours, since people mark phrases."""
    return np.convolve(np.pad(scores, 2, "edge"), [0.1, 0.2, 0.4, 0.2, 0.1], "valid")


@cache
def scorer_for(fingerprint: str) -> Scorer:
    """Load the scorer for the model with these weights."""
    fits = read_manifest(SHIPPED, KIND, FORMAT)["default"]["fingerprint"] == fingerprint
    weights = load_file(SHIPPED / f"{'default' if fits else 'general'}.safetensors")
    return Scorer({name: values.astype(np.float32) for name, values in weights.items()})
