"""Checking a text in Chromium, with real keys and clicks."""

import json

import pytest
from playwright.sync_api import expect

import crossgloss

pytestmark = pytest.mark.chromium


def test_checking_a_text_against_a_file(visit, overlap, write):
    tab = visit("/", drafts=())
    tab.get_by_label("The text to check").press_sequentially(
        "😀 The dam opened in 1931. The dam is 90 metres tall."
    )
    source = write("# Dam\n\nThe dam opened in 1931. The dam is 40 metres tall.", "dam.md")
    tab.locator("input[type=file]").set_input_files([source, write("%PDF-1", "cut.pdf")])
    expect(tab.get_by_role("alert")).to_contain_text("cut.pdf: ")
    tab.require_accessible()
    tab.get_by_label("Remove cut.pdf").click()
    overlap.may_answer.clear()
    tab.get_by_role("button", name="Check", exact=True).click()
    expect(tab.locator(".state")).to_contain_text("Checking: 0 of 2 claims")
    overlap.may_answer.set()
    expect(tab.locator(".state")).to_contain_text("1 contradicted")
    expect(tab.locator(".claim mark")).to_contain_text("90")
    tab.require_accessible()
    tab.locator(".claim").first.click()
    expect(tab.locator(".document mark")).to_have_text("The dam opened in 1931.")
    tab.keys("ArrowRight", "Enter")
    tab.get_by_role("button", name="Edit the sentence").click()
    tab.keys("Control+End", *["ArrowLeft"] * len("0 metres tall."), "Backspace", "4")
    expect(tab.get_by_role("textbox", name="Sentence")).to_have_value("The dam is 40 metres tall.")
    tab.keys("Enter")
    expect(tab.locator(".state")).to_contain_text("2 of 2 sentences supported")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download the report").click()
    assert "2 of 2 sentences supported" in download.value.path().read_text("utf-8")


def test_what_an_upload_leaves_unread_is_shown(visit, write):
    tab = visit("/", drafts=())
    tab.get_by_label("The text to check").press_sequentially("The dam leaks.")
    page = "<p>The dam leaks.<p hidden>It was mended in the spring of last year."
    tab.locator("input[type=file]").set_input_files(write(page, "dam.html"))
    expect(tab.locator(".files .notice")).to_have_text(
        "Not read: dam.html: text that the page hides."
    )
    tab.keys("Control+Enter")
    expect(tab.locator(".state")).to_contain_text("1 of 1 sentence supported")
    expect(tab.locator(".notice:visible").last).to_contain_text("dam.html")
    expect(tab.locator(".notice")).to_have_count(2)
    tab.require_accessible()


def test_a_text_with_no_claim_under_a_prefix(visit, write):
    tab = visit("/tools/gloss/", drafts=(), prefix="/tools/gloss", token_file=write("s3cret"))
    tab.get_by_label("Token").last.press_sequentially("s3cret\n")
    tab.get_by_label("The text to check").press_sequentially("I do not know.")
    tab.get_by_label("Its sources").press_sequentially("The dam leaks.")
    tab.keys("Control+Enter")
    expect(tab.locator(".state")).to_have_text(
        "Nothing was checked, since the text makes no claim."
    )
    tab.get_by_role("link", name="Explain").click()
    expect(tab.get_by_label("Premise")).to_be_visible()
    assert tab.url.endswith("/tools/gloss/explain")


DAM = "The dam opened in 1931. The dam is 40 metres tall."


def typed(visit, text, source=DAM):
    tab = visit("/check", drafts=())
    tab.get_by_label("The text to check").press_sequentially(text)
    tab.get_by_label("Its sources").press_sequentially(source)
    return tab


def drop(tab, *paths):
    """Drag files or folders from the desktop, as the browser's own input does it."""
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    session = tab.context.new_cdp_session(tab.page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 200, "data": data})


def test_nothing_typed_or_added_is_lost(visit, tmp_path):
    tab = visit("/check", drafts=())
    expect(tab.button("Try an example")).to_be_visible()
    tab.require_accessible()
    tab.get_by_label("The text to check").press_sequentially("The fee rose. The pool shut.")
    expect(tab.button("Try an example")).to_have_count(0)
    for month, text in (("may", "The fee rose."), ("june", "The pool shut.")):
        (tmp_path / month).mkdir()
        (path := tmp_path / month / "minutes.txt").write_text(text)
        tab.locator("input[type=file]").set_input_files(path)
    expect(tab.locator(".files .hint")).to_have_text(["13 characters", "14 characters"])
    tab.reload()
    expect(tab.locator(".files bdi")).to_have_text(["minutes.txt", "minutes (2).txt"])
    tab.button("Check").click()
    for _ in range(2):
        expect(tab.locator(".state")).to_have_text("2 of 2 sentences supported")
        tab.reload()
    tab.go_back()
    expect(tab.get_by_label("The text to check")).to_be_visible()
    expect(tab.get_by_label("The text to check")).to_have_value("The fee rose. The pool shut.")


def test_a_file_that_cannot_be_read_is_named_and_can_be_mended(visit, write, tmp_path):
    tab = typed(visit, "The café opened.")
    tab.keys("Control+Enter")
    expect(tab.locator(".state")).to_contain_text("0 of 1 sentence supported")
    (folder := tmp_path / "papers").mkdir()
    table = write("fact\nThe café opened.".encode("cp1252"), "facts.csv")
    drop(tab, write("", "empty.txt"), folder, write(b"GIF89a\0\0", "logo.gif"), table)
    alerts = tab.get_by_role("alert")
    said = ["empty.txt: ", "papers is a folder", "logo.gif: ", "facts.csv: this is not UTF-8"]
    expect(alerts).to_contain_text(said, ignore_case=True)
    assert "upload" not in " ".join(alerts.all_inner_texts())
    tab.require_accessible()
    tab.get_by_label("The encoding of facts.csv").select_option("cp1252")
    for name in ("empty.txt", "papers", "logo.gif"):
        tab.button(f"Remove {name}").click()
    tab.keys("Control+Enter")
    expect(tab.locator(".state")).to_have_text("1 of 1 sentence supported")


def test_markdown_is_rendered_on_both_sides_and_a_removed_row_leaves_its_table_whole(visit):
    rows = "| dam | year |\n|---|---|\n| Wend | 1931 |\n{}| Kall | 1935 |\n"
    hostile = "\n- The **dam** is <img src=x onerror=throw(1)> [tall](tall.html)."
    tab = typed(visit, "# Dams\n\n" + rows.format("| Oker | 1999 |\n") + hostile, rows.format(""))
    tab.keys("Control+Enter")
    expect(tab.locator(".state")).to_contain_text("2 of 4 sentences supported")
    expect(tab.locator(".prose h3")).to_have_text("Dams")
    expect(tab.locator(".prose .item")).to_have_text(
        "The dam is <img src=x onerror=throw(1)> tall."
    )
    expect(tab.locator(".prose b")).to_have_text("dam")
    expect(tab.locator(".prose :is(img, a)")).to_have_count(0)
    expect(tab.locator(".document th")).to_have_text(["dam", "year"])
    tab.require_accessible()
    tab.keys("e", "Control+a", "Delete", "Enter")
    expect(tab.locator(".state")).to_contain_text("2 of 3 sentences supported")
    expect(tab.locator(".prose table")).to_have_count(1)
    expect(tab.locator(".prose td")).to_have_text(["Wend", "1931", "Kall", "1935"])


def test_an_editor_decides_the_flags_by_keyboard(visit, model):
    text = "The dam is 90 metres tall. The dam opened in 1931 [7]. The dam is tall. A fox built it."
    tab = typed(visit, text)
    tab.keys("Control+Enter")
    heading = tab.locator(".details h2")
    expect(heading).to_have_text("Contradicted")
    tab.keys("j")
    expect(tab.locator(".details")).to_contain_text("[7] is none of the sources")
    tab.keys("k", "c")
    expect(heading).to_have_text("Miscited")
    tab.keys("c")
    tab.answer("d", "<b>See page 4.")
    tab.reload()
    expect(tab.locator(".flags")).to_contain_text("3 of 3 flags decided")
    expect(tab.locator(".decision")).to_contain_text("<b>See page 4.")
    tab.require_accessible()
    with tab.expect_download() as labels:
        tab.button("Download the labels").click()
    rows = list(map(json.loads, labels.value.path().read_text("utf-8").splitlines()))
    assert [row["label"] for row in rows] == ["unsupported", "supported", "supported"]
    assert crossgloss.evaluate_claims(labels.value.path(), model=model).failed == 0
    with tab.expect_download() as report:
        tab.button("Download the report").click()
    page = report.value.path().read_text("utf-8")
    assert [page.count(each) for each in ("<b>Confirmed</b>", "&lt;b&gt;See page 4.")] == [2, 2]


def test_a_disputed_sentence_has_its_own_colour_and_its_passage_is_in_view_on_a_phone(visit, write):
    tab = typed(visit, "The dam opened in 1931. " * 40 + "The dam is 40 metres tall.")
    tab.locator("input[type=file]").set_input_files(write("The dam is 90 metres tall.", "old.txt"))
    tab.set_viewport_size({"width": 380, "height": 700})
    tab.keys("Control+Enter")
    expect(tab.locator(".state")).to_contain_text("1 disputed")
    claims, colour = tab.locator(".claim"), "claim => getComputedStyle(claim).backgroundColor"
    assert claims.first.evaluate(colour) != claims.last.evaluate(colour)
    claims.first.click()
    expect(tab.locator(".document mark")).to_be_in_viewport()


def test_leaving_a_check_ends_its_request_and_a_failed_one_says_so(visit, overlap):
    tab = typed(visit, "The dam leaks.")
    overlap.may_answer.clear()
    tab.keys("Control+Enter")
    expect(tab.locator(".state")).to_contain_text("Checking")
    expect(tab.locator(".prose.stale")).to_be_visible()
    tab.require_accessible()
    with tab.expect_event("requestfailed"):
        tab.button("Change the input").click()
    tab.route("**/stream", lambda route: route.abort())
    tab.keys("Control+Enter")
    expect(tab.locator(".state")).to_have_text("The check did not finish")
    tab.require_accessible()
