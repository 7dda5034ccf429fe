import os
import subprocess

import numpy as np
import pytest

from crossgloss.core.errors import InputError
from crossgloss.dictionary.building import build_dictionary
from crossgloss.dictionary.mapping.mapping import Mapping
from crossgloss.text.hunspell import Speller
from crossgloss.vectors.vectors import Vectors

pytestmark = pytest.mark.hunspell


def test_lower_case_names_pass_under_their_capitals():
    words = ["ház", "budapest", "nagy-britannia", "nato", "házxq"]
    assert Speller("hu").accepted(words) == {
        "ház": "ház",
        "budapest": "Budapest",
        "nagy-britannia": "Nagy-Britannia",
        "nato": "NATO",
    }


@pytest.mark.parametrize(
    ("language", "word"),
    [("hungarian", "kutya"), ("sl_SI", "človek"), ("lt", "žmogus"), ("en-us", "doesn't")],
)
def test_what_hunspell_cannot_judge_is_not_accepted(monkeypatch, language, word):
    monkeypatch.setenv("LC_ALL", "C")
    unjudged = ["1984", "🐕", "中", "москва", "hišaм", "...", "xq@zz.com", "http://xqz.com", ""]
    assert list(Speller(language).accepted([*unjudged, word])) == [word]


def test_a_word_that_is_split_at_its_hyphen_is_judged_whole():
    words = ["črno-bel", "črno-xqz", "bel"]
    assert list(Speller("slovene").accepted(words)) == ["črno-bel", "bel"]


def test_stems_survive_the_c_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    assert "žmogus" in Speller("lt").stems(["žmogaus"])["žmogaus"]


def test_a_dictionary_is_found_by_path(write):
    write("SET UTF-8\nSFX A Y 1\nSFX A 0 k .\n", "tiny.aff")
    speller = Speller(str(write("1\nalma/A\n", "tiny.dic")))
    assert speller.stems(["almak", "lak"]) == {"almak": ["alma"], "lak": []}


def test_what_is_missing_comes_with_its_install_command(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="apt install hunspell-eu"):
        Speller("eu")
    with pytest.raises(InputError, match=r"needs both .*none\.aff"):
        Speller(str(tmp_path / "none.dic"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="apt install hunspell`"):
        Speller("hu")


@pytest.fixture(scope="module")
def mapping():
    """Each form lies near the axis of its meaning, but `házban` strays towards `dog`."""
    axes = np.eye(5)
    meanings = {"kutya": 0, "ház": 1, "alma": 2, "víz": 3, "házak": 1, "xqz": 2, "könyvek": 4}
    matrix = [axes[axis] for axis in meanings.values()] + [0.8 * axes[0] + 0.6 * axes[1]]
    source = Vectors([*meanings, "házban"], matrix, counts=[80, 70, 60, 50, 40, 30, 20, 10])
    target = Vectors(["dog", "house", "apple", "water", "book", "dogg"], [*axes, axes[0]])
    seeds = zip(["kutya", "ház", "alma", "víz", "könyvek"], target.words, strict=False)
    options = {"mapping": "least-squares", "retrieval": "cosine"}
    return Mapping.fit(source, target, seeds, spell_source="hu", spell_target="en", **options)


def test_misspelt_words_leave_both_sides(mapping):
    entries = build_dictionary(mapping, top=10).entries
    assert len(entries) == 7
    assert "xqz" not in [entry.source for entry in entries]
    assert {c.target for c in entries[0].candidates} == {"dog", "house", "apple", "water", "book"}


def test_lemmas_pool_their_forms(mapping):
    assert mapping.translate("házban")[0].candidates[0].target == "dog"
    entries = build_dictionary(mapping, lemmas="hu").entries
    assert [entry.source for entry in entries[:5]] == ["ház", "kutya", "alma", "víz", "könyv"]
    assert [(entry.source, entry.seed) for entry in entries[5:]] == [("könyvek", True)]
    assert (entries[0].forms, entries[0].frequency) == (("ház", "házak", "házban"), 120)
    assert [entries[n].candidates[0].target for n in (0, 4)] == ["house", "book"]
    (asked,) = build_dictionary(mapping, lemmas="hu", words=["házaink", "házban"]).entries
    assert (asked.source, asked.candidates[0].target) == ("ház", "house")


def test_stems_are_those_that_hunspell_spells_itself():
    words = ["kutyák", "fogollyal", "elmentem", "házasság", "házasságot", "barátságainkról"]
    words += ["olvasók", "ház", "házakban", "kert", "kertházakban"]
    run = subprocess.run(
        ["hunspell", "-i", "utf-8", "-d", "hu_HU", "-s"],
        input="\n".join(words),
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"LC_ALL": "C.UTF-8"},
    )
    expected = {tuple(line.split()) for line in run.stdout.splitlines() if " " in line}
    found = Speller("hu").stems(words)
    assert {(word, stem) for word in words for stem in found[word]} == expected
    assert found["házasságot"] == ["házasság"]
