import json
import random
import string
from itertools import chain

import numpy as np
import pytest

from crossgloss import Vectors, train_classifier

LABELS = ("entailment", "neutral", "contradiction")


@pytest.fixture(scope="session")
def make_checkpoint(tmp_path_factory):
    """Save a tiny BERT with random weights, whose pieces are letters and a few words."""

    def make(labels=LABELS, seed=0, positions=128):
        import torch
        import transformers

        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "very", "cold", "dog", "cat", "the"]
        pieces += [*string.ascii_lowercase, *string.punctuation]
        pieces += [f"##{letter}" for letter in string.ascii_lowercase]
        config = transformers.BertConfig(
            vocab_size=len(pieces),
            hidden_size=16,
            num_hidden_layers=3,
            num_attention_heads=2,
            intermediate_size=16,
            max_position_embeddings=positions,
            initializer_range=0.5,
            id2label=dict(enumerate(labels)),
        )
        torch.manual_seed(seed)
        folder = tmp_path_factory.mktemp("checkpoint")
        transformers.BertForSequenceClassification(config).save_pretrained(folder)
        vocabulary = {piece: index for index, piece in enumerate(pieces)}
        transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="session")
def checkpoint(make_checkpoint):
    return make_checkpoint()


ANIMALS = ["dog", "cat", "horse", "bird"]
OPPOSITES = [("happy", "sad"), ("big", "small"), ("wet", "dry")]
GUESSES = ["hungry", "lost"]
WORDS = [*ANIMALS, *chain(*OPPOSITES), *GUESSES, "the", "is", "today", ".", "zebra"]


def toy_rows(count, seed):
    """Pairs whose label hangs on one adjective a side, which is what is highlighted."""
    chance = random.Random(seed)
    for number in range(count):
        animal, label = chance.choice(ANIMALS), LABELS[number % 3]
        state, opposite = chance.sample(chance.choice(OPPOSITES), 2)
        claim = dict(zip(LABELS, (state, chance.choice(GUESSES), opposite), strict=True))[label]
        yield {
            "premise": f"The {animal} is {state}{chance.choice(['', ' today'])}.",
            "hypothesis": f"The {animal} is {claim}.",
            "label": label,
            "premise_highlights": [[] if label == "neutral" else [3]],
            "hypothesis_highlights": [[3]],
        }


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A folder with `train.jsonl`, `dev.jsonl` and `vectors.txt` for an easy task."""
    folder = tmp_path_factory.mktemp("toy")
    for seed, (name, count) in enumerate([("train", 360), ("dev", 60)]):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, toy_rows(count, seed))))
    matrix = np.random.default_rng(0).normal(size=(len(WORDS), 16))
    Vectors(WORDS, matrix).save(folder / "vectors.txt")
    return folder


@pytest.fixture(scope="session")
def train(toy):
    def run(output, data=toy / "train.jsonl", **options):
        usual = {"vectors": toy / "vectors.txt", "hidden": 16, "batch_size": 24, "epochs": 2}
        return train_classifier(data, output, **{"dev": toy / "dev.jsonl"} | usual | options)

    return run


@pytest.fixture(scope="session")
def models(toy, train):
    """The folder of each architecture, trained with everything on."""
    for name, rate, epochs in [("lstm", 0.05, 5), ("aligned", 0.02, 4)]:
        train(toy / name, architecture=name, mil="R1,R2,R3", tagger=True, rate=rate, epochs=epochs)
    return {name: toy / name for name in ("lstm", "aligned")}


@pytest.fixture(params=["lstm", "aligned"])
def word_model(request, models):
    return models[request.param]
