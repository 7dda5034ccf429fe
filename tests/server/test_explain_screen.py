"""Explaining a verdict, and the API's viewer, in Chromium, with real keys and clicks."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.chromium


def test_explaining_a_pair(visit):
    tab = visit("/explain")
    tab.get_by_label("Premise").press_sequentially("A <b>dog</b> runs.")
    tab.get_by_label("Hypothesis").press_sequentially("A dog runs not.")
    expect(tab.locator(".verdict h2")).to_contain_text("Contradiction")
    tab.get_by_label("lime").check()
    expect(tab.locator(".gloss .premise")).to_have_text(["A <b>dog</b> runs."] * 2)
    tab.get_by_role("button", name="not", exact=True).first.click()
    expect(tab.locator(".verdict h2")).to_contain_text("Entailment")
    tab.require_accessible()


@pytest.fixture
def tab(visit):
    tab = visit("/explain")
    expect(tab.locator(".examples button")).to_have_count(3)
    tab.get_by_label("Premise").press_sequentially("We have 2,000 cows.")
    expect(tab.locator(".examples")).to_have_count(0)
    tab.get_by_label("Hypothesis").press_sequentially("We have not 2,000 cows.")
    expect(tab.locator(".gloss:not(.stale) .hypothesis")).to_have_text("We have not 2,000 cows.")
    return tab


def test_what_is_stale_looks_stale_and_what_is_dropped_is_cancelled(tab, overlap):
    overlap.may_answer.clear()
    with tab.expect_request("**/card"):
        tab.get_by_label("lime").check()
    tab.button("not").click()
    expect(tab.locator(".verdict.stale")).to_contain_text("before your change")
    tab.require_accessible()
    with tab.expect_event("requestfailed") as dropped:
        tab.get_by_label("lime").uncheck()
    assert dropped.value.post_data_json["method"] == "lime"
    overlap.may_answer.set()
    expect(tab.locator(".verdict:not(.stale) h2")).to_contain_text("Entailment")
    tab.keys("Control+z")
    expect(tab.locator(".verdict h2")).to_contain_text("Contradiction")
    tab.reload()
    expect(tab.get_by_label("Hypothesis")).to_have_value("We have not 2,000 cows.")
    tab.button("not").dblclick()
    expect(tab.button("not")).to_have_css("text-decoration-line", "none")
    overlap.may_answer.clear()
    tab.get_by_label("Premise").press("!")
    expect(tab.locator(".stale")).to_have_count(2)


def test_a_number_is_one_word_and_shades_are_absolute(tab):
    expect(tab.locator(".gloss header")).to_contain_text("when one word is removed")
    expect(tab.locator(".premise .word")).to_have_text(["We", "have", "2,000", "cows", "."])
    expect(tab.button("not")).to_have_css("--shade", "1")
    expect(tab.button("cows").last).to_have_css("--shade", "0")


def test_every_route_works_as_the_viewer_fills_it_in(visit, draft):
    tab, version = visit("/docs"), draft.version
    routes = tab.locator(".opblock")
    expect(routes.first).to_be_visible()
    paths = tab.request.get(tab.url.replace("docs", "openapi.json")).json()["paths"]
    assert routes.count() == sum(map(len, paths.values())) > 25
    controls = routes.locator(".opblock-summary-control").all()
    controls[0].click()
    for at, route in enumerate(routes.all()):
        # A route takes a while to open, so the next is opened ahead.
        for following in controls[at + 1 : at + 2]:
            following.click()
        with tab.expect_response("**/api/**") as answer:
            route.locator("button.execute").click()
        assert answer.value.status == 200, (answer.value.url, answer.value.text())
        if not at:
            expect(route.locator(".live-responses-table")).to_contain_text('"contradicted"')
            tab.require_accessible()
        controls[at].click()
    assert draft.version == version


def test_another_label_is_explained_by_the_methods_that_can(tab):
    tab.get_by_label("The label to explain").press("f")
    expect(tab.locator(".gloss .note")).to_contain_text("speak for entailment")
    expect(tab.locator(".gloss .against")).to_have_text(["not"])
    expect(tab.locator(".verdict h2")).to_contain_text("Contradiction")
    tab.get_by_label("anchors").check()
    expect(tab.locator(".gloss .failure")).to_contain_text("cannot score words for a label")
    tab.require_accessible()
