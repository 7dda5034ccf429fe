"""From the sample's sentences to articles."""

import random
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


def test_a_concordance_has_each_use_even_where_it_is_no_example(draft, write, tmp_path):
    dog = draft(source=write("Old (DOGS) bark.", "notes.txt"))["dog"]
    lines = crossgloss.Draft(tmp_path / "en-sl.draft").concordance("dog")
    uses = [pair for pair in SENTENCES if "dog" in pair[0]]
    assert [(line.text, line.translation) for line in lines] == [*uses, ("Old (DOGS) bark.", None)]
    assert (lines[-1].start, lines[-1].end, lines[-1].source) == (5, 9, "notes")
    assert dict(zip(dog.forms, dog.form_counts, strict=True)) == {"dog": 3, "dogs": 2}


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
    assert any(
        "zzyzx" in record.message for record in caplog.records if record.levelname == "WARNING"
    )


def test_a_rerun_keeps_the_decisions(draft, tmp_path):
    draft()
    crossgloss.Draft(tmp_path / "en-sl.draft").decide("dog", "pes", "rejected")
    assert {c.target: c.decision for c in draft()["dog"].candidates}["pes"] == "rejected"


@pytest.fixture
def ring(write, tmp_path, monkeypatch):
    """Give the options for texts in two made-up languages, and their dictionary."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("crossgloss.dictionary.gathering.FEWEST_TOKENS", 100)
    # Two threads on fifty words overwrite each other's work by chance.
    monkeypatch.setattr("os.sched_getaffinity", lambda process: {0}, raising=False)
    chance = random.Random(0)
    stems = [a + b for a in "bcdfghjklm" for b in "aeiou"]
    meanings = dict(zip(stems, chance.sample(stems, len(stems)), strict=True))

    def text(words, end):
        """Each language has sentences of its own, in which neighbours on one ring meet."""
        lines = ([words[(at + chance.randrange(4)) % 50] for _ in range(8)] for at in range(2500))
        return write("\n".join(" ".join(stem + end for stem in line) for line in lines), end)

    texts = {"source": text(stems, "x"), "target": text(list(meanings.values()), "y")}
    gold = [(f"{stem}x", f"{meanings[stem]}y") for stem in stems]
    return {"languages": ("xx", "yy"), "encoder": "none", **texts}, gold


def test_texts_alone_give_translations_by_vectors_that_a_second_run_reuses(ring, tmp_path, caplog):
    options, gold = ring
    options["seeds"] = gold[::2]
    caplog.set_level("INFO", "crossgloss")
    summaries = [crossgloss.draft_dictionary(tmp_path / "d", **options) for _ in range(2)]
    assert (summaries[0].entries, summaries[0].evidence[0]) == (50, "vectors")
    assert summaries[0] == summaries[1]
    assert caplog.text.count("Reusing the") == 2
    firsts = {e.source: e.candidates[0].target for e in crossgloss.Draft(tmp_path / "d").articles()}
    assert sum(firsts[source] == target for source, target in gold[1::2]) >= 20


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


def test_a_draft_is_scored_as_its_export_has_it(draft, write, cli, tmp_path):
    draft()
    path = tmp_path / "en-sl.draft"
    test = write("dog\tpes\nchild\tmačka\nlike\tmarati\nzebra\tzebra\n", "test.tsv")
    scored = cli("dictionary", "evaluate", "--draft", path, "--test", test, "--json").json
    # `like` was a seed, `zebra` is no headword, and the gold is wrong about `child`.
    assert (scored["overlap"], scored["words"], scored["tested"]) == (1, 3, 2)
    assert (scored["precision"]["1"], scored["precision_of_all"]["1"]) == (1 / 2, 1 / 3)
    crossgloss.Draft(path).decide("dog", "pes", "rejected")
    assert crossgloss.evaluate_draft(path, test).score.precision[5] == 0


def test_accepted_pairs_are_seeds_of_the_next_run(ring, tmp_path):
    options, gold = ring
    path, given, reviewed, unseen = tmp_path / "d", gold[:2], gold[2::2], gold[3::2]

    def right():
        crossgloss.draft_dictionary(path, seeds=given, **options)
        return crossgloss.evaluate_draft(path, unseen).score.precision[1]

    before = right()
    for source, target in reviewed:
        crossgloss.Draft(path).edit(source, add=target)
    assert right() >= max(0.7, before + 0.3)
