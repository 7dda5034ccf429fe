import numpy as np
import pytest
from scipy.stats import entropy

from crossgloss import InputError, Vectors
from crossgloss.explainers.methods.anchors import kl_bound

WORDS = [f"w{number}" for number in range(12)]
PREMISE = " ".join(WORDS)


def needing(test):
    return lambda premise, hypothesis: 0.9 if test(set(premise.split())) else 0.1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("needed", [["w7"], ["w2", "w9"], ["w0", "w5", "w11"]])
def test_a_known_anchor_is_found(spy, needed, seed):
    model = spy(needing(set(needed).issubset))
    found = model.explainer(method="anchors", seed=seed).explain(PREMISE, "x y")
    assert (found.premise.selected, found.hypothesis.selected) == (needed, [])
    expected = {"precision": 1, "coverage": 0.5 ** len(needed), "reached": True}
    assert found.to_dict()["premise"]["anchor"] == expected


def test_either_of_two_words_is_enough(spy):
    found = (
        spy(needing({"w3", "w8"}.intersection)).explainer(method="anchors").explain(PREMISE, "x")
    )
    assert found.premise.selected in (["w3"], ["w8"])


def test_a_constant_model_is_said_to_need_no_anchor(spy):
    found = spy(lambda premise, hypothesis: 0.1).explainer(method="anchors").explain(PREMISE, "x")
    assert found.premise.selected == []
    assert "held under every change tried" in found.notes[0]


def test_a_model_that_needs_every_word(spy):
    model = spy(needing(set(WORDS).issubset))
    found = model.explainer(method="anchors").explain(PREMISE, "x")
    assert (found.premise.selected, found.premise.anchor.reached) == (WORDS, True)
    short = model.explainer(method="anchors", max_calls=30).explain(PREMISE, "x")
    assert not short.premise.anchor.reached
    assert "not reached within the budget" in short.notes[0]


def test_a_hub_models_budget_finds_a_small_anchor(spy):
    explainer = spy(needing({"w4"}.issubset)).explainer(method="anchors", max_calls=200)
    found = explainer.explain(PREMISE, "x y z")
    assert (found.premise.selected, found.premise.anchor.reached) == (["w4"], True)


def test_neighbours_are_drawn_from_the_vectors(spy):
    words = ["dog", "puppy", "barks", "sleeps", "new york"]
    vectors = Vectors(words, [[1, 0], [1, 0], [0, 1], [0, 1], [1, 1]])
    model = spy(needing(lambda seen: seen & {"dog", "puppy"} and "barks" in seen))
    unknown = model.explainer(method="anchors").explain("dog barks", "x")
    assert unknown.premise.selected == ["dog", "barks"]
    model.seen.clear()
    near = model.explainer(method="anchors", vectors=vectors).explain("dog barks", "x")
    assert near.premise.selected == ["barks"]
    assert {word for premise, _ in model.seen for word in premise.split()} == set(words[:4])


def test_options_that_would_do_nothing_are_refused(moods):
    with pytest.raises(InputError, match="needs word vectors"):
        moods.explainer(method="anchors", perturbation="neighbours")
    with pytest.raises(InputError, match="does not read word vectors"):
        moods.explainer(method="lime", vectors=Vectors(["a"], [[1]]))


@pytest.mark.parametrize("towards", [0, 1])
def test_a_bound_lies_where_the_divergence_equals_beta(towards):
    (bound,) = kl_bound(np.array([30]), np.array([40]), 3.0, towards)
    assert (bound > 0.75) == towards
    assert 40 * entropy([0.75, 0.25], [bound, 1 - bound]) == pytest.approx(3, abs=0.01)
