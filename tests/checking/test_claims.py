"""What counts as a claim, where it ends, and how its numbers are read."""

import pytest

from crossgloss import Document
from crossgloss.checking.claims import find_statements
from crossgloss.checking.terms import Terms
from crossgloss.text.quantities import find_quantities, respelt


def split(text, language="en"):
    statements, passed = find_statements(Document("text", text), language)
    return [each.normalised for each in statements], [each.reason for each in passed]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("I'm sorry for the inconvenience.", "courtesy"),
        ("I apologize for any confusion this may have caused.", "courtesy"),
        ("Thank you for reaching out.", "courtesy"),
        ("I'd recommend checking with HR to be sure.", "advice"),
        ("For the most accurate information, please contact your bank.", "advice"),
        ("You may want to consult a doctor.", "advice"),
        ("The documents don't mention sick pay, so I can't say.", "refusal"),
        ("Unfortunately, I couldn’t find any information about parking.", "refusal"),
        ("I'm sorry, but I don't have access to your account.", "refusal"),
        ("The price is not specified in the provided context.", "refusal"),
        ("Here is what the manuals say.", "introduction"),
        ("Let me check the documents.", "reasoning"),
        ("The user is asking about refunds.", "reasoning"),
        ("## Key features and benefits", "heading"),
        ("## Getting started with Python", "heading"),
        ("## Sales figures for 2023", "heading"),
        ("## Frequently asked questions", "heading"),
        ("[1] Annual report 2023", "citation"),
    ],
)
def test_what_asserts_nothing_is_no_claim(text, reason):
    assert split(text) == ([], [reason])


@pytest.mark.parametrize(
    "text",
    [
        "The documents don't mention sick pay, but staff get ten days.",
        "The documents don't mention sick pay, and the gym is free.",
        "I'd recommend contacting HR on 555 0100.",
        "I'd recommend taking aspirin daily.",
        "Contact HR to request leave.",
        "The report does not mention the leak.",
        "Kiss won the gold medal (Atlanta, 1996).",
    ],
)
def test_what_asserts_anything_is_checked_whole(text):
    assert split(text) == ([text], [])


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("### Keys expire after 90 days", "Keys expire after 90 days"),
        ("## Smoking Prevents Cancer", "Smoking Prevents Cancer"),
        ("[1] Smoking prevents cancer.", "Smoking prevents cancer."),
        ("## Sources\n\n- Milk cures cancer.", "Milk cures cancer."),
        ("I'm sorry, but the gym is shut.", "The gym is shut."),
        ("<think>\nThe gym is big.\n</think>\nThe gym is shut.", "The gym is shut."),
        ("<think>It is big</think>The gym is shut.", "The gym is shut."),
    ],
)
def test_a_claim_is_found_wherever_it_stands(text, claim):
    assert split(text)[0] == [claim]


@pytest.mark.parametrize(
    "first",
    [
        "The pool opens in May.",
        "The answer was no.",
        "The juice has vitamin C.",
        "It is sold in the U.S.",
        "Each bar weighs 50 g.",
        "It was bought by Acme Inc.",
    ],
)
def test_a_last_word_that_can_be_an_abbreviation_ends_its_sentence(first):
    assert split(f"{first} Tickets are free.")[0] == [first, "Tickets are free."]


def test_a_name_in_small_letters_may_begin_a_sentence():
    assert len(split("It is an Academy of Sciences. word2vec is a tool. iPhones are sold.")[0]) == 3


@pytest.mark.parametrize(
    "text",
    [
        "He served in the U.S. Army for years.",
        "The U.S. Senate passed the bill.",
        "Officials in the U.S. Navy said so.",
        "It was said that John F. Kennedy won the vote.",
        "The case was Roe v. Wade in Texas.",
    ],
)
def test_an_abbreviation_inside_a_sentence_does_not_end_it(text):
    assert split(text)[0] == [text]


@pytest.mark.parametrize(
    ("one", "other", "language", "are_equal"),
    [
        ("2.5 km", "2,500 metres", "en", True),
        ("44.80", "44.8", "en", True),
        ("5 000", "5,000", "en", True),
        ("80%", "0.8", "en", True),
        ("1.2 million", "1,200,000", "en", True),
        ("$1.2m", "1.2 million", "en", True),
        ("90 minutes", "1,5 Stunden", "de", True),
        ("1.25", "1,250", "de", True),
        ("1,234.5", "1.234,5", "de", True),
        ("2,000,000", "2 millió", "hu", True),
        ("1,250", "1,250", "de", False),
        ("2.5 km", "2.5 m", "en", False),
        ("2.5 km", "2.5 kg", "en", False),
        ("100%", "1", "en", False),
    ],
)
def test_quantities_are_compared_by_value(one, other, language, are_equal):
    (ours,), (theirs,) = find_quantities(one, "en"), find_quantities(other, language)
    assert ours.equals(theirs) == are_equal
    assert not are_equal or {*Terms("en")(one)} & {*Terms("en")(other, language)}


@pytest.mark.parametrize(
    ("evidence", "language", "claim", "read"),
    [
        ("It is 2,500 metres long.", "en", "It is 2.5 km long.", "It is 2.5 km long."),
        ("Es wiegt 1,250 kg.", "de", "It weighs 1,250 kg.", "Es wiegt 1.25 kg."),
        ("It needs Python 3.1.", "en", "It needs Python 3.10.", "It needs Python 3.1."),
        ("On 12.05.2020 at 7:30.", "de", "It costs 12.050, or 7.0.", "On 12.05.2020 at 7:30."),
    ],
)
def test_the_model_sees_equal_values_spelt_alike_and_no_others(evidence, language, claim, read):
    assert respelt(evidence, language, claim, "en") == read
