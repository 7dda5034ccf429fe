"""A marker is checked against the source that it names."""

import json

import pytest

SOURCES = {
    "notes.md": "Rain fell all day.",
    "Fares": "The ferry is free.",
    "a/fleet.pdf": "The ferry is red.",
}


def citations(checker, text, evidence=SOURCES):
    (claim,) = checker.check(text, evidence).to_dict()["claims"]
    assert claim["verdict"] == "supported"
    return [tuple(each.values()) for each in claim["citations"]]


@pytest.mark.parametrize(
    "marker",
    ["[3]", "[^3]", "(Passage 3)", "[doc3]", "[fleet.pdf]", "[Fleet]", "[source: fleet.pdf, p. 2]"],
)
@pytest.mark.parametrize("form", ["The ferry is red {}.", "The ferry is red. {}"])
def test_a_right_citation_passes_by_number_or_name(checker, marker, form):
    assert citations(checker, form.format(marker)) == [(marker, "a/fleet.pdf", True, None)]


@pytest.mark.parametrize(
    ("marker", "source"),
    [("[1]", "notes.md"), ("[fares]", "Fares"), ("[7]", None), ("[x.pdf]", None)],
)
def test_a_wrong_one_is_offered_the_right_source(checker, marker, source):
    text = f"The ferry is red {marker}."
    assert citations(checker, text) == [(marker, source, False, "a/fleet.pdf")]
    assert checker.check(text, SOURCES).counts["miscited"] == 1


@pytest.mark.parametrize("markers", ["[2][3]", "[2, 3]", "[2-3]", "[2], [3]"])
def test_each_of_several_is_judged_alone(checker, markers):
    found = citations(checker, f"The ferry is red {markers}.")
    assert [each[:3] for each in found] == [("[2]", "Fares", False), ("[3]", "a/fleet.pdf", True)]


def test_a_range_past_the_last_source_is_one_wrong_citation(checker):
    found = citations(checker, "The ferry is red [3-999].")
    assert [each[:3] for each in found] == [("[3]", "a/fleet.pdf", True), ("[999]", None, False)]


@pytest.mark.parametrize(("first", "second", "right"), [(3, 2, True), (2, 3, False)])
def test_a_marker_is_for_the_words_that_it_follows(checker, first, second, right):
    text = f"The ferry is red [{first}] and the ferry is free [{second}]."
    found = citations(checker, text, SOURCES | {"more": "Gulls and boats."})
    assert [each[2] for each in found] == [right, right]


@pytest.mark.parametrize("ending", [" (Kovacs, 2011).", ".[^1]\n\n[^1]: Harbour log"])
def test_an_author_or_a_footnote_is_none_of_the_evidence(checker, ending):
    assert citations(checker, f"The ferry is red{ending}") == []


def test_an_unsupported_claim_is_not_miscited_too(checker):
    counts = checker.check("The ferry is blue [1].", SOURCES).counts
    assert (counts["supported"], counts["miscited"]) == (0, 0)


def test_the_command_shows_a_wrong_citation_and_can_fail_on_it(check_command, write, tmp_path):
    sources = [f"--evidence={write(text, f'{n}.md')}" for n, text in enumerate(SOURCES.values(), 1)]
    page = tmp_path / "page.html"
    outcome = check_command(
        write("The ferry is red [1]."), *sources, "--fail-on=miscited", "--html", page
    )
    assert outcome.status == 1
    for shown in (outcome.stdout, page.read_text("utf-8")):
        assert "1 miscited" in shown
        assert "does not back it" in shown
    rows = write(json.dumps({"text": "The ferry is red [3].", "evidence": SOURCES}), "rows.jsonl")
    assert (
        check_command("--input", rows, "-o", tmp_path / "o.jsonl", "--fail-on=miscited").status == 0
    )
