"""No text supports itself, no page holds more than it shows, and no gate passes unawares."""

import json
import shutil

import pytest

import crossgloss
from crossgloss import InputError

LABELS = ["entailment", "neutral", "contradiction"]
CLAIM = "Cats eat fish daily."
SOURCE = "The ferry is red."
REFUSAL = "I do not know. I hope this helps!"


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources" / "port.md").write_text(SOURCE)
    return tmp_path / "sources"


def test_a_page_holds_only_passages_and_their_near_context(check_command, write, tmp_path):
    far = "Rain fell on the quay. " * 20
    source = f"The captain earns 9100.\n\nIts code is 4711. {far}Gulls cry. {SOURCE} Bells ring."
    command = [write(SOURCE, "text.md"), "--evidence", write(source), "--html", tmp_path / "p.html"]
    check_command(*command)
    page = (tmp_path / "p.html").read_text("utf-8")
    assert [secret for secret in ("9100", "4711") if secret in page] == []
    assert f"Gulls cry. {SOURCE} Bells ring." in page
    check_command(*command, "--whole-sources")
    assert "9100" in (tmp_path / "p.html").read_text("utf-8")


def test_a_page_holds_no_other_row_of_a_table(check_command, write, tmp_path):
    table = write("name,colour\nbus,7731\nferry,red\ntram,8842\n", "fleet.csv")
    check_command(write("Ferry: red."), "--evidence", table, "--html", tmp_path / "p.html")
    page = (tmp_path / "p.html").read_text("utf-8")
    assert ("ferry" in page, "7731" in page, "8842" in page) == (True, False, False)


@pytest.mark.parametrize(
    "result", ["page", "json", "terminal", "rows", "page of rows", "explanation", "copy"]
)
def test_an_earlier_result_in_the_folder_is_not_evidence(check_command, cli, write, folder, result):
    command = [write(CLAIM, "text.md"), "--evidence", folder]
    rows = "--input", write(lines({"text": CLAIM, "evidence": SOURCE}), "rows.jsonl")
    if result == "page":
        check_command(*command, "--html", folder / "any name.html")
    elif result == "json":
        (folder / "any.json").write_text(check_command(*command, "--json").stdout)
    elif result == "terminal":
        (folder / "any.txt").write_text(check_command(*command).stdout)
    elif result == "rows":
        check_command(*rows, "-o", folder / "any.jsonl")
    elif result == "page of rows":
        check_command(*rows, "-o", folder.parent / "o.jsonl", "--html", folder / "any.html")
    elif result == "explanation":
        (folder / "any.txt").write_text(cli("explain", SOURCE, CLAIM).stdout)
    else:
        shutil.copy(command[0], folder / "any.md")
    for evidence in ([folder], sorted(folder.iterdir())):
        outcome = check_command(command[0], *(f"--evidence={path}" for path in evidence), "--json")
        assert outcome.json["counts"]["not_found"] == 1
        assert "so it is not evidence" in outcome.stderr


def test_a_page_in_the_folder_can_be_written_again_but_no_source(check_command, write, folder):
    command = [write(CLAIM, "text.md"), "--evidence", folder, "--html"]
    assert [check_command(*command, folder / "checked.html").status for _ in range(2)] == [0, 0]
    assert "would replace an input" in check_command(*command, folder / "port.md").stderr


def test_the_text_is_never_its_own_evidence(checker, folder):
    (text := folder / "text.md").write_text(CLAIM)
    for evidence in (folder, [text, folder / "port.md"], checker.index(folder)):
        for given in (text, CLAIM):
            assert checker.check(given, evidence).counts["supported"] == 0
    with pytest.raises(InputError, match="the text that is checked, and there is no other"):
        checker.check(text, text)


@pytest.mark.parametrize("text", [REFUSAL, "Source: Annual report 2023", "```\nx = 1\n```"])
def test_a_text_with_no_claim_has_no_support(check_command, checker, write, folder, text):
    checked = checker.check(text, SOURCE)
    assert (checked.support, checked.is_supported, checked.to_dict()["support"]) == (None,) * 3
    page = folder.parent / "p.html"
    gate = "--fail-on", "contradicted,not_found"
    outcome = check_command(write(text), "--evidence", folder, "--html", page, *gate)
    assert outcome.status == 0
    for shown in (outcome.stdout, page.read_text("utf-8"), checked._repr_html_()):
        assert "Nothing was checked" in shown
        assert "Support 100%" not in shown


def test_a_run_counts_the_texts_with_no_claim_apart(check_command, model, write, tmp_path):
    rows = [{"text": text, "evidence": SOURCE, "label": "supported"} for text in (REFUSAL, SOURCE)]
    command = "--input", write(lines(*rows)), "-o", tmp_path / "o.jsonl", "--fail-on", "not_found"
    assert check_command(*command, "--json").json["without_claims"] == 1
    assert "1 of them with no claim" in check_command(*command, "--html", tmp_path / "p").stdout
    page = (tmp_path / "p").read_text("utf-8")
    assert page.index(">2</bdi> ·") < page.index(">1</bdi> ·")
    assert crossgloss.evaluate_claims(rows, model=model, labels=LABELS).without_claims == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": SOURCE, "claim": CLAIM}, "both text and claim could be the text"),
        ({"answer": SOURCE, "response": CLAIM}, "--column text=answer"),
        ({"text": SOURCE, "Text": CLAIM}, "two fields are named text"),
        ({"text": SOURCE, "context": "Other."}, "both evidence and context"),
        ({"text": SOURCE, "question": "Red?", "input": "Blue?"}, "both question and input"),
    ],
)
def test_a_row_with_two_texts_asks_which(check_command, write, tmp_path, row, message):
    rows = write(lines({"text": SOURCE, "evidence": SOURCE}, row | {"evidence": SOURCE}))
    outcome = check_command("--input", rows, "-o", tmp_path / "o.jsonl")
    assert (outcome.status, "line 2: " in outcome.stderr) == (2, True)
    assert message in outcome.stderr


@pytest.mark.parametrize(
    ("table", "flags"),
    [
        (f"text,summary\n{SOURCE},{CLAIM}", ["--column", "evidence=text"]),
        (f"text,claim,evidence\n{SOURCE},{CLAIM},{SOURCE}", ["--column", "text=claim"]),
        (f"text,claim,evidence\n ,{CLAIM},{SOURCE}", []),
        (lines({"text": CLAIM, "context": [], "retrieval_context": [SOURCE]}), []),
        (f"text,claim,evidence\n{CLAIM},{CLAIM},{SOURCE}", []),
    ],
)
def test_two_headings_that_leave_no_doubt_are_read(check_command, write, tmp_path, table, flags):
    check_command("--input", write(table), "-o", tmp_path / "o.jsonl", *flags)
    assert json.loads((tmp_path / "o.jsonl").read_text())["claims"][0]["text"] == CLAIM


@pytest.mark.parametrize("verdicts", ["contradicted", "contradicted,disputed", ""])
def test_a_gate_that_cannot_fail_is_refused(cli, monkeypatch, write, folder, verdicts):
    two = crossgloss.load_classifier(
        lambda premises, _: [[0, 1]] * len(premises), labels=["entailment", "not_entailment"]
    )
    monkeypatch.setattr("crossgloss.checking.routing.load_for_reading", lambda *_: two)
    rows = write(lines({"text": CLAIM, "evidence": SOURCE}), "rows.jsonl")
    for given in (
        [write(CLAIM), "--evidence", folder],
        ["--input", rows, "-o", folder / "o.jsonl"],
    ):
        given += ["--model", "two/labels"]
        assert cli("check", *given, "--fail-on", verdicts).status == 2
        assert cli("check", *given, "--fail-on", "contradicted,not_found").status == 1


def test_so_is_one_whose_threshold_passes_all(model):
    with pytest.raises(InputError, match="could never fail"):
        crossgloss.check(
            CLAIM, SOURCE, model=model, labels=LABELS, threshold=0, fail_on=["not_found"]
        )
