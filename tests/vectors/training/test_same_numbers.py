"""One thread and one seed give the vectors that they gave when `same_numbers.npz` was written.

The tolerance allows for the order of additions, which depends on the CPU's lane width. After a
deliberate change to the arithmetic or the random draws, run this file to write the numbers afresh.
"""

import random
from pathlib import Path

import numpy as np
import pytest

from crossgloss import train_vectors

STORED = Path(__file__).with_name("same_numbers.npz")
SAMPLING = {"negative": 5, "subsample": 0.01}
MODELS = {
    "skipgram": SAMPLING,
    "cbow": SAMPLING | {"architecture": "cbow"},
    "hs": SAMPLING | {"hs": True, "negative": 0},
    "subwords": SAMPLING | {"subwords": True, "min_ngram": 3, "max_ngram": 6},
    "lbl-skipgram": SAMPLING | {"architecture": "lbl-skipgram"},
    "lbl-cbow": SAMPLING | {"architecture": "lbl-cbow"},
    "glove": {"architecture": "glove", "x_max": 10},
}


def train(model):
    chance = random.Random(0)
    starts = list(range(20)) * 20
    sentences = [[f"word{start + chance.randrange(6)}" for _ in range(8)] for start in starts]
    common = {"dim": 20, "window": 3, "epochs": 2, "rate": 0.025, "seed": 1, "threads": 1}
    return train_vectors(sentences, **common, **MODELS[model]).matrix


@pytest.mark.parametrize("model", MODELS)
def test_one_thread_gives_the_stored_vectors(model):
    with np.load(STORED) as stored:
        np.testing.assert_allclose(train(model), stored[model], atol=1e-5)


if __name__ == "__main__":
    np.savez(STORED, **{model: train(model) for model in MODELS})
