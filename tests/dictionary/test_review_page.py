import pytest
from playwright.sync_api import expect

from crossgloss.dictionary.building import Dictionary, write_dictionary
from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.dictionary.formats.decisions import read_decisions

pytestmark = pytest.mark.chromium

MARKUP = '</script><b>"x" & <!--'
ENTRIES = (
    Entry("kutya", (Candidate("dog", 0.95, cosine=0.8, known=True),), 1200, seed=True),
    Entry("házikó", (Candidate("cottage", 0.5, cosine=0.6), Candidate("hut", 0.2, cosine=0.5))),
    Entry("ház", (Candidate("house", 0.9, cosine=0.7),), forms=("ház", "házban")),
    Entry(MARKUP, (Candidate(MARKUP, 0.1, cosine=0.3),)),
)


@pytest.fixture
def show(page, tmp_path):
    def open_page(entries, decisions=None):
        write_dictionary(Dictionary(entries, decisions or {}), tmp_path / "review.html")
        page.goto((tmp_path / "review.html").as_uri())
        return page

    return open_page


def test_the_slider_shows_the_expected_precision_of_new_entries(show):
    page = show(ENTRIES)
    expect(page.locator(".source")).to_have_text([entry.source for entry in ENTRIES])
    expect(page.locator(".entry:has(.badge) .source")).to_have_text(["kutya"])
    expect(page.locator("#summary")).to_contain_text("precision 50% on the 3 new")
    for _ in range(5):
        page.press("#confidence", "PageUp")
    expect(page.locator("#summary")).to_contain_text("3 of 4 entries · expected precision 70%")


def test_search_covers_both_languages_and_ignores_accents(show):
    page = show(ENTRIES)
    for query, found in [("HAZ", ["ház", "házikó"]), ("hut", ["házikó"]), ("zzz", [])]:
        page.press("#search", "Control+a")
        page.keyboard.type(query)
        expect(page.locator(".source")).to_have_text(found)


def test_decisions_survive_a_reload_and_are_saved_with_the_earlier_ones(show, tmp_path):
    page = show(ENTRIES, {("eb", "cat"): False})
    for label in ["accept hut", "reject cottage", "accept dog", "accept dog", f"reject {MARKUP}"]:
        page.get_by_label(label, exact=True).click()
    page.get_by_label("your own translation of ház", exact=True).press_sequentially("home")
    page.keyboard.press("Enter")
    expect(page.get_by_label("accept home")).to_have_attribute("aria-pressed", "true")
    page.reload()
    with page.expect_download() as download:
        page.click("#save")
    assert read_decisions(download.value.path()) == {
        ("eb", "cat"): False,
        ("házikó", "hut"): True,
        ("házikó", "cottage"): False,
        (MARKUP, MARKUP): False,
        ("ház", "home"): True,
    }


def test_fifty_thousand_entries_are_drawn_only_as_they_are_reached(show):
    page = show(
        tuple(Entry(f"w{n}", (Candidate(f"t{n}", 0.5, cosine=0.5),)) for n in range(50_000))
    )
    expect(page.locator(".entry")).to_have_count(60)
    page.locator("#more").scroll_into_view_if_needed()
    expect(page.locator(".entry")).to_have_count(120)
    page.locator("#search").press_sequentially("t49999")
    expect(page.locator(".source")).to_have_text(["w49999"])
