import io
import json

import pytest
from playwright.sync_api import expect

TEXT = "The ferry is red. The ferry is blue. Cats eat [bold] <b>fish</b>."
EVIDENCE = "🐕 </script> Rain fell.\n\nThe ferry is red. Gulls follow boats."


@pytest.fixture
def files(write):
    return [write(TEXT, "summary.txt"), "--evidence", write(EVIDENCE, "port.md")]


def test_the_terminal_shows_verdicts_with_their_sources(check_command, files):
    outcome = check_command(*files)
    assert outcome.status == 0
    assert "port.md:3  The ferry is red." in outcome.stdout
    assert "Cats eat [bold] <b>fish</b>." in outcome.stdout
    assert "1 of 3 sentences supported, 1 contradicted, 1 not found" in outcome.stdout


def test_the_text_may_come_from_standard_input(check_command, files, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    claims = check_command("-", *files[1:], "--json").json["claims"]
    assert [claim["verdict"] for claim in claims] == ["supported", "contradicted", "not_found"]


@pytest.mark.parametrize(
    ("verdicts", "status"), [("contradicted,not_found", 1), ("disputed", 0), ("wrong", 2)]
)
def test_fail_on_sets_the_exit_status(check_command, files, verdicts, status):
    assert check_command(*files, "--fail-on", verdicts).status == status


def test_mistakes_in_the_command_are_named(check_command, files, write):
    assert "--evidence PATH" in check_command(files[0]).stderr
    assert "no such file" in check_command("The ferry is red.", *files[1:]).stderr
    assert "would replace an input" in check_command(*files, "--html", files[2]).stderr
    assert "PDF" in check_command(*files, "--evidence", write(b"%PDF-1.7", "a.pdf")).stderr


def test_rows_are_checked_in_order_and_a_bad_one_fails_the_gate(check_command, write, tmp_path):
    secret = write("The ferry is red.", "secret.txt")
    rows = [
        {"id": "a", "text": "The ferry is red.", "evidence": {"port": EVIDENCE}},
        {"text": "The ferry is red."},
        {"summary": "The ferry is red.", "context": [str(secret)]},
    ]
    lines = write("\n".join([*map(json.dumps, rows), "{broken"]), "rows.jsonl")
    command = ["--input", lines, "-o", tmp_path / "out.jsonl"]
    assert check_command(*command, "--json").json["failed"] == 2
    results = list(map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines()))
    assert [result["id"] for result in results] == ["a", "2", "3", "4"]
    assert results[0]["claims"][0]["source"] == "port"
    assert results[1]["error"].startswith("line 2: the row has no evidence")
    assert results[2]["counts"]["supported"] == 0  # A row's string never opens a file.
    assert check_command(*command, "--fail-on", "disputed").status == 1


def test_rows_may_be_a_table_with_other_headings(check_command, write, tmp_path):
    table = write("Reply;Wiki page\nThe ferry is blue.;The ferry is red.\n")
    headings = ["--column", "text=reply", "--column", "evidence=Wiki page"]
    summary = check_command("--input", table, "-o", tmp_path / "out.jsonl", *headings, "--json")
    assert summary.json["counts"]["contradicted"] == 1


@pytest.mark.chromium
@pytest.mark.parametrize(
    ("flags", "context"), [([], EVIDENCE.partition("\n\n")[2]), (["--whole-sources"], EVIDENCE)]
)
def test_a_click_on_a_claim_shows_its_passage_in_its_context(
    check_command, files, page, tmp_path, flags, context
):
    check_command(*files, "--html", tmp_path / "page.html", *flags)
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator("#text").text_content() == TEXT
    shown = page.locator(".finding:visible")
    expect(shown.locator("header b")).to_have_text("contradicted by")
    page.locator(".claim").first.click()
    expect(shown.locator("header b")).to_have_text("supported by")
    expect(shown.locator(".passage")).to_have_text("The ferry is red.")
    assert shown.locator(".document").text_content() == context
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(shown).to_contain_text("No passage shares a word")


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        ('{"text": "It is.", "evidence": [3]}', (), "line 1: in the evidence, found int"),
        ('{"text": 3, "evidence": "It is."}', (), "line 1: in the text, found int"),
        ("key,text,evidence\n7,It is.,It is.", ("--column", "id=kye"), "and kye"),
    ],
)
def test_unusable_rows_replace_no_result(check_command, write, rows, flags, message):
    output = write("earlier", "out.jsonl")
    outcome = check_command("--input", write(rows), "-o", output, *flags)
    assert (outcome.status, output.read_text()) == (2, "earlier")
    assert message in outcome.stderr
