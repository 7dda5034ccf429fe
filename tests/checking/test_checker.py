from pathlib import Path

import pytest

import crossgloss
from crossgloss import InputError
from crossgloss.checking.checker import Checker

EVIDENCE = "Rain fell all day.\n\nThe ferry is red. It sails daily. Gulls follow boats."


def verdicts(checked):
    return [claim.verdict for claim in checked.claims]


def test_each_claim_gets_a_verdict_a_passage_and_its_words(checker):
    text = "# Notes\n\nThe ferry is red. The ferry is blue.\n- The ferry is old"
    checked = checker.check(text, {"port": EVIDENCE})
    assert verdicts(checked) == ["supported", "contradicted", "not_found"]
    assert all(text[claim.start : claim.end] == claim.text for claim in checked.claims)
    _, false, unknown = checked.to_dict()["claims"]
    assert false["source"] == "port"
    assert false["passage"] == {"start": 20, "end": 37, "line": 3, "text": EVIDENCE[20:37]}
    assert "blue" in checked.claims[1].explanation.hypothesis.selected
    assert "red" in checked.claims[1].explanation.premise.selected
    assert (unknown["source"], unknown["passage"], unknown["explanation"]) == (None, None, None)
    assert unknown["closest"]["passage"]["text"] == "The ferry is red."


def test_a_pronoun_is_read_with_its_noun_and_cited_without_another_documents(checker):
    (claim,) = checker.check("The ferry sails daily.", EVIDENCE).claims
    assert claim.verdict == "supported"
    assert "The ferry is red. It sails daily." in claim.passage.text
    apart = checker.check("The ferry sails daily.", ["The ferry is red.", "It sails daily."])
    assert apart.claims[0].passage.text == "It sails daily."


def test_a_window_is_narrowed_to_the_sentence_that_contradicts(checker):
    (claim,) = checker.check("The ferry is painted blue.", EVIDENCE).claims
    assert (claim.verdict, claim.passage.text) == ("contradicted", "The ferry is red.")


@pytest.mark.parametrize(
    "claim",
    ["Cats eat fish.", "Seven old grey cats chased nine loud, angry gulls uphill yesterday."],
)
def test_a_contradiction_needs_a_passage_about_the_claim(checker, model, claim):
    assert model.judge(EVIDENCE, claim)[2] > 0.9
    assert verdicts(checker.check(claim, EVIDENCE)) == ["not_found"]


def test_passages_that_disagree_are_both_shown_however_often_one_is_repeated(checker):
    sources = {"a": "The old night ferry is red. " * 5, "b": "The old ferry is green."}
    checked = checker.check("The old night ferry is red.", sources)
    (claim,) = checked.to_dict()["claims"]
    assert (claim["verdict"], claim["source"], claim["dispute"]["source"]) == (
        "supported",
        "a",
        "b",
    )
    assert claim["dispute"]["explanation"]["label"] == "contradiction"
    assert checked.counts["disputed"] == 1


def test_the_neighbours_of_the_best_sentence_do_not_hide_a_dispute(checker):
    near = "A ferry came. Ferry fans met. The old night ferry is red. The ferry left."
    sources = [near, "The ferry is green all night.", *["Night fell."] * 9]
    (claim,) = checker.check("The old night ferry is red.", sources).claims
    assert claim.dispute.passage.document.source == "evidence 2"


def test_more_evidence_costs_no_more_model_calls(checker, model):
    calls = []
    for copies in (5, 2000):
        filler = " ".join(f"The ferry carried crate{number}." for number in range(copies))
        model.premises.clear()
        assert verdicts(checker.check("The ferry is red.", [filler, EVIDENCE])) == ["supported"]
        calls.append(len(model.premises))
    assert calls[0] == calls[1]


def test_evidence_without_punctuation_is_read_to_its_end(checker, model):
    checked = checker.check("The ferry is red.", "filler " * 3000 + "the ferry is red")
    assert verdicts(checked) == ["supported"]
    assert max(len(premise.split()) for premise in model.premises) <= 200


def test_a_folder_gives_its_text_files_but_not_the_checked_text(checker, tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "port.md").write_bytes(EVIDENCE.replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\0")
    (tmp_path / "summary.txt").write_text("The ferry is blue.")
    checked = checker.check(tmp_path / "summary.txt", tmp_path)
    (claim,) = checked.claims
    assert (claim.verdict, Path(claim.source).name) == ("contradicted", "port.md")
    assert EVIDENCE[claim.passage.start : claim.passage.end] == "The ferry is red."
    assert [Path(part.source).name for part in checked.unread] == ["photo.png"]


@pytest.mark.parametrize(
    ("text", "evidence", "message"),
    [
        (" \n", EVIDENCE, "the text holds no sentences"),
        ("A claim.", [7], "found int in place of a text"),
        ("A claim.", "bad \ud800 text", "not valid Unicode"),
        ("A claim.", Path("none.txt"), "no such file"),
        ("A claim.", ["."], "to read it, give Path"),
    ],
)
def test_unusable_input_is_named(checker, text, evidence, message):
    with pytest.raises(InputError, match=message):
        checker.check(text, evidence)


def test_a_file_without_sentences_is_named(checker, write):
    with pytest.raises(InputError, match="evidence holds no sentences"):
        checker.check("A claim.", write("***"))


def test_a_two_label_model_never_contradicts_and_says_so(caplog):
    checker = Checker(lambda p, h: [[0.1, 0.9]] * len(p), labels=["entailment", "not_entailment"])
    assert verdicts(checker.check("The ferry is blue.", EVIDENCE)) == ["not_found"]
    assert "no contradiction label" in caplog.text


def test_another_language_is_matched_by_its_own_stems(model):
    checker = Checker(model, labels=["entailment", "neutral", "contradiction"], language="hu")
    (claim,) = checker.check("Kutyákat láttam.", "Esik. " * 20 + "A kutyák alszanak.").claims
    assert (claim.passage or claim.closest).text == "A kutyák alszanak."


@pytest.mark.hub
def test_a_real_model_finds_a_fact_beyond_the_length_that_it_reads_well():
    model = "cross-encoder/nli-MiniLM2-L6-H768"
    evidence = "Prices rose in the spring. " * 200 + "The museum is closed on Mondays."
    text = "The museum is shut on Mondays. The museum is open on Mondays. Owls hunt mice."
    checked = crossgloss.check(text, evidence, model=model)
    assert verdicts(checked) == ["supported", "contradicted", "not_found"]
    assert "closed" in checked.claims[1].explanation.premise.selected
    with pytest.raises(InputError, match=r"line 3 of the text is \d+ tokens"):
        crossgloss.check("Fine.\n\n" + "ő ű " * 150 + "cold.", evidence, model=model)
