"""A decision follows its word through reruns, and a killed rerun harms nothing."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import crossgloss
from crossgloss import Draft
from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.review import entry_tables as rows
from crossgloss.review.store import write_draft

SAMPLE = Path(__file__).parents[2] / "examples" / "dictionary"


def article(source, *targets):
    return Entry(source, tuple(Candidate(target, 0.6) for target in targets))


@pytest.fixture
def run(tmp_path):
    def write(*articles):
        write_draft(tmp_path / "x.draft", articles, languages=("hu", "en"))
        return Draft(tmp_path / "x.draft")

    return write


def exported(draft):
    crossgloss.export_dictionary(draft, path := draft.path.with_suffix(".tsv"))
    return [tuple(line.split("\t")[:2]) for line in path.read_text("utf-8").splitlines()[1:]]


def test_a_rejected_pair_stays_out_when_a_seed_gives_it_capitals(tmp_path):
    options = {"languages": ("hu", "en"), "encoder": "none", "parallel": [SAMPLE / "sentences.tsv"]}
    crossgloss.draft_dictionary(path := tmp_path / "x.draft", **options)
    (draft := Draft(path)).decide("kutya", "dog", "rejected")
    size = len(draft)
    crossgloss.draft_dictionary(path, seeds=[("Kutya", "Dog")], **options)
    assert ("kutya", "dog") not in [(s.lower(), t.lower()) for s, t in exported(draft)]
    assert len(draft) == size


@pytest.mark.parametrize(("before", "after"), [(str.lower, str.title), (str.title, str.lower)])
def test_every_kind_of_decision_outlasts_a_change_of_capitals(run, before, after):
    words = [("kutya", "dog", "cat"), ("ló", "horse"), ("ház", "house")]
    draft = run(*(article(*map(before, each)) for each in words))
    draft.decide(before("kutya"), before("cat"), "rejected")
    first = draft.edit(before("kutya"), note="Barks.", add="hound")
    draft.edit(before("ló"), headword_rejected=True)
    number = draft.entry(before("ház")).id
    for _ in range(2):
        run(*(article(*map(after, each)) for each in words))
        entry = draft.entry(after("kutya"))
        assert (len(draft), entry.id, entry.note) == (3, first.id, "Barks.")
        assert entry.candidates[1:] == first.candidates[1:]
        assert (draft.entry(number).source, draft.counts().open) == (after("ház"), 1)
    assert draft.undo().entry.headword_rejected is False


@pytest.mark.parametrize("found", ["ló", "Ló"])
@pytest.mark.parametrize("is_old_found", [False, True])
def test_an_edited_headword_takes_in_the_word_that_a_rerun_finds(run, found, is_old_found):
    draft = run(old := article("lovat", "horse", "lover"))
    draft.decide("lovat", "lover", "rejected")
    number = draft.edit("lovat", headword="ló").id
    for _ in range(2):
        run(article(found, "Lover", "horse", "steed"), *[old] * is_old_found)
        assert (len(draft), draft.entry("ló").id) == (1, number)
        assert exported(draft) == [("ló", "horse"), ("ló", "steed")]


def test_two_spellings_that_a_reviewer_set_apart_stay_apart(run):
    articles = article("Kovács", "Smith"), article("kovácsot", "blacksmith")
    run(*articles).edit("kovácsot", headword="kovács")
    assert exported(run(*articles)) == [("kovács", "blacksmith"), ("Kovács", "Smith")]


def test_the_open_twins_in_a_draft_of_0_3_bring_back_nothing_and_a_rerun_joins_them(run):
    draft = run(article("kutya", "dog", "hound"), article("ló", "horse"))
    draft.decide("kutya", "dog", "rejected")
    draft.edit("ló", headword_rejected=True)
    twins = article("Kutya", "Dog", "hound"), article("Ló", "horse")
    with closing(sqlite3.connect(draft.path)) as db, db:
        db.execute("UPDATE articles SET in_last_run = 0")
        add = "INSERT INTO articles (source, in_last_run, json) VALUES (?, 1, ?)"
        rows.refresh(db, [db.execute(add, (t.source, rows.encode(t))).lastrowid for t in twins])
    assert draft.accept_above(0.5, dry_run=True) == draft.accept_above(0.5) == 2
    assert {target for _, target in exported(draft)} == {"hound"}
    draft.undo()
    assert {target for _, target in exported(draft)} == {"hound"}
    assert (len(run(*twins)), exported(draft)) == (2, [("kutya", "hound")])


KILLED_WRITER = """
import os, signal, sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.execute("PRAGMA cache_size = 1")
db.execute("UPDATE articles SET json = json || ' '")
os.kill(os.getpid(), signal.SIGKILL)
"""


def test_the_journal_of_a_deleted_draft_is_not_played_into_a_new_one(run):
    path = run(*(article(f"szó{number}", "word") for number in range(2000))).path
    subprocess.run([sys.executable, "-c", KILLED_WRITER, path])
    assert Path(f"{path}-journal").stat().st_size > 20_000
    path.unlink()
    assert exported(run(article("ház", "house"))) == [("ház", "house")]
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_copy_taken_during_a_rerun_is_the_earlier_draft(run, monkeypatch, tmp_path):
    draft = run(*(article(f"szó{number}", "word") for number in range(20)))
    before, refresh = draft.path.read_bytes(), rows.refresh
    copy = lambda *given: (refresh(*given), shutil.copy(draft.path, tmp_path / "copy"))  # noqa: E731
    monkeypatch.setattr(rows, "refresh", copy)
    run(*(article(f"szó{number}", "long " * 400) for number in range(2000)))
    assert (tmp_path / "copy").read_bytes() == before


def with_forms(source, forms, *targets, **more):
    return replace(article(source, *targets), forms=tuple(forms.split()), **more)


def decisions(entry):
    return {each.target: each.decision for each in entry.candidates if each.decision}


def test_a_review_follows_its_forms_to_the_mended_headword(run):
    draft = run(with_forms("éle", "élet életem", "life", "edge"))
    draft.decide("éle", "life", "accepted")
    number = draft.edit("éle", note="Common.", add="existence").id
    for _ in range(2):
        run(with_forms("élet", "élet életem", "life"))
        (entry,) = draft.articles()
        assert (entry.source, entry.id, entry.note) == ("élet", number, "Common.")
        assert decisions(entry) == {"life": "accepted", "existence": "accepted"}
    assert draft.undo().entry.note == ""


def test_of_two_words_that_were_one_entry_each_takes_its_own_translation(run):
    draft = run(with_forms("fér", "fér férje", "husband", "fit"))
    for word in ("husband", "fit"):
        draft.decide("fér", word, "accepted")
    run(with_forms("fér", "fér", "fit"), with_forms("férj", "férje", "husband"))
    assert {entry.source: decisions(entry) for entry in draft.articles()} == {
        "fér": {"fit": "accepted"},
        "férj": {"husband": "accepted"},
    }


def test_a_released_drafts_decisions_go_to_the_right_homographs(run, tmp_path):
    released = Path(__file__).parents[1] / "released" / "draft-1" / "hu-en.draft"
    before = Draft(shutil.copy(released, tmp_path / "x.draft"))
    before.decide("vár", "castle", "accepted")
    verb = with_forms("vár", "vár várja", "wait", "expect", pos=("verb",), homograph=1)
    draft = run(verb, with_forms("vár", "vár várban", "castle", pos=("noun",), homograph=2))
    found = {entry.pos: entry for entry in draft.articles() if entry.source == "vár"}
    assert {pos: decisions(entry) for pos, entry in found.items()} == {
        ("verb",): {"wait": "accepted", "await": "accepted", "expect": "rejected"},
        ("noun",): {"castle": "accepted"},
    }
    assert found["verb",].note == "Two words."


def test_a_word_that_only_loses_a_form_keeps_its_review(run):
    draft = run(with_forms("szeder", "szeder szederjes", "blackberry"))
    draft.decide("szeder", "blackberry", "accepted")
    run(Entry("szederjes", (Candidate("livid", 0.4), Candidate("blackberry", 0.2))))
    assert {entry.source: decisions(entry) for entry in draft.articles()} == {
        "szeder": {"blackberry": "accepted"},
        "szederjes": {},
    }
