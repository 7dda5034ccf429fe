"""Programs and commands that check texts, as written for 0.2.0. Only plain verdicts are pinned."""

import json
import re
from pathlib import Path

import pytest

import crossgloss
from crossgloss import Document

MODEL = Path(__file__).with_name("model-lstm-2")
LABELS = ["entailment", "neutral", "contradiction"]
EVIDENCE = "The ferry leaves at noon.\n\nThe harbour door is red.\n"
TEXT = "The harbour door is red. The harbour door is blue. Penguins eat small fish."


def literal_reader(premises, hypotheses):
    """Entail a claim whose words are all there, and contradict blue with red."""
    rows = []
    for pair in zip(premises, hypotheses, strict=True):
        known, claimed = (set(re.findall(r"\w+", text.lower())) for text in pair)
        label = 0 if claimed <= known else 2 if "blue" in claimed and "red" in known else 1
        rows.append([0.98 if index == label else 0.01 for index in range(3)])
    return rows


@pytest.fixture(autouse=True)
def _files(_work_in_an_empty_folder):
    Path("text.txt").write_text(TEXT)
    Path("sources").mkdir()
    Path("sources/notice.md").write_text(EVIDENCE)
    rows = [{"id": "a", "text": TEXT, "evidence": [EVIDENCE]}, {"id": "b", "text": TEXT}]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))


def test_a_text_is_checked(released):
    options = {"model": literal_reader, "labels": LABELS}
    checked = crossgloss.check(TEXT, {"notice": EVIDENCE}, **options)
    true, false, unrelated = checked.claims
    assert all(TEXT[claim.start : claim.end] == claim.text for claim in checked.claims)
    assert [true.verdict, false.verdict] == ["supported", "contradicted"]
    assert (unrelated.verdict, unrelated.source, unrelated.passage) == ("not_found", None, None)
    assert checked.counts.items() >= {"supported": 1, "contradicted": 1, "disputed": 0}.items()
    assert true.source == true.passage.document.source == "notice"
    assert EVIDENCE[true.passage.start : true.passage.end] == true.passage.text
    assert "door is red" in true.passage.text
    assert false.explanation.label == "contradiction"
    assert "blue" in false.explanation.hypothesis.selected
    released.keys("text", checked.to_dict())


@pytest.mark.parametrize(
    "evidence",
    [EVIDENCE, ["Nothing happened.", EVIDENCE], Path("sources"), [Path("sources/notice.md")]],
    ids=["text", "texts", "folder", "files"],
)
def test_a_checker_takes_each_kind_of_evidence(evidence):
    checker = crossgloss.Checker(literal_reader, labels=LABELS)
    checked = checker.check(Path("text.txt"), evidence)
    assert [claim.verdict == "supported" for claim in checked.claims] == [True, False, False]


def test_a_checker_takes_documents():
    checker = crossgloss.Checker(literal_reader, labels=LABELS, method="occlusion")
    assert (
        checker.check_documents(TEXT, [Document("notice", EVIDENCE)]).claims[0].source == "notice"
    )
    assert checker.explainer.classifier.labels == tuple(LABELS)


def test_rows_are_checked(released):
    options = {"model": literal_reader, "labels": LABELS}
    summary = crossgloss.check_file("rows.jsonl", "out.jsonl", **options)
    assert (summary.rows, summary.failed, summary.resumed) == (2, 1, 0)
    assert summary.counts["supported"] == 1
    lines = list(map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines()))
    assert [(line["id"], "error" in line) for line in lines] == [("a", False), ("b", True)]
    released.keys("rows", lines)


def test_the_command_prints_what_python_returns(cli, released):
    line = ["check", "text.txt", "--evidence", "sources", "--model", MODEL]
    printed = cli(*line, "--json", "--html", "page.html").json
    checked = crossgloss.check(Path("text.txt"), Path("sources"), model=MODEL).to_dict()
    assert printed.keys() == checked.keys()
    for ours, theirs in zip(printed["claims"], checked["claims"], strict=True):
        assert (ours.keys(), ours["verdict"]) == (theirs.keys(), theirs["verdict"])
    assert "Penguins" in Path("page.html").read_text("utf-8")
    assert cli(*line, "--fail-on", "supported,contradicted,not_found").status == 1
    assert cli(*line, "--fail-on", "disputed").status == 0
    rows = ["check", "--input", "rows.jsonl", "-o", "out.jsonl", "--model", MODEL]
    released.keys("summary", cli(*rows, "--json").json)
    assert cli(*rows, "--fail-on", "disputed").status == 1, "a failed row must not pass the gate"
