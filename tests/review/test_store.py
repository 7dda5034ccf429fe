"""A draft keeps what was written and what was decided."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import fields, replace
from datetime import UTC, datetime

import numpy as np
import pytest

from crossgloss import Draft, InputError
from crossgloss.dictionary.entry import Candidate, Entry, Quotation
from crossgloss.review.lookup import ConflictError, NotInDraftError
from crossgloss.review.store import require_draft_output, write_draft

LANGUAGES = ("hu", "en")
CASTLE = Entry(
    "vár",
    (
        Candidate("wait", 0.9, pos="verb", forms=("waits",), evidence=("parallel",)),
        Candidate("castle", 0.6, sense=2, pos="noun", frequency=12),
        Candidate("expect", 0.3),
    ),
    pos=("verb", "noun"),
    frequency=500,
    forms=("várja",),
    examples=(Quotation("A vár magas.", 2, 5, "tales.txt", "The castle is tall."),),
)
ARTICLES = [
    CASTLE,
    Entry("város", (Candidate("town", 0.95), Candidate("city", 0.85)), frequency=9000),
    Entry("ház", (Candidate("house", 1.0, known=True),), pos=("noun",), frequency=40),
    Entry("lovat", (Candidate("horse", 0.5),), frequency=7),
    Entry("Európai Unió", (Candidate("European Union", 0.8),), name=True),
]


@pytest.fixture
def draft(tmp_path):
    write_draft(tmp_path / "a.draft", ARTICLES, languages=LANGUAGES, about={"seeds": 3})
    return Draft(tmp_path / "a.draft")


def headwords(draft, *query, **filters):
    return [entry.source for entry in draft.entries(*query, **filters).entries]


def decisions(entry):
    return {candidate.target: candidate.decision for candidate in entry.candidates}


def test_articles_come_back_whole_and_in_alphabetical_order(draft):
    read = [Entry(*(getattr(e, f.name) for f in fields(Entry))) for e in draft.articles()]
    assert read == [ARTICLES[at] for at in (4, 2, 3, 0, 1)]
    assert (draft.languages, draft.about, len(draft)) == (LANGUAGES, {"seeds": 3}, 5)
    assert [path.name for path in draft.path.parent.iterdir()] == ["a.draft"]


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({}, ["város", "vár", "ház", "lovat", "Európai Unió"]),
        ({"limit": 2, "offset": 1}, ["vár", "ház"]),
        ({"q": "VAR"}, ["vár", "város"]),
        ({"q": "ho"}, ["ház", "lovat"]),
        ({"q": "várja"}, ["vár"]),
        ({"q": "var", "limit": 1, "offset": 1}, ["város"]),
        ({"q": "[*?"}, []),
        ({"q": "' OR 1 --"}, []),
        ({"kind": "known"}, ["ház"]),
        ({"kind": "phrase"}, ["Európai Unió"]),
        ({"pos": "noun", "kind": "new"}, ["vár"]),
        ({"min_confidence": 0.9, "sort": "confidence"}, ["ház", "város", "vár"]),
        ({"sort": "doubt", "limit": 1}, ["lovat"]),
    ],
)
@pytest.mark.parametrize("few", [1, 2000])
def test_search_filter_and_sort(draft, monkeypatch, few, asked, expected):
    monkeypatch.setattr("crossgloss.review.searching._FEW", few)
    assert headwords(draft, **asked) == expected
    assert "limit" in asked or draft.entries(**asked).total == len(expected)


def test_a_decision_is_stored_with_who_and_when(draft):
    draft.decide("va\u0301r", "castle", "accepted", reviewer="A")
    castle = Draft(draft.path).entry("vár").candidates[1]
    assert (castle.decision, castle.reviewer) == ("accepted", "A")
    assert abs(datetime.now(UTC) - datetime.fromisoformat(castle.decided)).total_seconds() < 600
    draft.decide("lovat", "horse", "rejected")
    assert draft.counts().to_dict() == {"total": 5, "open": 3, "accepted": 1, "rejected": 1}
    assert draft.decide("lovat", "horse", None).status == "open"


def test_edits_and_their_undoing(draft):
    before = draft.entry("vár")
    entry = draft.edit("vár", add=" strong  hold ", instead_of="castle")
    assert decisions(entry)["castle"] == "rejected"
    added = entry.candidates[-1]
    assert (added.target, added.decision, added.sense) == ("strong hold", "accepted", 2)
    draft.edit("vár", headword="várr", note="check", pos=["noun"])
    assert headwords(draft, "strong", kind="noted") == ["várr"]
    assert {candidate.pos for candidate in draft.entry("várr").candidates} == {"noun"}
    draft.edit("várr", headword_rejected=True)
    assert "várr" not in [article.source for article in draft.articles()]
    for _ in range(3):
        after = draft.undo().entry
    assert replace(after, revision=0, history=()) == before
    assert all(event.undone for event in after.history)
    with pytest.raises(InputError, match="nothing to undo"):
        draft.undo()


def test_neither_reviewer_overwrites_the_other_unawares(draft):
    seen = draft.entry("vár")
    draft.decide("vár", "wait", "accepted", reviewer="A", revision=seen.revision)
    draft.edit("vár", note="mine", reviewer="A")
    for attempt in (
        lambda: draft.decide("vár", "castle", "rejected", reviewer="B", revision=seen.revision),
        lambda: draft.decide("vár", "wait", "rejected", reviewer="B"),
        lambda: draft.edit("vár", note="no, mine", reviewer="B"),
    ):
        with pytest.raises(ConflictError, match="A has") as conflict:
            attempt()
    draft.decide("vár", "wait", "rejected", reviewer="B", revision=conflict.value.entry.revision)
    draft.undo(reviewer="A")
    assert decisions(draft.undo(reviewer="A").entry)["wait"] == "rejected"


def test_a_headword_that_another_has_restored_is_not_rejected_unawares(draft):
    for is_rejected in (True, False):
        draft.edit("ház", headword_rejected=is_rejected, reviewer="A")
    with pytest.raises(ConflictError, match="A has"):
        draft.edit("ház", headword_rejected=True, reviewer="B")


def test_of_many_who_saw_one_revision_only_one_gets_through(draft):
    def write_note(number):
        try:
            return draft.edit("ház", note=str(number), reviewer=str(number), revision=0).note
        except ConflictError:
            return None

    with ThreadPoolExecutor(8) as pool:
        assert list(filter(None, pool.map(write_note, range(8)))) == [draft.entry("ház").note]


def test_accepting_in_bulk_spares_decisions_and_is_undone_at_once(draft):
    draft.decide("város", "town", "rejected")
    draft.decide("vár", "expect", "accepted")
    assert draft.accept_above(0.85, dry_run=True) == draft.accept_above(0.85) == 2
    assert decisions(draft.entry("város")) == {"town": "rejected", "city": "accepted"}
    assert decisions(draft.entry("vár"))["wait"] is None
    assert draft.undo().entries == 2
    assert headwords(draft, status="accepted") == ["vár"]


def test_a_rerun_keeps_all_that_reviewers_did(draft):
    draft.decide("vár", "castle", "accepted")
    draft.edit("vár", add="await", note="two words")
    number = draft.edit("lovat", headword="ló").id
    new = [Entry("vár", (Candidate("fort", 0.7),)), Entry("új", (Candidate("new", 0.9),))]
    write_draft(draft.path, new, languages=LANGUAGES)
    assert headwords(draft, sort="headword") == ["ló", "új", "vár"]
    entry = draft.entry("vár")
    assert decisions(entry) == {"fort": None, "castle": "accepted", "await": "accepted"}
    assert (entry.note, entry.candidates[1].frequency) == ("two words", 12)
    assert draft.entry(number).source == "ló"


def test_a_failed_rerun_changes_nothing(draft, monkeypatch):
    before = draft.path.read_bytes()
    monkeypatch.setattr("crossgloss.review.entry_tables.refresh", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        write_draft(draft.path, ARTICLES[:1], languages=LANGUAGES)
    assert draft.path.read_bytes() == before


def test_decision_files_are_imported(draft, write):
    draft.decide("város", "town", "accepted")
    lines = ["source,target,decision,correction", "európai unió,european union,accept,"]
    lines += ["vár,expect,reject,await", "város,town,reject,", "kutyát,dog,accept,"]
    result = draft.import_decisions(write("\n".join(lines), "decisions.csv"))
    assert (result.imported, result.new_headwords) == (4, 1)
    assert result.conflicts == (("város", "town"),)
    assert decisions(draft.entry("Európai Unió")) == {"European Union": "accepted"}
    assert decisions(draft.entry("kutyát")) == {"dog": "accepted"}
    draft.undo()
    assert (len(draft), draft.counts().accepted) == (5, 1)


def test_bad_requests_are_refused(draft):
    for source, target in [("nincs", "x"), ("vár", "x"), (99, "x"), ("\ud800", "x")]:
        with pytest.raises(NotInDraftError):
            draft.decide(source, target, "accepted")
    with pytest.raises(InputError, match="choose one of accepted, rejected"):
        draft.decide("vár", "wait", "reject")
    for edit, message in [
        ({"headword": "ház"}, "has an entry already"),
        ({"add": " "}, "is empty"),
        ({"add": "a" * 201}, "limit is 200"),
        ({"note": "a\0"}, r"U\+0000"),
        ({"instead_of": "wait"}, "needs `add`"),
    ]:
        with pytest.raises(InputError, match=message):
            draft.edit("vár", **edit)
    assert draft.entry("vár").revision == 0


def test_other_files_are_neither_read_nor_replaced(draft, write):
    notes = write("my notes " * 50)
    for use in (Draft, require_draft_output):
        with pytest.raises(InputError, match="not a draft"):
            use(notes)
    with pytest.raises(InputError, match="a draft of hu,en"):
        write_draft(draft.path, [], languages=("hu", "lt"))
    with pytest.raises(InputError, match="damaged"):
        list(Draft(write(draft.path.read_bytes()[:9000], "cut.draft")).articles())
    with closing(sqlite3.connect(draft.path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="upgrade crossgloss"):
        Draft(draft.path)


def test_learning_finds_the_feature_that_the_ranker_missed(tmp_path):
    random = np.random.default_rng(0)
    features = {f"w{n}": random.normal(size=(3, 6)).astype(np.float32) for n in range(200)}
    for matrix in features.values():
        matrix[random.random(3) < 0.3, 4] = np.nan
    right = {word: "abc"[matrix[:, 2].argmax()] for word, matrix in features.items()}
    candidates = tuple(map(Candidate, "abc", (0.5, 0.3, 0.2)))
    articles = [Entry(word, candidates) for word in features]
    write_draft(tmp_path / "a.draft", articles, languages=LANGUAGES, features=features)
    draft = Draft(tmp_path / "a.draft")
    draft.accept_above(0.5)
    with pytest.raises(InputError, match="0 candidates were accepted"):
        draft.learn()
    draft.undo()
    draft.import_decisions({(w, t): t == right[w] for w in list(right)[:40] for t in "abc"})

    def precision():
        entries = draft.entries(status="open", limit=200).entries
        return np.mean([entry.candidates[0].target == right[entry.source] for entry in entries])

    assert precision() < 0.45
    learned = draft.learn()
    assert (learned.decisions, learned.entries) == (120, 160)
    assert learned.loss_after < learned.loss_before
    assert precision() > 0.6
    assert [candidate.confidence for candidate in draft.entry("w0").candidates] == [0.5, 0.3, 0.2]
