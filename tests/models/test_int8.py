"""The models that we choose or recommend give in 8-bit integers what transformers gives in float32.

To run that side takes a minute, so it is stored. Run this file to store it again.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from crossgloss.checking.options import CHECKING_MODEL
from crossgloss.nli.loading import load_classifier, load_for_reading
from crossgloss.nli.options import DEFAULT_MODEL, MULTILINGUAL_MODEL

MODELS = [
    CHECKING_MODEL,
    MULTILINGUAL_MODEL,
    DEFAULT_MODEL,
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
]
STORED = Path(__file__).with_name("float32.json")
# Dropped hedges and conditions leave a model in doubt, and there rounding shows most.
HEDGES = Path(__file__).parents[2] / "benchmarks" / "claims" / "hedges.jsonl"
ROWS = [json.loads(line) for line in HEDGES.read_text("utf-8").splitlines()]
PAIRS = [row["evidence"] for row in ROWS], [row["claims"][1]["text"] for row in ROWS]


@pytest.mark.avx2
@pytest.mark.defaults
@pytest.mark.parametrize("name", MODELS)
def test_probabilities_stay_within_two_points_on_average(name):
    model = load_for_reading(name, None, "cpu")
    assert model.traits.arithmetic == "int8"
    errors = np.abs(model.probabilities(*PAIRS) - json.loads(STORED.read_text())[name])
    assert errors.mean() < 0.02


if __name__ == "__main__":
    found = {name: load_classifier(name).probabilities(*PAIRS).round(4).tolist() for name in MODELS}
    STORED.write_text(json.dumps(found) + "\n")
