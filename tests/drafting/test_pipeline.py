"""From the sample's sentences to articles."""

from pathlib import Path

import pytest

import crossgloss
from crossgloss import InputError

SAMPLE = Path(__file__).parents[2] / "examples" / "dictionary"
# English is the source here, since its lemmas load at once.
OPTIONS = {"languages": ("en", "sl"), "encoder": "none"}
SENTENCES = [
    ("The dogs are sleeping here.", "Psi spijo tukaj."),
    ("We saw a dog in London.", "Videli smo psa v Londonu."),
    ("My dog likes ice cream.", "Moj pes mara sladoled."),
    ("The children are sleeping in London.", "Otroci spijo v Londonu."),
    ("A child likes ice creams.", "Otrok mara sladolede."),
    ("We saw the child here.", "Videli smo otroka tukaj."),
    ("dog 12", "pes 12"),
]


@pytest.fixture
def draft(write, tmp_path):
    parallel = write("\n".join(map("\t".join, SENTENCES)), "stories.tsv")
    seeds = write("like\tmarati\tverb\nunicorn\tsamorog\tnoun\n", "seeds.tsv")

    def run(**more):
        path = tmp_path / "en-sl.draft"
        crossgloss.draft_dictionary(path, parallel=[parallel], seeds=seeds, **OPTIONS, **more)
        return {article.source: article for article in crossgloss.Draft(path).articles()}

    return run


def test_entries_are_lemmas_with_forms_examples_and_what_the_seeds_say(draft):
    articles = draft()
    dog = articles["dog"]
    assert not {"dogs", "children", "sleeping"} & articles.keys()
    assert (dog.candidates[0].target, dog.frequency, dog.forms, dog.pos) == (
        "pes",
        4,
        ("dog", "dogs"),
        (),
    )
    assert {each.text[each.start : each.end] for each in dog.examples} == {"dog", "dogs"}
    assert {(e.text, e.translation) for e in dog.examples} == set(SENTENCES[:3])
    assert dog.examples[0].source == "stories"
    assert (articles["London"].name, dog.name) == (True, False)
    for word, pos in [("like", "verb"), ("unicorn", "noun")]:
        assert (articles[word].pos, articles[word].candidates[0].known) == ((pos,), True)


def test_a_listed_phrase_is_found_in_its_forms(draft, caplog):
    articles = draft(words=["ice cream", "zzyzx"])
    assert list(articles) == ["ice cream"]
    assert (articles["ice cream"].candidates[0].target, articles["ice cream"].frequency) == (
        "sladoled",
        2,
    )
    assert "No translation for 1 words: zzyzx" in caplog.text


def test_a_rerun_keeps_the_decisions(draft, tmp_path):
    draft()
    crossgloss.Draft(tmp_path / "en-sl.draft").decide("dog", "pes", "rejected")
    assert {c.target: c.decision for c in draft()["dog"].candidates}["pes"] == "rejected"


def test_texts_alone_train_vectors_which_a_second_run_reuses(write, tmp_path, monkeypatch, caplog):
    import random

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("crossgloss.drafting.learning.FEWEST_TOKENS", 100)
    chance = random.Random(0)
    stems = [a + b for a in "bcdfghjklm" for b in "aeiou"]
    lines = [[stems[(at + chance.randrange(4)) % 50] for _ in range(8)] for at in range(2500)]
    texts = {
        side: write("\n".join(" ".join(stem + end for stem in line) for line in lines), end)
        for side, end in [("source", "x"), ("target", "y")]
    }
    seeds = [(f"{stem}x", f"{stem}y") for stem in stems[::2]]
    options = {"languages": ("xx", "yy"), "encoder": "none", "seeds": seeds, **texts}
    caplog.set_level("INFO", "crossgloss")
    summaries = [crossgloss.draft_dictionary(tmp_path / "d", **options) for _ in range(2)]
    assert (summaries[0].entries, summaries[0].evidence[0]) == (50, "vectors")
    assert summaries[0] == summaries[1]
    assert caplog.text.count("Reusing the") == 2


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "no headwords"),
        ({"source": SAMPLE / "seeds.tsv"}, "no translations to choose from"),
        ({"source": SAMPLE / "seeds.tsv", "target": SAMPLE / "seeds.tsv"}, "nothing joins"),
        ({"parallel": ["missing.tsv"]}, "no such file"),
    ],
)
def test_too_little_is_refused_at_once(tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        crossgloss.draft_dictionary(tmp_path / "d", **OPTIONS, **given)
