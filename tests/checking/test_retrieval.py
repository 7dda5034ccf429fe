"""What the model is given to read."""

import json

import pytest

import crossgloss
from crossgloss import Checker

LABELS = ["entailment", "neutral", "contradiction"]
FILLER = " ".join(f"Crate number {n} left the yard." for n in range(400))


def test_a_claims_evidence_does_not_change_as_the_text_grows(checker):
    evidence = f"This is by Acme Shipyards.\n\n{FILLER}\n\nThe report is long."
    claim, others = "The report is by Acme Shipyards.", "Crate number 7 left the yard. " * 9
    alone, among = (checker.check(text, evidence).claims[-1] for text in (claim, others + claim))
    assert alone.passage.text == "This is by Acme Shipyards."
    assert (alone.passages, alone.support) == (among.passages, among.support)


def test_a_question_is_read_with_its_answer(checker, model):
    checker.check("The gym is open on Sundays.", f"{FILLER}\n\nIs the gym open on Sundays?\n\nNo.")
    assert "Is the gym open on Sundays? No." in model.premises[0]


def test_a_claim_of_stop_words_is_found(checker):
    (claim,) = checker.check("Will won.", f"{FILLER} Will won. {FILLER}").claims
    assert (claim.verdict, claim.passage.text) == ("supported", "Will won.")


def test_a_value_is_found_in_another_unit(checker):
    assert checker.check("2.5 km.", f"{FILLER} 2,500 metres. {FILLER}").is_supported


@pytest.mark.parametrize("nothing", [[], [""], "", {}])
def test_without_evidence_every_claim_is_not_found(checker, model, nothing, tmp_path):
    assert checker.check("It is red. It is old [1].", nothing).counts["not_found"] == 2
    rows = [{"answer": "It is red.", "retrieved_contexts": nothing}]
    summary = crossgloss.check_file(rows, tmp_path / "out.jsonl", model=model, labels=LABELS)
    assert (summary.failed, summary.counts["not_found"], model.premises) == (0, 1, [])


def test_an_encoders_range_of_cosines_does_not_matter(model):
    def check(shared):
        def encoder(texts):
            return [
                [shared, "boat" in text or "Ferries" in text, "Crate" in text] for text in texts
            ]

        checker = Checker(model, labels=LABELS, encoder=encoder)
        (claim,) = checker.check("A boat sails.", f"{FILLER} Ferries depart hourly.").claims
        return claim.verdict, [passage.text for passage in claim.passages]

    assert check(0) == check(3) == ("not_found", ["Ferries depart hourly."])


def test_a_table_of_names_and_values_is_read_as_those(checker, model):
    checker.check("Colour: red.", json.dumps([{"field": "Colour", "value": "red"}]))
    checker.check("Colour: red.", "| Field | Value |\n|--|--|\n| Colour | red |")
    assert model.premises == ["Colour: red."] * 2
