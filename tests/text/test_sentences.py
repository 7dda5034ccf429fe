from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from crossgloss.text.sentences import split_sentences


def found(text):
    return [(span.kind, text[span.start : span.end]) for span in split_sentences(text)]


def test_abbreviations_numbers_and_wrapped_lines_do_not_end_a_sentence():
    sentences = ["Dr. 🐕 paid $3.50 on Jan. 5.", "It was\r\nraining.", "-5 is cold."]
    assert found(" ".join(sentences[:2]) + "\n\n" + sentences[2]) == [
        ("prose", s) for s in sentences
    ]


def test_markdown_blocks_end_sentences_and_lose_their_marks():
    text = "# Title\nLead\n- one\n- two. Three\n  1. deep\n\n> Said.\n\nPart\n---\n"
    text += "| a | b |\n|---|---|\n| 1 | 2 |\n\n```\nx. Y\n```\n***\n• c\n• d"
    assert found(text) == [
        ("heading", "Title"),
        *[("prose", words) for words in ["Lead", "one", "two.", "Three", "deep", "Said."]],
        ("heading", "Part"),
        ("heading", "| a | b |"),
        ("row", "| 1 | 2 |"),
        ("code", "```\nx. Y\n```"),
        ("prose", "c"),
        ("prose", "d"),
    ]


def test_a_comment_is_not_prose():
    comment = "<!-- Not this.\n\nNor this. -->"
    assert found(f"One.\n{comment}\nTwo.") == [
        ("prose", "One."),
        ("code", comment),
        ("prose", "Two."),
    ]


@given(st.text('aB .?"\n\r#->|`=犬。🐕\u0301\u2028', max_size=80))
def test_every_letter_falls_into_exactly_one_sentence(text):
    spans = split_sentences(text)
    assert all(first.end <= second.start for first, second in pairwise(spans))
    kept = "".join(text[span.start : span.end] for span in spans)
    assert list(filter(str.isalpha, kept)) == list(filter(str.isalpha, text))
