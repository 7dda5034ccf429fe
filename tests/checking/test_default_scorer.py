"""The default model's scorer, on outputs that `benchmarks/record_outputs.py` stored."""

import json
from pathlib import Path

import numpy as np
import pytest

from crossgloss import Checker, Traits
from crossgloss.nli.classifier import ModelOutput

SAMPLE = Path(__file__).parents[2] / "examples" / "checking"
RECORDED = np.load(Path(__file__).with_name("recorded") / "default_model.npz")
ABOUT = json.loads(str(RECORDED["about"]))


class RecordedModel:
    """Answers as the default model did. A pair that it never read is an error."""

    labels = tuple(ABOUT["labels"])

    def __init__(self, fingerprint):
        self.traits = Traits("recorded", fingerprint=fingerprint)

    def inspect(self, pairs):
        numbers = [ABOUT["pairs"].index(list(pair.texts)) for pair in pairs]
        parts = ("log_probabilities", "states", "summary")
        return [ModelOutput(*(RECORDED[f"{n}.{p}"].astype("f4") for p in parts)) for n in numbers]

    def probabilities(self, premises, hypotheses):
        raise AssertionError("the scorer needs the states too")


def check(fingerprint):
    return Checker(RecordedModel(fingerprint)).check(SAMPLE / "summary.txt", SAMPLE / "notice.md")


def test_the_true_claims_pass_and_the_false_words_are_marked():
    checked = check(ABOUT["fingerprint"])
    found = [
        (claim.verdict, claim.support, *(checked.text[s.start : s.end] for s in claim.unsupported))
        for claim in checked.claims
    ]
    assert found == [
        ("supported", pytest.approx(0.954, abs=0.003)),
        ("supported", pytest.approx(0.974, abs=0.003)),
        ("not_found", pytest.approx(0.038, abs=0.003), "will cost £1.2 million"),
        ("supported", pytest.approx(0.925, abs=0.003)),
        ("contradicted", pytest.approx(0.068, abs=0.003), "The gym will also be shut"),
        ("not_found", pytest.approx(0.067, abs=0.003), "A new slide will be installed"),
    ]


def test_other_weights_get_the_general_scorer():
    own, general = ([c.support for c in check(name).claims] for name in (ABOUT["fingerprint"], ""))
    assert general != pytest.approx(own, abs=0.01)
    assert np.array_equal(np.array(general) > 0.5, np.array(own) > 0.5)
