"""What was read can be shown, and what could not be read is in every form of the result."""

import gzip
import re
import subprocess
import sys

import openpyxl
import pytest
from playwright.sync_api import expect

from crossgloss import check
from crossgloss.nli.loading import FunctionClassifier


@pytest.fixture
def sources(tmp_path):
    (folder := tmp_path / "sources").mkdir()
    (folder / "call.txt").write_text("Ann: Hello.\nBob: Well. The ferry is ~~blue~~ red.")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4")
    (folder / "<b>.tex").write_text("The ferry is blue.")
    book = openpyxl.Workbook()
    book.active.append(["The gate is green."])
    book.create_sheet("Old").sheet_state = "hidden"
    book.save(folder / "gates.xlsx")
    return folder


def test_the_result_lists_what_was_not_read(check_command, sources, write):
    arguments = write("The ferry is red."), "--evidence", sources
    checked = check_command(*arguments, "--json").json
    reasons = {part["source"].rpartition("/")[2]: part["reason"] for part in checked["unread"]}
    assert list(reasons) == ["<b>.tex", "broken.pdf", "gates.xlsx"]
    assert "damaged" in reasons["broken.pdf"]
    assert "Bob" in [passage.get("speaker") for passage in checked["claims"][0]["passages"]]
    assert "gates.xlsx: the hidden sheet Old." in " ".join(check_command(*arguments).stdout.split())


def test_an_index_keeps_what_was_not_read(checker, sources):
    assert len(checker.check("The ferry is red.", checker.index(sources)).unread) == 3
    (part,) = checker.check("The gate is green.", {"gates": sources / "gates.xlsx"}).unread
    assert part.to_dict() == {"source": "gates", "reason": "the hidden sheet Old"}


def test_a_file_that_is_named_or_alone_must_be_readable(check_command, sources, write):
    text = write("The ferry is red.")
    assert (
        check_command(text, "--evidence", sources / "broken.pdf", "--evidence", sources).status == 2
    )
    (sources / "call.txt").unlink()
    (sources / "gates.xlsx").unlink()
    assert "broken.pdf: this is no PDF" in check_command(text, "--evidence", sources).stderr


def test_evidence_of_which_nothing_was_read_says_why(check_command, write, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["=1+1"])
    book.save(tmp_path / "sums.xlsx")
    refused = check_command(write("It is 2."), "--evidence", tmp_path / "sums.xlsx")
    assert "formulas with no stored value" in refused.stderr


@pytest.mark.chromium
def test_the_page_lists_what_was_not_read(check_command, sources, write, page, tmp_path):
    check_command(write("The ferry is red."), "--evidence", sources, "--html", tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator(".unread li")).to_contain_text(["<b>.tex", "broken.pdf", "hidden sheet"])
    expect(page.locator(".finding:visible header")).to_contain_text("Bob")


def test_what_is_read_is_shown_without_a_model(cli, sources):
    shown = cli("check", "--show-read", "--evidence", sources, "--model", "none/such")
    assert "line 2     Bob: The ferry is red.\n" in shown.stdout
    assert shown.stdout.count("Not read: ") == 3
    (document,) = cli("check", sources / "call.txt", "--show-read", "--json").json["documents"]
    assert document["sentences"][-1]["wording"] == "Bob: The ferry is red."
    assert cli("check", sources / "call.txt", "--show-read", "--fail-on", "not_found").status == 2


def test_each_value_of_a_wide_row_reaches_the_model_with_its_header(checker, model, write):
    names = [f"sluice{at}" for at in range(80)]
    table = f"dam,{','.join(names)}\nWend,{','.join(f'{at}5' for at in range(80))}\n"
    checker.check("Wend sluice79 795.", write(table, "wide.csv"))
    assert re.search(r"dam: Wend; [^.]*sluice79: 795\.", model.premises[0])


def test_checking_plain_text_imports_no_reader_of_another_format(write):
    script = (
        "import sys, pathlib, crossgloss, crossgloss.cli.check\n"
        "def model(premises, hypotheses): return [[0.9, 0.05, 0.05]] * len(premises)\n"
        "labels = ['entailment', 'neutral', 'contradiction']\n"
        "crossgloss.check('It is red.', pathlib.Path(sys.argv[1]), model=model, labels=labels)\n"
        "print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script, write("It is red.")], capture_output=True)
    imported = set(run.stdout.decode().split())
    assert "crossgloss.readers.documents.markdown" in imported
    assert not imported & {
        "anydoc",
        "pypdfium2",
        "selectolax",
        "tinycss2",
        "webencodings",
        "xlfmt",
        "openpyxl",
    }


def test_a_sentence_that_the_model_cannot_take_is_listed():
    class Narrow(FunctionClassifier):
        max_subwords = good_premise_subwords = 400
        count_subwords = staticmethod(len)

    model = Narrow(lambda premises, _: [[1, 0]] * len(premises), ["entailment", "contradiction"])
    evidence = {"key": f"The ferry is red.\n\nIts key is {'x' * 500}."}
    (part,) = check("The ferry is red.", evidence, model=model).unread
    assert str(part) == "key: a sentence on line 3 holds a word that is too long for the model"


def test_a_compressed_file_in_a_folder_is_read(check_command, sources, write):
    (sources / "old.md.gz").write_bytes(gzip.compress(b"It is old. The harbour is green."))
    outcome = check_command(write("The harbour is green."), "--evidence", sources)
    assert "1 of 1 sentence" in outcome.stdout
    assert " \n" not in outcome.stdout
