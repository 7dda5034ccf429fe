from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossgloss.text.words import fold, split_words, tokenize


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "She doesn't  see 🐕, kutya\u0301k.",
            ["She", "doesn't", "see", "🐕", ",", "kutya\u0301k", "."],
        ),
        ("-Nagy-Britannia- 'x' a_b", ["-", "Nagy-Britannia", "-", "'", "x", "'", "a", "_", "b"]),
        ("他说ok น้ำ", ["他", "说", "ok", "น้", "ำ"]),
        ("👩‍👩‍👧\u200b!", ["👩‍👩‍👧", "!"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
    ],
)
def test_known_splits(text, expected):
    assert [token.text for token in tokenize(text)] == expected


@given(st.text())
def test_tokens_are_slices_in_order_and_lose_no_letter(text):
    tokens = tokenize(text)
    assert all(text[token.start : token.end] == token.text for token in tokens)
    assert all(left.end <= right.start for left, right in pairwise(tokens))
    joined = "".join(token.text for token in tokens)
    assert list(filter(str.isalnum, joined)) == list(filter(str.isalnum, text))


@settings(max_examples=400)
@given(st.text("aé1²他-'.,_\u0301 ", max_size=6) | st.text(max_size=3))
def test_the_quick_split_equals_the_full_one(text):
    assert split_words(text) == [token.text for token in tokenize(text) if token.is_word]


def test_folding_ignores_case_and_composition():
    assert fold("KUTYA\u0301K") == "kutyák"
