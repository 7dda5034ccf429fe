"""Methods of one's own, the minimal selection, and the smallest edit."""

import numpy as np
import pytest

import crossgloss
from crossgloss import Attribution, Method, Selection
from crossgloss.explainers.registry import METHODS

LABELS = ["entailment", "neutral", "contradiction"]
PAIR = "The old ferry in the harbour is red.", "The ferry in the harbour is blue today."


def colours(premises, hypotheses):
    """Contradict blue with red, and entail red with red."""
    pairs = zip(premises, hypotheses, strict=True)
    labels = [1 if "red" not in p else 2 if "blue" in h else int("red" not in h) for p, h in pairs]
    return 0.05 + 0.85 * np.eye(3)[labels]


def by_length(classifier, pairs, settings):
    rows = classifier.probabilities(*zip(*(pair.texts for pair in pairs), strict=True))
    return [
        Attribution(
            row, tuple(np.array([len(t.text) for t in side], float) for side in pair.tokens)
        )
        for row, pair in zip(rows, pairs, strict=True)
    ]


def test_a_new_method_takes_one_function_and_one_line(monkeypatch):
    monkeypatch.setattr(METHODS, "_entries", dict(METHODS._entries))
    crossgloss.register_explainer(Method("length", by_length, Selection(1, 1)))
    options = {"model": colours, "labels": LABELS}
    assert crossgloss.explain(*PAIR, method="length", **options).premise.selected == ["harbour"]
    rows = [(*PAIR, "contradiction")]
    assert list(crossgloss.evaluate_classifier(rows, methods=["length"], **options).methods) == [
        "length"
    ]
    assert next(crossgloss.explain_rows(rows, method="length", **options)).method == "length"


def test_the_minimal_selection_is_the_two_words_that_decide():
    found = crossgloss.explain(*PAIR, model=colours, labels=LABELS, selection="minimal")
    assert (found.premise.selected, found.hypothesis.selected) == (["red"], ["blue"])


@pytest.mark.parametrize(
    ("hypothesis", "edited"), [(PAIR[1], PAIR[1].replace("blue", "red")), ("It is red.", None)]
)
def test_a_contradiction_gets_the_smallest_edit_that_removes_it(hypothesis, edited):
    found = crossgloss.explain(PAIR[0], hypothesis, model=colours, labels=LABELS, edit=True)
    assert (found.edit and found.edit.hypothesis) == edited
    assert crossgloss.Explanation.from_dict(found.to_dict()) == found
