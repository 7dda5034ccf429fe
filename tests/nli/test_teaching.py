import json

import numpy as np
import pytest

from crossgloss import InputError, Vectors, load_classifier
from crossgloss.core.progress import no_progress
from crossgloss.nli.data.labelled import LabelledPair
from crossgloss.nli.pairs import Pair
from crossgloss.nli.training.teaching import made_pairs, taught

LABELS = ["entailment", "neutral", "contradiction"]


def constant(probabilities, labels):
    return load_classifier(lambda premises, _: [probabilities] * len(premises), labels=labels)


def test_made_pairs_are_new_and_keep_a_given_premise(toy):
    given = [Pair(f"The {a} is wet.", f"The {a} is dry.") for a in ("dog", "cat", "horse", "bird")]
    made = made_pairs(given, 12, Vectors.load(toy / "vectors.txt"), seed=0)
    assert len(set(made)) == len(made) > 6
    assert not set(made) & set(given)
    assert {pair.premise for pair in made} <= {pair.premise for pair in given}
    hypotheses = {pair.hypothesis for pair in given}
    assert {pair.hypothesis in hypotheses for pair in made} == {True, False}


def test_targets_on_a_case_worked_by_hand():
    # Neutral and contradiction add up to 0.8, and the roots of 0.2 and 0.8 are as 1 to 2.
    teacher = constant([0.5, 0.2, 0.3], ["contradiction", "entailment", "neutral"])
    example = LabelledPair("1", Pair("a", "b"), "entailment")
    labels = ["entailment", "not_entailment"]
    given, made = taught(teacher, [example], [Pair("a", "c")], labels, no_progress)
    assert given.targets == pytest.approx((0.3 + 0.7 / 3, 1.4 / 3))
    assert (made.label, made.targets) == ("not_entailment", pytest.approx((1 / 3, 2 / 3)))


def test_a_teacher_must_tell_the_labels_apart():
    teacher = constant([0.5, 0.5], ["entailment", "not_entailment"])
    with pytest.raises(InputError, match="tells these apart"):
        taught(teacher, [], [], LABELS, no_progress)


def test_a_teacher_mends_labels_that_say_nothing(toy, train, models, tmp_path):
    rows = list(map(json.loads, (toy / "train.jsonl").read_text().splitlines()))
    labels = np.random.default_rng(0).choice(LABELS, len(rows))
    noise = [row | {"label": label} for row, label in zip(rows, labels.tolist(), strict=True)]
    options = {"data": noise, "rate": 0.02, "epochs": 4}
    alone = train(tmp_path / "alone", **options)
    pupil = train(tmp_path / "pupil", teacher=models["aligned"], made_pairs=100, **options)
    assert alone.best.accuracy < 0.6
    assert pupil.best.accuracy > 0.9
