"""Score a claim's support and its unsupported words, and calibrate the score to a team's labels.

`benchmarks/fit_scorer.py` makes the shipped weights. `default` also reads the states of the
default model; `general` needs only probabilities, and serves every other.
"""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit

from crossgloss.checking.features import CLAIM_FEATURES, ClaimFeatures
from crossgloss.core.arrays import Doubles, Floats
from crossgloss.core.errors import InputError
from crossgloss.core.results import Result, adapter
from crossgloss.files.manifest import read_manifest, require_version
from crossgloss.files.opening import FilePath, read_text
from crossgloss.files.output import replacing_file
from crossgloss.nli.classifier import ModelOutput

KIND, FORMAT = "scorers", 1
SHIPPED = Path(__file__).with_name("scorers")

_LEEWAY = 2
_SURE = 0.95

_KIND, _FORMAT = "calibration", 1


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

    def __call__(self, features: ClaimFeatures, output: ModelOutput) -> tuple[float, Doubles]:
        """Return the claim's log-odds of support, and each token's risk of being unsupported."""
        words = self.word_log_odds(features, output)
        inputs = self.claim_inputs(features, output, words)
        log_odds = float(np.append(inputs, 1) @ self.weights["claim"])
        named = dict(zip(CLAIM_FEATURES, features.claim, strict=True))
        if named["contradiction"] >= _SURE and named["best_share"] >= _SURE:
            # One sentence has the claim's very terms and denies it, so the overlap is no comfort.
            log_odds = min(log_odds, -named["contradiction_log_odds"])
        if "summary" not in self.weights:
            # The weights were fitted to another model, so they may not overrule this one's no.
            log_odds = min(log_odds, max(named["entailment_log_odds"] + _LEEWAY, -1))
        return log_odds, expit(words)

    def word_log_odds(self, features: ClaimFeatures, output: ModelOutput) -> Doubles:
        """Score each token by its own and its claim's features, and by its states."""
        log_odds: Doubles = word_inputs(features) @ self.weights["words"]
        if "read" in self.weights and output.states is not None:
            states = normalised(output.states[len(output.states) - len(log_odds) :])
            hidden = np.maximum(states @ self.weights["read"] + self.weights["read_bias"], 0)
            log_odds = log_odds + smoothed(hidden @ self.weights["mark"])
        return log_odds

    def claim_inputs(self, features: ClaimFeatures, output: ModelOutput, words: Doubles) -> Doubles:
        """Join the claim's features with what the head makes of its words and of the whole."""
        if "summary" not in self.weights or output.summary is None:
            return features.claim
        whole = (
            normalised(output.summary) @ self.weights["summary"] + self.weights["summary_bias"][0]
        )
        return np.append(features.claim, [whole, words.max(), np.sort(words)[-5:].mean()])


def word_inputs(features: ClaimFeatures) -> Doubles:
    """Put the claim's features, and a 1, beside each token's own."""
    shared = np.tile(np.append(features.claim, 1), (len(features.words), 1))
    return np.hstack([features.words, shared])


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


@dataclass(frozen=True)
class Calibration(Result):
    """Platt's scaling of the support's log-odds.

    Attributes:
        slope: What the log-odds are multiplied by.
        intercept: What is then added.
        threshold: The cut at which both kinds of error count alike.
        model: The model that it was fitted for.
        weights: That model's fingerprint, if it has one.
        rows: How many labelled rows it rests on.
    """

    slope: float = 1.0
    intercept: float = 0.0
    threshold: float = 0.5
    model: str = ""
    weights: str = ""
    rows: int = 0

    def __call__(self, log_odds: float) -> float:
        """Turn log-odds into a probability."""
        return float(expit(self.slope * log_odds + self.intercept))

    def save(self, path: FilePath) -> None:
        """Write the file that `calibration=` takes."""
        fields = {"kind": _KIND, "format": _FORMAT, **asdict(self)}
        with replacing_file(path) as temporary:
            temporary.write_text(json.dumps(fields, indent=2) + "\n", "utf-8")


def read_calibration(path: FilePath) -> Calibration:
    """Read what `Calibration.save` wrote."""
    text = read_text(path)
    wrong = InputError("this is not a calibration; make one with `claims calibrate`.", path)
    try:
        fields = json.loads(text)
        kind, version = fields["kind"], fields["format"]
        found: Calibration = adapter(Calibration).validate_python(fields)
    except (KeyError, RecursionError, TypeError, ValueError) as error:
        raise wrong from error
    require_version(_KIND, version, _FORMAT, path)
    is_sane = 0 < found.slope < 1e3 and abs(found.intercept) < 1e3 and 0 <= found.threshold <= 1
    if kind != _KIND or not is_sane or not fields.keys() >= asdict(found).keys():
        raise wrong
    return found
