import numpy as np
import pytest

from crossgloss.nli.highlights.explanation import Link, ScoredToken, Sentence
from crossgloss.nli.highlights.links import contrasts, oppositions, strongest_links, worth_showing
from crossgloss.nli.highlights.selection import Selection, emphasize
from crossgloss.text.words import tokenize

TOKENS = tokenize("one two three four")
SCORES = np.array([0.2, 0.05, -0.4, np.nan])


@pytest.mark.parametrize(
    ("selection", "side", "label", "expected"),
    [
        (Selection(0.5, 0.1), 0, "entailment", [0]),
        (Selection(0.5, 0.1), 1, "neutral", [0, 1]),
        (Selection(0.5, 0.1), 0, "neutral", []),
        (Selection(0.5, 0.1, clears_neutral=False), 0, "neutral", [0]),
        (Selection(0.5, 0.1, "absolute"), 1, "neutral", [0]),
        (Selection(0.5, 0.5, "diluted"), 1, "neutral", [0]),
        (Selection(0.2, 0.2, entailment_weight=2), 1, "entailment", [0, 1]),
        (Selection(0.2, 0.2, entailment_weight=2), 1, "contradiction", [0]),
        (Selection(0, 0), 1, "neutral", [0, 1]),
    ],
)
def test_selection(selection, side, label, expected):
    assert np.flatnonzero(selection.select(TOKENS, SCORES, side, label)).tolist() == expected


def test_dilution_asks_more_where_many_words_compete():
    rule = Selection(0.3, 0.3, "diluted")
    assert rule.select(TOKENS, np.array([1, 0.4, 0, 0]), 1, "neutral")[1]
    assert not rule.select(TOKENS, np.array([1, 0.4, 0.9, 0.9]), 1, "neutral")[1]


def emphasis(text, *scores):
    tokens = tokenize(text)
    found = emphasize(tokens, np.array(scores, float))
    return {token.text: value for token, value in zip(tokens, found, strict=True)}


def test_of_equal_scores_content_words_lead_and_punctuation_gets_nothing():
    found = emphasis("The , dog , in , snow", 1, 1, 1, 1, 1, 1, 1)
    assert found["dog"] == found["snow"] == 1
    assert 1 > found["The"] == found["in"] > found[","] == 0


def test_a_word_between_two_strong_ones_gains_more_than_one_beside_a_single_one():
    bridged = emphasis("cracks in walls", 1, 0, 1)["in"]
    trailing = emphasis("cracks in walls", 1, 0, 0)["in"]
    leading = emphasis("cracks in walls", 0, 0, 1)["in"]
    assert 1 > bridged > trailing > leading == 0


def test_emphasis_ignores_scale_and_negative_scores_and_leaves_unseen_words_unseen():
    found = emphasis("red kites fly high", 2, 4, 0, np.nan)
    assert emphasis("red kites fly high", 10, 20, -7, np.nan) == pytest.approx(found, nan_ok=True)
    assert (found["kites"], np.isnan(found["high"])) == (1, True)


def test_links_use_each_word_once_and_leave_out_weak_ones():
    affinity = np.array([[4, 3, 0], [3, 2, np.nan], [0, 0, 0.1]])
    assert strongest_links(affinity, 10) == (Link(10, 0, 1.0), Link(11, 1, 0.5))
    assert strongest_links(np.zeros((2, 2))) == ()


def test_a_weaker_link_is_shown_only_between_selected_words():
    words = Sentence("abc", tuple(ScoredToken("abc"[n], n, n + 1, 1, n == 2) for n in range(3)))
    links = Link(0, 0, 1), Link(1, 2, 0.9), Link(2, 2, 0.5)
    assert worth_showing(links, words, words) == (links[0], links[2])


def test_contrast_is_between_counterparts_that_differ():
    premise = np.eye(5)[:3]
    hypothesis = np.array([premise[1], premise[2] + np.eye(5)[4], premise[0]])
    found = contrasts(premise, hypothesis)
    assert divmod(found.argmax(), 3) == (2, 1)
    assert found[1, 0] == pytest.approx(0)
    np.testing.assert_allclose(contrasts(premise + 9, hypothesis + 9), found, atol=1e-9)


@pytest.mark.parametrize(
    ("labels", "probabilities", "strongest"),
    [
        (["entailment", "contradiction"], [0.1, 0.9], "opposites"),
        (["entailment", "contradiction"], [1.0, 0.0], "synonyms"),
        (["yes", "no"], [0.1, 0.9], "synonyms"),
    ],
)
def test_synonyms_give_way_to_opposites_unless_they_entail(labels, probabilities, strongest):
    exchange = {"synonyms": [0.9, -0.9], "opposites": [-0.2, 0.2]}
    weights = oppositions(np.array([[*exchange.values()]]), np.array(probabilities), labels)
    assert [*exchange][weights.argmax()] == strongest
