from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossgloss import InputError
from crossgloss.nli.windows import deciding_window, relevance, split_windows
from crossgloss.text.words import tokenize

LABELS = ("entailment", "neutral", "contradiction")


def count(text):
    return len(tokenize(text))


def texts(text, size):
    return [text[window.start : window.end] for window in split_windows(text, count, size)]


@given(st.text("ab .!\n犬。", max_size=200), st.integers(1, 30))
def test_windows_fit_and_cover_every_token(text, size):
    windows = split_windows(text, count, size)
    assert all(count(text[window.start : window.end]) <= size for window in windows)
    assert all(a.start < b.start and a.end < b.end for a, b in pairwise(windows))
    for token in tokenize(text):
        assert any(window.start <= token.start and token.end <= window.end for window in windows)


def test_windows_hold_whole_sentences_and_overlap():
    assert texts("We go. So do. Us too. Me no.", 7) == [
        "We go. So do.",
        "So do. Us too.",
        "Us too. Me no.",
    ]
    assert texts("Ab. Cd. Ef. Gh. Ij.", 99) == ["Ab. Cd. Ef. Gh.", "Cd. Ef. Gh. Ij."]


def test_only_an_overlong_sentence_is_cut():
    assert texts("a b c d e f", 4) == ["a b c d", "c d e f"]


def test_a_word_that_fits_no_window_is_refused():
    with pytest.raises(InputError, match="word of 50 characters, at offset 3"):
        split_windows("ab " + "x" * 50, len, 10)


def test_entailment_wins_and_otherwise_the_relevant_window():
    unrelated, relevant, entailing = [0, 0.01, 0.99], [0.1, 0.6, 0.3], [0.5, 0.3, 0.2]
    weights = relevance(["the sea is wide", "the Bridge is old", "the end"], "the bridge is new")
    assert deciding_window(LABELS, np.array([unrelated, relevant, unrelated]), weights) == 1
    assert deciding_window(LABELS, np.array([unrelated, relevant, entailing]), weights) == 2
