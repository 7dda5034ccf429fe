"""The review in Chromium, with real keys and clicks."""

import pytest
from playwright.sync_api import expect

from crossgloss import read_pairs
from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.review.store import write_draft

pytestmark = pytest.mark.chromium


def decisions(draft, source):
    return {each.target: each.decision for each in draft.entry(source).candidates if each.decision}


def test_a_review_by_keyboard_alone(visit, draft, tmp_path):
    tab = visit("/")
    headword = tab.locator(".entry header h2")
    expect(headword).to_have_text("vár")
    expect(tab.locator(".examples mark")).to_have_text("vár")
    tab.keys("2", "ArrowDown", "r")
    tab.answer("n", "two words")
    tab.require_accessible()
    tab.keys("ArrowUp", "ArrowUp", "Enter")
    tab.answer("c", "house")
    tab.answer("t", "building")
    tab.keys("ArrowRight")
    tab.answer("e", "ló")
    tab.keys("x", "u")
    expect(tab.locator("#toast")).to_contain_text("Undid the last change to ló")
    tab.keys("j")
    expect(headword).to_contain_text("<img src=x")
    tab.keys("x")
    expect(tab.locator(".done")).to_contain_text("3 of 100 done")
    assert decisions(draft, "vár") == {"wait": "accepted", "castle": "accepted", "war": "rejected"}
    assert decisions(draft, "ház") == {
        "hose": "rejected",
        "house": "accepted",
        "building": "accepted",
    }
    assert (draft.entry("vár").note, draft.entry("ló").status) == ("two words", "open")

    tab.answer("b", "70")
    expect(tab.locator(".done")).to_contain_text("4 of 100 done")
    tab.keys("/")
    tab.keyboard.type("CASTLE")
    tab.keys("Enter")
    expect(headword).to_have_text("vár")
    tab.keys("l", "Tab", "Enter")
    expect(tab.locator("dialog")).to_contain_text("learning needs 5 of each")
    tab.require_accessible()
    tab.keys("Escape")
    with tab.expect_download() as download:
        tab.keys("s", "Tab", "Tab", "Tab", "Enter")
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert len(read_pairs(tmp_path / "hu-en.tei")) == 5


def test_a_fast_reviewer_sees_every_entry_once(visit, draft):
    tab = visit("/review")
    for entry in draft.entries(limit=100).entries:
        tab.wait_for_function(
            "word => document.querySelector('.entry h2')?.textContent === word", arg=entry.source
        )
        tab.keys("Enter")
    expect(tab.locator(".entry")).to_contain_text("That was the last entry")
    expect(tab.locator(".done")).to_contain_text("100 of 100 done")


def test_a_shared_server_asks_for_its_token_and_a_name(visit, draft, write):
    tab = visit("/review", token_file=write("s3cret"))
    tab.get_by_label("Token").last.press_sequentially("s3cret")
    tab.keys("Enter")
    expect(tab.locator(".entry h2")).to_have_text("vár")
    tab.keys("i")
    tab.get_by_label("File").set_input_files(write("source,target,decision\nház,home,y", "d.csv"))
    tab.locator("dialog").get_by_role("button", name="Import").click()
    tab.get_by_role("textbox", name="Your name").press_sequentially("Second")
    tab.keys("Enter")
    expect(tab.locator("#toast")).to_contain_text("Imported 1 decision")
    assert draft.entry("ház").candidates[1].reviewer == "Second"


@pytest.fixture
def tab(visit):
    tab = visit("/review")
    expect(tab.locator(".entry h2")).to_have_text("vár")
    return tab


def hold(tab, pattern):
    """Keep requests back until the test lets them go on."""
    held = []
    tab.route(pattern, lambda route: held.append(route))
    return held


def wait_for(tab, condition):
    for _ in range(600):
        if condition():
            return
        tab.wait_for_timeout(50)
    pytest.fail("It did not happen.")


def test_an_entry_is_mended_by_keyboard(tab, draft):
    shown = tab.locator(".candidates b")
    tab.keys("ArrowDown", "ArrowDown", "Shift+ArrowUp", "Shift+ArrowUp")
    expect(shown).to_have_text(["war", "wait", "castle"])
    tab.answer("d")
    expect(tab.locator(".candidates .sense")).to_have_text(["sense 1", "sense 2", "sense 2"])
    tab.answer("y", "rare, dated")
    tab.answer("v", "formal")
    tab.answer("g")
    expect(tab.locator(".candidates .sense")).to_have_count(0)
    expect(tab.locator(".concordance li").first).to_contain_text("Anna waits.")
    tab.keys(".", "q")
    expect(tab.locator(".examples mark")).to_have_text(["várban"])
    entry = draft.entry("vár")
    assert (entry.usage, entry.candidates[0].usage) == (("formal",), ("rare", "dated"))

    tab.keys("p")
    tab.keyboard.type("erőd")
    tab.keys("Tab", "Tab", "Tab", "Space", "Tab", "Tab", "Space")
    tab.require_accessible()
    tab.confirm()
    expect(tab.locator(".entry h2")).to_have_text("erőd")
    expect(shown).to_have_text(["castle"])
    expect(tab.locator(".concordance mark")).to_have_text(["várban"])
    tab.answer("f", "ház")
    assert draft.entry("ház").forms == ("várban",)
    tab.keys("m")
    tab.keyboard.type("horse")
    expect(tab.get_by_role("radio")).to_have_count(1)
    tab.keys("Tab", "Space")
    tab.confirm()
    expect(tab.locator(".entry header")).to_contain_text("merged with erőd")
    assert [each.target for each in draft.entry("lovat").candidates] == ["horse", "castle"]
    tab.keys("u")
    expect(tab.locator(".entry h2")).to_have_text("erőd")
    tab.keys("h", *"kutya", "Tab", *"dog,hound")
    tab.confirm()
    expect(shown).to_have_text(["dog", "hound"])
    expect(tab.locator(".done")).to_contain_text("1 of 102 done")


def test_enter_after_a_correction_accepts_the_typed_word(tab, draft):
    tab.answer("c", "await")
    expect(tab.locator(".candidates .chosen b")).to_have_text("await")
    tab.keys("Enter", "Enter")
    expect(tab.locator(".done")).to_contain_text("2 of 100 done")
    assert decisions(draft, "vár") == {"wait": "rejected", "await": "accepted"}


def test_the_page_follows_a_colleague_and_a_rerun(tab, draft):
    draft.decide("vár", "war", "rejected", reviewer="Second")
    expect(tab.locator(".candidates li.rejected")).to_contain_text("Rejected by Second")
    articles = Entry("vár", (Candidate("fort", 0.9),)), Entry("új", (Candidate("new", 0.5),))
    write_draft(draft.path, articles, languages=("hu", "en"))
    expect(tab.locator(".rows b")).to_have_text(["vár", "új"])
    expect(tab.locator(".candidates b")).to_have_text(["fort", "war"])
    tab.keys("Enter", "Enter")
    expect(tab.locator(".done")).to_contain_text("2 of 2 done")


def test_a_note_outlasts_a_reload_and_overwrites_no_other_unseen(tab, draft):
    tab.keys("ArrowRight", "n")
    tab.keyboard.type("mine")
    draft.edit("ház", note="theirs", reviewer="Second")
    tab.reload()
    expect(tab.get_by_role("textbox", name="Note")).to_be_focused()
    tab.keyboard.type(" too\n")
    expect(tab.locator("dialog")).to_contain_text("replaces this newer note: theirs")
    assert draft.entry("ház").note == "theirs"
    tab.require_accessible()
    tab.confirm()
    assert draft.entry("ház").note == "mine too"
    expect(tab.locator(".entry h2")).to_have_text("ház")


def test_a_decision_that_meets_a_colleagues_is_refused_and_shown(tab, draft):
    held = hold(tab, "**/decisions")
    tab.keys("Enter")
    wait_for(tab, lambda: held)
    draft.decide("vár", "wait", "rejected", reviewer="Second")
    held[0].continue_()
    expect(tab.get_by_role("alert")).to_contain_text("(vár, wait accepted): Second has changed")
    expect(tab.locator(".candidates li.rejected")).to_contain_text("Rejected by Second")


def test_every_save_that_failed_is_listed_until_it_is_made(tab, draft):
    held = hold(tab, "**/decisions")
    tab.keys(*["Enter"] * 6)
    for _ in range(6):
        wait_for(tab, lambda: held)
        held.pop().abort()
    expect(tab.get_by_role("alert")).to_have_count(6)
    tab.unroute("**/decisions")
    tab.reload()
    expect(tab.get_by_role("alert").first).to_contain_text("Not saved (vár, wait accepted)")
    tab.require_accessible()
    for _ in range(6):
        tab.button("Try again").first.click()
    expect(tab.locator(".done")).to_contain_text("6 of 100 done")


def test_the_page_looks_stale_while_the_server_is_away(tab):
    tab.route("**/api/**", lambda route: route.abort())
    expect(tab.get_by_role("alert")).to_contain_text("may be out of date")
    expect(tab.locator(".desk.stale")).to_be_visible()
    tab.require_accessible()
    tab.unroute("**/api/**")
    expect(tab.locator(".stale")).to_have_count(0)


def test_accepting_in_bulk_is_told_even_after_escape(tab):
    tab.keys("b")
    tab.keyboard.type("70")
    expect(tab.locator("dialog")).to_contain_text("in 3 entries")
    held = hold(tab, "**/accept-above")
    tab.keys("Enter", "Escape", "Escape")
    wait_for(tab, lambda: held)
    held[0].continue_()
    expect(tab.locator("#toast")).to_have_text("Accepted 3 entries.")


def test_no_entry_is_skipped_as_rejections_shift_the_order(visit, draft):
    two = Candidate("first", 0.9), Candidate("second", 0.1)
    articles = [Entry(f"szó{n}", two, frequency=1000 - n) for n in range(80)]
    write_draft(draft.path, articles, languages=("hu", "en"))
    tab = visit("/review")
    for article in articles:
        shows = "word => document.querySelector('.entry h2')?.textContent === word"
        tab.wait_for_function(shows, arg=article.source)
        tab.keys("r", "ArrowRight")
    expect(tab.locator(".entry")).to_contain_text("That was the last entry")


def test_searching_and_listing(visit, draft):
    forms = (*(f"van{n}" for n in range(30)), "voltunk")
    articles = [
        Entry("van", (Candidate("be", 0.9),), 9, forms=forms),
        Entry("sírt", (Candidate("cry", 0.5),), doubtful=True),
        Entry("koszos", (Candidate("dirty", 0.3), Candidate("nasty", 0.2))),
    ]
    write_draft(draft.path, articles, languages=("hu", "en"), offensive=["nasty"])
    draft.decide("koszos", "dirty", "accepted")
    tab = visit("/review")
    listed, total = tab.locator(".rows b"), tab.locator(".desk aside footer p")
    expect(total).to_have_text("2 entries")
    tab.keys("/")
    tab.keyboard.type("voltunk")
    expect(listed).to_have_text(["van"])
    tab.keyboard.type("x")
    expect(tab.locator(".entry")).to_contain_text("No entry matches")
    tab.require_accessible()
    tab.keys("Escape")
    expect(listed).to_have_text(["van", "sírt"])
    expect(tab.get_by_label("Search the entries")).to_have_value("")
    tab.keys("a")
    expect(total).to_have_text("1 entry")
    for kind, word in (("doubtful", "sírt"), ("withheld", "koszos")):
        tab.get_by_label("Kind").select_option(kind)
        expect(listed).to_have_text([word])
    tab.get_by_label("Reject nasty").click()
    expect(total).to_have_text("0 entries")
