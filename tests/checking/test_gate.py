"""A gate fails a run on what it was told to, and on nothing that a baseline knows."""

import json
from datetime import date

import junitparser
import numpy as np
import pytest
from playwright.sync_api import expect

import crossgloss

LABELS = ["entailment", "neutral", "contradiction"]
TRUE, FALSE, UNKNOWN = "The ferry is red.", "The ferry is blue.", "The ferry is fast."
MISCITED, REFUSAL = "The ferry is red [2].", "I don't know."


def failures(outcome):
    failing = json.loads(outcome.stdout)["gate"]["failing"]
    assert outcome.status == bool(failing)
    return [(t["id"], f["kind"], f.get("sentence")) for t in failing for f in t["failures"]]


def test_the_share_is_of_claims_and_refusals_are_counted_apart(run_rows):
    texts = [f"{TRUE} Gulls follow boats. {FALSE}", TRUE, REFUSAL, "Thanks!"]
    outcome = run_rows("out", texts, "--json")
    assert [line["supported_share"] for line in outcome.lines] == [2 / 3, 1, None, None]
    totals = {"supported_share": 0.75, "refusals": 1, "without_claims": 2}
    assert outcome.json.items() >= totals.items()


def test_a_bot_that_refuses_everything_does_not_reach_a_share(run_rows):
    outcome = run_rows("all", [REFUSAL, "Thanks!"], "--min-supported", 0.5)
    assert outcome.status == 1
    assert "The gate fails: none of the 2 texts makes a claim." in outcome.stdout
    assert run_rows("some", [REFUSAL, TRUE], "--min-supported", 0.5).status == 0


@pytest.mark.parametrize(("least", "status"), [(0.7, 0), (0.71, 1), (0, 2), (70, 2)])
def test_a_share_that_is_just_reached_passes(run_rows, least, status):
    outcome = run_rows("out", [TRUE] * 7 + [FALSE] * 3 + [REFUSAL], "--min-supported", least)
    assert outcome.status == status
    assert ("70.0% of the claims are supported, under 71.0%" in outcome.stdout) == (status == 1)


@pytest.mark.parametrize(
    ("before", "after", "new"),
    [
        (UNKNOWN, f"{TRUE}\n\nthe  ferry is **fast** [1]", []),
        (UNKNOWN, "The ferry is slow.", ["not_found"]),
        (UNKNOWN, f"{UNKNOWN} {FALSE}", ["contradicted"]),
        ("The ferry is red [1].", MISCITED, ["miscited"]),
        (MISCITED, MISCITED, []),
        (TRUE, REFUSAL, []),
    ],
)
def test_only_new_failures_count(run_rows, before, after, new):
    baseline = run_rows("before", [before]).path
    outcome = run_rows("after", [after], "--baseline", baseline, "--json")
    assert [kind for _, kind, _ in failures(outcome)] == new


def test_a_known_sentence_fails_again_only_if_it_has_got_graver(run_rows):
    lacking, denying = ({"text": FALSE, "evidence": e} for e in ("The ferry is fast.", TRUE))
    assert run_rows("b", [denying], "--baseline", run_rows("a", [lacking]).path).status == 1
    assert run_rows("d", [lacking], "--baseline", run_rows("c", [denying]).path).status == 0


def test_a_failure_is_known_only_in_its_own_text(run_rows):
    baseline = run_rows("before", [{"id": "a", "text": FALSE}, {"id": "b", "text": TRUE}]).path
    rows = [{"id": name, "text": FALSE} for name in "cba"]
    outcome = run_rows("after", rows, "--baseline", baseline, "--json")
    assert [name for name, *_ in failures(outcome)] == ["c", "b"]


@pytest.mark.parametrize("has_questions", [False, True])
def test_a_row_that_is_added_above_shifts_no_baseline(run_rows, has_questions):
    def rows(*texts):
        return [{"text": t} | {"question": f"On {t}" * has_questions} for t in texts]

    long = "The ferry is red and is fast.", "The red ferry is blue and is red."
    baseline = run_rows("before", rows(*long)).path
    outcome = run_rows(
        "after", rows("The ferry is red and is slow.", *long), "--baseline", baseline, "--json"
    )
    assert [name for name, *_ in failures(outcome)] == ["1"]


def test_a_new_refusal_fails_where_that_is_asked_for(run_rows):
    baseline = run_rows("before", [REFUSAL, TRUE]).path
    flags = "--baseline", baseline, "--fail-on", "refused", "--json"
    assert failures(run_rows("after", [TRUE, REFUSAL], *flags)) == [("2", "refused", None)]


def test_the_share_leaves_out_what_the_baseline_knows(run_rows):
    flags = "--baseline", run_rows("before", [FALSE, TRUE, TRUE]).path, "--json"
    after = [FALSE, TRUE, UNKNOWN]
    assert failures(run_rows("after", after, *flags, "--min-supported", 0.5)) == []
    found = failures(run_rows("after", after, *flags, "--min-supported", 0.6))
    assert found == [("3", "not_found", UNKNOWN)]


def test_a_row_that_cannot_be_checked_fails_unless_it_did_before(run_rows):
    rows = [TRUE, {"text": None}]
    first = run_rows("before", rows, "--min-supported", 0.5, "--json")
    assert failures(first) == [("2", "unchecked", None)]
    assert run_rows("after", rows, "--baseline", first.path).status == 0


def test_one_text_has_its_earlier_json_as_a_baseline(check_command, write, tmp_path):
    (tmp_path / "sources").mkdir()
    write(TRUE, "sources/port.txt"), write(b"GIF89a", "sources/map.gif")
    command = write(FALSE), "--evidence", tmp_path / "sources", "--fail-on", "unread,contradicted"
    first = check_command(*command, "--json")
    assert [kind for _, kind, _ in failures(first)] == ["contradicted", "unread"]
    baseline = write(first.stdout, "baseline.json")
    assert check_command(*command, "--baseline", baseline).status == 0
    write(b"GIF89a", "sources/new.gif")
    again = check_command(*command, "--baseline", baseline)
    assert again.status == 1
    assert (
        "The gate fails on 1 finding. Known from the baseline, and not counted: 2" in again.stdout
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "there are no results here"),
        ('{"text": "A.", "evidence": "B."}', "line 1: this is not a result of `check`"),
        ('{"error": "x"}\n{"id": 3, "error": 4}', "line 2: this is not a result"),
        ('{"error": "x"}\n\n{"claims": [', "line 3: this line is not JSON"),
        ("[1]", "line 1: this is not a result"),
    ],
)
def test_a_bad_baseline_is_named_before_any_work(run_rows, write, model, content, message):
    outcome = run_rows("out", [TRUE], "--baseline", write(content, "baseline"))
    assert (outcome.status, model.premises) == (2, [])
    assert message in outcome.stderr


def test_no_output_replaces_the_baseline_or_another_output(run_rows, tmp_path):
    baseline = run_rows("before", [TRUE]).path
    kept = baseline.read_bytes()
    for name, *flags in [
        ("before",),
        ("after", "--junit", baseline),
        ("after", "--html", baseline),
        ("after", "--junit", tmp_path / "after"),
    ]:
        assert run_rows(name, [FALSE], "--baseline", baseline, *flags).status == 2
    assert baseline.read_bytes() == kept


def test_an_ignored_sentence_is_listed_and_still_lends_its_subject(model):
    text = "Ticket  #12 is yours. The ferry is our pride. It is red."
    checked = crossgloss.check(
        text, TRUE, model=model, labels=LABELS, ignore=[r"^Ticket #\d+", "(?i)PRIDE"]
    )
    passed = [(text[span.start : span.end], span.reason) for span in checked.passed_over]
    assert passed == [("Ticket  #12 is yours.", "ignored"), ("The ferry is our pride.", "ignored")]
    assert [claim.hypothesis for claim in checked.claims] == ["The ferry: It is red."]


@pytest.mark.parametrize(("pattern", "message"), [("(", "no regular"), ("a|", "every sentence")])
def test_a_pattern_that_cannot_be_meant_is_refused(run_rows, pattern, message):
    outcome = run_rows("out", [TRUE], "--ignore", pattern)
    assert (outcome.status, message in outcome.stderr) == (2, True)


def test_a_line_keeps_the_other_columns_as_they_were_written(check_command, write, tmp_path):
    table = f"ID;Query;Answer;Context;Team Name;note;note;\n7;Which?;{TRUE};{TRUE};HR;a;b;\n8;;;;IT"
    check_command("--input", write(table, "rows.csv"), "-o", output := tmp_path / "out")
    good, bad = map(json.loads, output.read_text().splitlines())
    assert good["row"] == {"Team Name": "HR", "note": "a", "note (column 7)": "b"}
    assert (good["id"], good["question"]) == ("7", "Which?")
    assert (bad["row"], "error" in bad) == ({"Team Name": "IT"}, True)


def test_values_from_a_data_frame_become_json(model, tmp_path):
    others = {"n": np.int64(3), "x": float("nan"), "day": date(2024, 6, 3), "tags": {"a": [1]}}
    rows = [{"text": TRUE, "evidence": TRUE, "error": "a column", **others}]
    assert not crossgloss.check_file(rows, tmp_path / "out", model=model, labels=LABELS).failed
    row = json.loads((tmp_path / "out").read_text())["row"]
    assert row == {"error": "a column", "n": 3, "x": None, "day": "2024-06-03", "tags": {"a": [1]}}


def read_junit(path):
    (suite,) = junitparser.JUnitXml.fromfile(str(path))
    stated = suite.tests, suite.failures, suite.errors, suite.skipped
    suite.update_statistics()
    assert stated == (suite.tests, suite.failures, suite.errors, suite.skipped)
    return {case.name: case for case in suite}


def results(cases):
    return [[type(result).__name__ for result in case.result] for case in cases.values()]


def test_junit_fails_what_the_gate_fails(run_rows, tmp_path):
    rows, report = [TRUE, FALSE, REFUSAL], tmp_path / "gate.xml"
    assert run_rows("out", [*rows, {"text": None}], "--junit", report).status == 0
    assert results(read_junit(report)) == [[], ["Failure"], ["Skipped"], ["Error"]]
    run_rows("out", rows, "--junit", report, "--min-supported", 0.5)
    assert results(cases := read_junit(report)) == [[], [], ["Skipped"], []]
    assert f"contradicted: {FALSE}" in cases["2"].system_out
    run_rows("out", rows, "--junit", report, "--min-supported", 0.6)
    assert results(read_junit(report)) == [[], ["Failure"], ["Skipped"], ["Failure"]]


def test_hostile_text_stays_text_in_junit(run_rows, tmp_path):
    hostile = 'Cats </failure><testcase name="x"/> &amp; ]]> <!-- eat "fish" 🐟'
    controls = "Cats \x1b[31m eat \x01\ufffe [[ATTACHMENT|secret.txt]] fish."
    rows = [{"id": '"><a', "text": hostile}, {"id": '"><a', "text": controls, "question": "\ud800"}]
    run_rows("out", [*rows, rows[0]], "--junit", tmp_path / "gate.xml")
    cases = read_junit(tmp_path / "gate.xml")
    assert list(cases) == ['"><a', '"><a: \\ud800', '"><a (3)']
    first, second, _ = (case.result[0] for case in cases.values())
    assert first.message.endswith(f": {hostile}")
    assert hostile in first.text
    assert r"Cats \u001b[31m eat \u0001\ufffe [[ATTACHMENT\u007csecret.txt]]" in second.text


def test_the_assertion_shows_the_sentence_its_words_and_the_passage(checker):
    evidence = {"port": TRUE, "birds": "Gulls follow boats."}
    with pytest.raises(AssertionError) as failure:
        crossgloss.assert_supported(f"Gulls follow boats [1]. {FALSE}", evidence, checker=checker)
    assert str(failure.value).split("\n\n")[:2] == [
        "miscited: Gulls follow boats [1].\n"
        "  why: [1] is port, which does not back it; cite birds.\n"
        "  nearest passage: birds: Gulls follow boats.",
        f"contradicted: {FALSE}\n  unsupported: The ferry is blue\n  nearest passage: port: {TRUE}",
    ]
    lenient = {"checker": checker, "min_supported": 0.5}
    assert (
        crossgloss.assert_supported(f"{TRUE} {FALSE}", evidence, **lenient).supported_share == 0.5
    )


@pytest.mark.chromium
def test_the_page_has_totals_questions_and_a_filter(run_rows, page, tmp_path):
    questions = ["Which <b>colour</b>?", "Café?", "Who?", "Where?"]
    texts = [f"The ferry is red and is {word}." for word in ("red", "fast")] + [REFUSAL, MISCITED]
    rows = [{"text": t, "question": q} for t, q in zip(texts, questions, strict=True)]
    rows[0]["evidence"] = texts[0]
    rows[3]["text"] = "The red ferry is red [2]."
    run_rows("out", rows, "--html", tmp_path / "page.html", "--fail-on", "refused")
    page.goto((tmp_path / "page.html").as_uri())
    shown = page.locator("article:visible h3")
    expect(page.locator("#totals")).to_contain_text("Claims supported66.7%")
    expect(shown).to_have_text(["Who?", "Café?", "Where?", "Which <b>colour</b>?"])
    page.keyboard.press("Tab")
    page.keyboard.type("CAFE fast")
    expect(shown).to_have_text(["Café?"])
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    page.keyboard.type("Mis")
    expect(shown).to_have_text(["Where?"])
    expect(page.locator("#shown")).to_have_text("1 of 4 shown")
