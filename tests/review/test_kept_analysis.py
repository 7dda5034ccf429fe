"""A rerun reads no text that an earlier run has analysed, and gives what a fresh run would."""

import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest

import crossgloss
from crossgloss.dictionary import kept_analysis, token_file
from crossgloss.dictionary.candidates import kept_searches
from crossgloss.dictionary.mapping import retrieval

SAMPLE = Path(__file__).parents[2] / "examples" / "dictionary"


def encode(words):
    return [np.random.default_rng(zlib.crc32(word.encode())).normal(size=40) for word in words]


@pytest.fixture
def run(tmp_path, write, monkeypatch):
    """Draft from the sample, and give the tasks that were worked on and all that was written."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    # Without Hunspell, whose many starts would take most of the time.
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(kept_analysis, "_WORTH_KEEPING", 0)
    monkeypatch.setattr(kept_searches, "_WORTH_KEEPING", 0)
    rows = [line.split("\t")[::-1] for line in (SAMPLE / "sentences.tsv").read_text().splitlines()]
    lines = [*map("\t".join, rows[1:150]), "No translation.\t..."]
    given = {
        "languages": ("en", "xx"),
        "parallel": [write("\n".join(lines), "pairs.tsv")],
        "source": write("The old dogs were eating ice cream.", "notes.txt"),
        "seeds": [("dog", "kutya"), ("ice cream", "fagylalt")],
        "encoder": encode,
    }

    def draft(name, **more):
        steps = []

        def nearest(*arguments, **options):
            steps.append(crossgloss.Step("Searching", 0, 1, "words"))
            return retrieval.nearest(*arguments, **options)

        monkeypatch.setattr(kept_searches, "nearest", nearest)
        crossgloss.draft_dictionary(tmp_path / name, progress=steps.append, **given | more)
        found = crossgloss.Draft(tmp_path / name)
        entries = [(entry, found.concordance(entry.id)) for entry in found.articles()]
        return {step.task.split()[0] for step in steps}, entries

    return draft


def test_a_rerun_gives_the_same_draft_and_warnings_without_the_work(run, caplog, tmp_path):
    tasks, first = run("first")
    assert {"Reading", "Aligning", "Searching"} <= tasks
    assert any(lines for _, lines in first)
    for name in ("first", "other"):
        caplog.clear()
        tasks, again = run(name)
        assert not {"Reading", "Aligning", "Searching"} & tasks
        assert again == first
        assert caplog.text.count("one side has no words") == 1

    draft = crossgloss.Draft(tmp_path / "first")
    draft.decide("dog", "kutya", "rejected")
    shutil.copy(tmp_path / "first", tmp_path / "fresh")
    _, reviewed = run("first")
    shutil.rmtree(tmp_path / "cache")
    assert reviewed == run("fresh")[1] != first


def test_any_other_input_is_analysed_anew(run, write):
    run("d")
    write("The old zebras were eating.", "notes.txt")
    lines = {entry.source: lines for entry, lines in run("d")[1]}
    assert "zebra" in lines
    assert not any("ice cream" in line.text for line in lines["old"])
    table = write("zebras\tzebroid\n", "table.tsv")
    for change in ({"seeds": [("cat", "macska")]}, {"max_words": 50}, {"lemma_table": table}):
        assert "Reading" in run("d", **change)[0]


def test_a_damaged_analysis_is_made_again_and_blocks_do_not_matter(run, tmp_path, monkeypatch):
    _, first = run("first")
    (part,) = tmp_path.glob("cache/crossgloss/analyses-*/*/5.npy")
    part.write_bytes(part.read_bytes()[:-9])
    monkeypatch.setattr(token_file, "BLOCK", 20)
    tasks, again = run("other")
    assert "Reading" in tasks
    assert again == first
