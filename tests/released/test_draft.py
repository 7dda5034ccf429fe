"""A draft in format 1 can be read and reviewed."""

import shutil
from pathlib import Path

from crossgloss import Draft


def test_a_draft_in_format_1_keeps_its_review(tmp_path):
    draft = Draft(shutil.copy(Path(__file__).with_name("draft-1") / "hu-en.draft", tmp_path))
    assert draft.languages == ("hu", "en")
    assert [entry.source for entry in draft.articles()] == ["ház", "ló", "vár", "város"]
    entry = draft.entry("vár")
    assert [(each.target, each.decision, each.reviewer) for each in entry.candidates] == [
        ("wait", "accepted", "A"),
        ("castle", None, None),
        ("expect", "rejected", "B"),
        ("await", "accepted", "B"),
    ]
    assert (entry.note, entry.examples[0].translation) == ("Two words.", "The castle is tall.")
    assert draft.undo(reviewer="B").entry.note == ""
    assert draft.decide("ló", "horse", "accepted").status == "accepted"


def test_a_draft_in_format_1_is_left_alone_until_it_is_changed(tmp_path):
    sample = Path(__file__).with_name("draft-1") / "hu-en.draft"
    draft = Draft(shutil.copy(sample, tmp_path))
    before = list(draft.articles())
    assert draft.concordance("vár") == list(draft.entry("vár").examples)
    assert draft.path.read_bytes() == sample.read_bytes()
    assert draft.merge("vár", "város", reviewer="C").note == "Two words."
    draft.undo(reviewer="C")
    assert [entry.candidates for entry in draft.articles()] == [e.candidates for e in before]
