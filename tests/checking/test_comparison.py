"""`claims compare` names what changed, and tells a difference from noise."""

import json

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from scipy.stats import binomtest, ttest_rel

from crossgloss import compare_claims
from crossgloss.checking.documents import is_own_result
from crossgloss.readers.documents.reading import read_document

TRUE, FALSE, UNKNOWN = "The ferry is red.", "The ferry is blue.", "The ferry is <i>x</i> fast."
REFUSAL = "I don't know."
CHANGES = {
    "same": (FALSE, FALSE),
    "invents": (TRUE, f"{TRUE} {UNKNOWN}"),
    "miscites": ("The ferry is red [1].", "The ferry is red [2]."),
    "breaks": (FALSE, None),
    "mended": (FALSE, TRUE),
    "answers": (REFUSAL, TRUE),
    "swaps": (FALSE, UNKNOWN),
    "refuses": (FALSE, REFUSAL),
}


@pytest.fixture
def runs(run_rows):
    before, after = ([{"id": k, "text": v[side]} for k, v in CHANGES.items()] for side in (0, 1))
    return (
        run_rows("before", [*before, {"id": "old", "text": TRUE}]).path,
        run_rows("after", [{"id": "new", "text": FALSE}, *reversed(after)]).path,
    )


def test_each_text_is_sorted_by_how_it_changed(cli, runs):
    compared = cli("claims", "compare", *runs, "--json").json
    ways = ("worse", "better", "changed", "refused")
    assert {way: {text["id"] for text in compared[way]} for way in ways} == {
        "worse": {"invents", "miscites", "breaks"},
        "better": {"mended", "answers"},
        "changed": {"swaps"},
        "refused": {"refuses"},
    }
    (swap,) = compared["changed"]
    assert (swap["new"][0]["sentence"], swap["gone"][0]["sentence"]) == (UNKNOWN, FALSE)
    assert (compared["added"], compared["removed"], compared["texts"]) == (["new"], ["old"], 8)
    assert compared["difference"] == pytest.approx(4 / 7 - 2 / 7)


def test_runs_with_no_text_in_common_are_refused(cli, run_rows):
    paths = (run_rows(name, [{"id": name, "text": TRUE}]).path for name in "ab")
    outcome = cli("claims", "compare", *paths)
    assert (outcome.status, "the same ids" in outcome.stderr) == (2, True)


def test_what_is_printed_or_drawn_is_never_evidence(cli, runs, run_rows, tmp_path):
    printed = cli("claims", "compare", *runs, "--html", tmp_path / "page.html").stdout
    assert UNKNOWN in printed
    gated = run_rows("gated", [FALSE], "--fail-on", "contradicted").stdout
    as_json = cli("claims", "compare", *runs, "--json").stdout
    for text in (printed, gated, as_json, read_document(tmp_path / "page.html").text):
        assert is_own_result(text)


@pytest.mark.chromium
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_shows_the_sentences_as_text(cli, runs, page, tmp_path, scheme):
    cli("claims", "compare", *runs, "--html", tmp_path / "page.html")
    page.emulate_media(color_scheme=scheme)
    page.goto((tmp_path / "page.html").as_uri())
    expect(page.locator("article", has_text="invents").locator("dd").first).to_have_text(UNKNOWN)
    assert Axe().run(page).violations_count == 0


@pytest.fixture
def compare(write):
    """Compare two runs that are given as each text's verdicts, True for supported."""

    def line(number, verdicts):
        claims = [
            {"text": f"{at}", "start": 0, "passage": None, "verdict": ["not_found", "supported"][v]}
            for at, v in enumerate(map(int, verdicts))
        ]
        return json.dumps({"id": f"t{number}", "claims": claims})

    def run(*sides):
        files = ("\n".join(line(*each) for each in enumerate(side)) for side in sides)
        return compare_claims(*map(write, files, "ab"))

    return run


@pytest.mark.parametrize(
    ("worse", "better", "same"),
    [(1, 0, 0), (5, 0, 0), (5, 0, 50), (7, 0, 50), (9, 3, 9), (2, 14, 9)],
)
def test_noise_is_what_the_sign_test_says_it_is(compare, worse, better, same):
    before = [[True]] * worse + [[False]] * better + [[True]] * same
    after = [[False]] * worse + [[True]] * (better + same)
    assert compare(before, after).more_than_noise == (
        binomtest(worse, worse + better).pvalue < 0.05
    )


def test_on_many_texts_the_interval_is_that_of_the_paired_t_test(compare):
    generator = np.random.default_rng(0)
    quality = generator.random((300, 1))
    before, after = (generator.random((300, 4)) < quality + by for by in (0, 0.1))
    wanted = ttest_rel(after.mean(axis=1), before.mean(axis=1)).confidence_interval()
    assert compare(before, after).interval == pytest.approx(tuple(wanted), abs=0.004)


def test_many_claims_of_one_text_are_one_piece_of_evidence(compare):
    compared = compare([[True] * 40] + [[True]] * 20, [[False] * 40] + [[True]] * 20)
    assert (compared.difference, compared.more_than_noise) == (pytest.approx(-2 / 3), False)
