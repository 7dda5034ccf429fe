import math
from itertools import product

import numpy as np
import pytest
from lime.lime_text import LimeTextExplainer
from sklearn.linear_model import Ridge

from crossgloss import Explainer

LABELS = ["entailment", "not_entailment"]


def sentence(words):
    return " ".join(f"w{number}" for number in range(words))


def share(text):
    """A probability above one half for the whole sentence, with interactions between words."""
    present = [int(word[1:]) for word in text.replace(".", "").split()]
    logit = sum(math.sin(3 * n) for n in present) + 2 * ({1, 2} <= set(present)) - len(present) / 9
    return 1 / (1 + math.exp(-logit))


def model(premises, hypotheses):
    return [[share(premise), 1 - share(premise)] for premise in premises]


def exact(words):
    """The ridge fit over all masks, weighted as the package's 5,000 samples are on average."""
    masks = np.array(list(product((1, 0), repeat=words)))
    kept = masks.sum(axis=1)
    weights = np.sqrt(np.exp(-((100 * (1 - np.sqrt(kept / words))) ** 2) / 25**2))
    weights[1:] *= [4999 / words / math.comb(words, count) for count in kept[1:]]
    values = [share(" ".join(f"w{n}" for n in np.flatnonzero(mask))) for mask in masks]
    return Ridge(alpha=1).fit(masks, values, sample_weight=weights).coef_


def ours(text, **options):
    found = Explainer(model, labels=LABELS, method="lime", **options).explain(text, "x")
    assert found.label == "entailment"
    return np.array([(token.score, token.standard_error) for token in found.premise.tokens]).T


def package(text, seed):
    explainer = LimeTextExplainer(
        bow=False, mask_string="", feature_selection="none", random_state=seed
    )
    found = explainer.explain_instance(text, lambda texts: np.array(model(texts, None)), labels=[0])
    return np.array([weight for _, weight in sorted(found.as_map()[0])])


def test_a_short_sentence_gets_the_exact_answer():
    scores, errors = ours(sentence(5) + ".")
    np.testing.assert_allclose(scores, [*exact(5), 0], atol=1e-9)
    assert not errors.any()


def test_five_words_cost_at_most_32_calls(moods):
    moods.explainer(method="lime").explain("Two kids smiling at me.", "frowning")
    assert sum(hypothesis == "frowning" for _, hypothesis in moods.seen) == 32


def test_the_package_estimates_the_same_and_no_better():
    text, truth = sentence(12), exact(12)
    theirs = np.mean([np.linalg.norm(package(text, seed) - truth) for seed in range(3)])
    mine = np.mean([np.linalg.norm(ours(text, seed=seed)[0] - truth) for seed in range(6)])
    assert mine <= theirs < 0.1 * np.linalg.norm(truth)


def test_the_surrogate_beats_the_plain_fit_on_the_same_calls(monkeypatch):
    def error():
        runs = [ours(sentence(12), seed=seed, max_calls=300)[0] for seed in range(3)]
        return np.linalg.norm(runs - exact(12))

    guessed = error()
    monkeypatch.setattr("crossgloss.explainers.methods.lime._SURROGATE_WORDS", ())
    assert guessed < error() / 2


def test_standard_errors_match_the_real_error():
    runs = np.array([ours(sentence(12), seed=seed, max_calls=200) for seed in range(20)])
    real = np.sqrt(((runs[:, 0] - exact(12)) ** 2).mean())
    assert runs[:, 1].mean() == pytest.approx(real, rel=0.3)


def test_a_starved_run_says_so(moods):
    found = moods.explainer(method="lime", max_calls=10).explain(sentence(20), "x")
    assert "allow more calls" in found.notes[0]
