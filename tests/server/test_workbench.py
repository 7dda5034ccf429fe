"""The three jobs in Chromium. Each screen is also put to axe: wide and narrow, light and dark."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from crossgloss import read_pairs

pytestmark = pytest.mark.chromium

expect.set_options(timeout=30_000)


@pytest.fixture
def visit(browser, start):
    """Open a screen. A script error, or a request to anywhere else, fails the test."""
    faults = []

    def opened(path, **options):
        address = start(**options)
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        tab.route(
            lambda url: not url.startswith((f"{address}/", "blob:")),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        tab.goto(address + path)
        return tab

    with browser.new_context(reduced_motion="reduce") as context:
        yield opened
    assert not faults


def require_accessible(tab):
    for width, scheme in ((380, "dark"), (1280, "light")):
        tab.set_viewport_size({"width": width, "height": 800})
        tab.emulate_media(color_scheme=scheme)
        found = Axe().run(tab).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
        assert tab.evaluate("document.documentElement.scrollWidth") <= width


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def answer(tab, key, text):
    """Open a dialog with a key, type into it, and wait until it has closed."""
    press(tab, key)
    tab.keyboard.type(text)
    press(tab, "Enter")
    expect(tab.locator("dialog")).to_have_count(0)


def decisions(draft, source):
    return {each.target: each.decision for each in draft.entry(source).candidates if each.decision}


def test_a_review_by_keyboard_alone(visit, draft, tmp_path):
    tab = visit("/")
    headword = tab.locator(".entry header h2")
    expect(headword).to_have_text("vár")
    expect(tab.locator(".sentences mark")).to_have_text("vár")
    press(tab, "2", "ArrowDown", "r")
    answer(tab, "n", "two words")
    require_accessible(tab)
    press(tab, "ArrowUp", "ArrowUp", "Enter")
    answer(tab, "c", "house")
    answer(tab, "t", "building")
    press(tab, "ArrowRight")
    answer(tab, "e", "ló")
    press(tab, "x", "u")
    expect(tab.locator("#toast")).to_contain_text("Undid the last change to ló")
    press(tab, "j")
    expect(headword).to_contain_text("<img src=x")
    press(tab, "x")
    expect(tab.locator(".done")).to_contain_text("3 of 100 done")
    assert decisions(draft, "vár") == {"wait": "accepted", "castle": "accepted", "war": "rejected"}
    assert decisions(draft, "ház") == {
        "hose": "rejected",
        "house": "accepted",
        "building": "accepted",
    }
    assert (draft.entry("vár").note, draft.entry("ló").status) == ("two words", "open")

    answer(tab, "b", "70")
    expect(tab.locator(".done")).to_contain_text("4 of 100 done")
    press(tab, "/")
    tab.keyboard.type("CASTLE")
    press(tab, "Enter")
    expect(headword).to_have_text("vár")
    press(tab, "l", "Tab", "Enter")
    expect(tab.locator("dialog")).to_contain_text("learning needs 5 of each")
    require_accessible(tab)
    press(tab, "Escape")
    with tab.expect_download() as download:
        press(tab, "s", "Tab", "Tab", "Tab", "Enter")
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert len(read_pairs(tmp_path / "hu-en.tei")) == 5


def test_a_fast_reviewer_sees_every_entry_once(visit, draft):
    tab = visit("/review")
    for entry in draft.entries(limit=100).entries:
        tab.wait_for_function(
            "word => document.querySelector('.entry h2')?.textContent === word", arg=entry.source
        )
        press(tab, "Enter")
    expect(tab.locator(".entry")).to_contain_text("That was the last entry")
    expect(tab.locator(".done")).to_contain_text("100 of 100 done")


def test_what_was_not_saved_is_said_and_shown(visit, draft):
    tab = visit("/docs")
    expect(tab.locator("summary").first).to_be_visible()
    with tab.expect_response("**/entries/*"):
        tab.get_by_role("link", name="Review").click()
    draft.decide("vár", "wait", "rejected", reviewer="Second")
    press(tab, "Enter")
    expect(tab.get_by_role("alert")).to_contain_text("Not saved (vár): Second has changed")
    expect(tab.locator(".candidates .rejected").first).to_contain_text("Rejected by Second")
    tab.route("**/decisions", lambda route: route.abort())
    tab.get_by_label("Accept castle").click()
    expect(tab.get_by_role("alert")).to_contain_text("the server does not answer")
    assert decisions(draft, "vár") == {"wait": "rejected"}
    require_accessible(tab)


def test_a_shared_server_asks_for_its_token_and_a_name(visit, draft, write):
    tab = visit("/review", token_file=write("s3cret"))
    tab.get_by_label("Token").last.press_sequentially("s3cret")
    press(tab, "Enter")
    expect(tab.locator(".entry h2")).to_have_text("vár")
    press(tab, "i")
    tab.get_by_label("File").set_input_files(write("source,target,decision\nház,home,y", "d.csv"))
    tab.locator("dialog").get_by_role("button", name="Import").click()
    tab.get_by_role("textbox", name="Your name").press_sequentially("Second")
    press(tab, "Enter")
    expect(tab.locator("#toast")).to_contain_text("Imported 1 decision")
    assert draft.entry("ház").candidates[1].reviewer == "Second"


def test_checking_a_text_against_a_file(visit, overlap, write):
    tab = visit("/", drafts=())
    tab.get_by_label("The text to check").press_sequentially(
        "😀 The dam opened in 1931. The dam is 90 metres tall."
    )
    source = write("# Dam\n\nThe dam opened in 1931. The dam is 40 metres tall.", "dam.md")
    tab.locator("input[type=file]").set_input_files([source, write("%PDF-1", "cut.pdf")])
    expect(tab.get_by_role("alert")).to_contain_text("cut.pdf", ignore_case=True)
    require_accessible(tab)
    tab.get_by_label("Remove cut.pdf").click()
    overlap.may_answer.clear()
    tab.get_by_role("button", name="Check", exact=True).click()
    expect(tab.locator(".state")).to_contain_text("Checking: 0 of 2 claims")
    overlap.may_answer.set()
    expect(tab.locator(".state")).to_contain_text("1 contradicted")
    expect(tab.locator(".claim mark")).to_contain_text("90")
    require_accessible(tab)
    tab.locator(".claim").first.click()
    expect(tab.locator(".document mark")).to_have_text("The dam opened in 1931.")
    press(tab, "ArrowRight", "Enter")
    tab.get_by_role("button", name="Edit the sentence").click()
    press(tab, "Control+End", *["ArrowLeft"] * len("0 metres tall."), "Backspace", "4")
    expect(tab.get_by_role("textbox", name="Sentence")).to_have_value("The dam is 40 metres tall.")
    press(tab, "Enter")
    expect(tab.locator(".state")).to_contain_text("2 supported")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download the report").click()
    assert "2 supported" in download.value.path().read_text("utf-8")


def test_what_an_upload_leaves_unread_is_shown(visit, write):
    tab = visit("/", drafts=())
    tab.get_by_label("The text to check").press_sequentially("The dam leaks.")
    page = "<p>The dam leaks.<p hidden>It was mended in the spring of last year."
    tab.locator("input[type=file]").set_input_files(write(page, "dam.html"))
    expect(tab.locator(".files .unread")).to_have_text(
        "Not read: dam.html: text that the page hides."
    )
    press(tab, "Control+Enter")
    expect(tab.locator(".state")).to_contain_text("1 supported")
    expect(tab.locator(".unread:visible").last).to_contain_text("dam.html")
    expect(tab.locator(".unread")).to_have_count(2)
    require_accessible(tab)


def test_a_text_with_no_claim_under_a_prefix(visit, write):
    tab = visit("/tools/gloss/", drafts=(), prefix="/tools/gloss", token_file=write("s3cret"))
    tab.get_by_label("Token").last.press_sequentially("s3cret\n")
    tab.get_by_label("The text to check").press_sequentially("I do not know.")
    tab.get_by_label("Its sources").press_sequentially("The dam leaks.")
    press(tab, "Control+Enter")
    expect(tab.locator(".state")).to_have_text(
        "Nothing was checked, since the text makes no claim."
    )
    tab.get_by_role("link", name="Explain").click()
    expect(tab.get_by_label("Premise")).to_be_visible()
    assert tab.url.endswith("/tools/gloss/explain")


def test_explaining_a_pair(visit):
    tab = visit("/explain")
    tab.get_by_label("Premise").press_sequentially("A <b>dog</b> runs.")
    tab.get_by_label("Hypothesis").press_sequentially("A dog runs not.")
    expect(tab.locator(".verdict h2")).to_contain_text("Contradiction")
    tab.get_by_label("lime").check()
    expect(tab.locator(".gloss .premise")).to_have_text(["A <b>dog</b> runs."] * 2)
    tab.get_by_role("button", name="not", exact=True).first.click()
    expect(tab.locator(".verdict h2")).to_contain_text("Entailment")
    require_accessible(tab)


def test_a_route_can_be_tried_on_the_reference_page(visit):
    tab = visit("/docs")
    route = tab.locator("details", has=tab.get_by_text("/api/check", exact=True))
    route.locator("summary").click()
    route.get_by_role("button", name="Send").click()
    expect(route.locator("pre")).to_contain_text('"verdict": "contradicted"')
    require_accessible(tab)
