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
