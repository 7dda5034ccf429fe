"""Files as 0.4.0 stores them, and the draft format that came between."""

import shutil
from pathlib import Path

import pytest

from crossgloss import Draft

HERE = Path(__file__).parent


def opened(version, folder):
    return Draft(shutil.copy(HERE / f"draft-{version}" / "hu-en.draft", folder))


@pytest.mark.parametrize("version", [2, 3])
def test_a_draft_keeps_its_homographs_and_their_review(tmp_path, version):
    draft = opened(version, tmp_path)
    assert [
        (entry.pos, [(each.target, each.decision, each.reviewer) for each in entry.candidates])
        for entry in draft.articles()
        if entry.source == "vár"
    ] == [
        (("verb",), [("wait", None, None), ("expect", "rejected", "A")]),
        (("noun",), [("castle", "accepted", "B")]),
    ]
    assert draft.undo(reviewer="A").action == "edit"
    assert draft.entry("ló").note == ""


def test_a_draft_keeps_its_merges_labels_and_concordances(tmp_path):
    draft = opened(3, tmp_path)
    entry = draft.entry("ló")
    assert (entry.forms, entry.note) == (("ló", "lovat"), "An animal.")
    assert [(each.target, each.usage) for each in entry.candidates][1] == ("steed", ("literary",))
    assert [line.translation for line in draft.concordance("ló")] == ["The horse runs."]
    draft.undo(reviewer="B")
    assert draft.entry("lovat").candidates[0].target == "steed"
