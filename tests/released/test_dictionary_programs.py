"""Programs and commands that draft dictionaries, as written for 0.2.0. Here `s7` means `t7`."""

import csv
import json
import random
from pathlib import Path

import numpy as np
import pytest

import crossgloss
from crossgloss import Mapping, Vectors

SEEDS = [(f"s{number}", f"t{number}") for number in range(150)]
TESTS = [(f"s{number}", f"t{number}") for number in range(150, 200)]
FILES = ["source", "target.bin", "--seeds", "seeds.tsv"]


@pytest.fixture(autouse=True)
def _files(_work_in_an_empty_folder):
    generator = np.random.default_rng(0)
    meanings = generator.standard_normal((200, 12))
    for letter, name in (("s", "source"), ("t", "target.bin")):
        turn = np.linalg.qr(generator.standard_normal((12, 12)))[0]
        matrix = meanings @ turn + 0.02 * generator.standard_normal((200, 12))
        words = [f"{letter}{number}" for number in range(200)]
        Vectors(words, matrix, counts=np.arange(200, 0, -1)).save(name)
    for name, pairs in (("seeds.tsv", SEEDS), ("test.tsv", TESTS)):
        Path(name).write_text("".join(f"{source}\t{target}\n" for source, target in pairs))


def table(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def firsts(entries):
    return [(entry.source, entry.candidates[0].target) for entry in entries]


@pytest.mark.parametrize(
    "mapping", ["auto", "least-squares", "procrustes", "whitened", "ridge", "rcsls"]
)
def test_each_mapping_translates_new_words(mapping):
    fitted = Mapping.fit("source", "target.bin", SEEDS, mapping=mapping)
    assert firsts(fitted.translate([source for source, _ in TESTS[:5]])) == TESTS[:5]
    assert mapping in ("auto", fitted.method)
    assert (fitted.retrieval, fitted.seed_report.usable) == ("csls", 150)


def test_a_dictionary_is_built_reviewed_and_written(released):
    fitted = Mapping.fit(Vectors.load("source"), Path("target.bin"), "seeds.tsv")
    fitted.save("mapping")
    loaded = Mapping.load("mapping", "source", "target.bin")
    assert Vectors.load("target.bin").row("t160") == np.argmax(
        Vectors.load("target.bin").unit @ loaded.align()["s160"]
    )
    Path("review.tsv").write_text(
        "source\ttarget\tdecision\ns170\tt170\treject\ns171\tt5\taccept\n"
    )
    options = {"top": 3, "decisions": "review.tsv"}
    dictionary = crossgloss.build_dictionary(loaded, **options)
    entries = {entry.source: entry for entry in dictionary.entries}
    assert (len(entries), entries["s0"].seed, entries["s160"].seed) == (200, True, False)
    assert (entries["s160"].frequency, len(entries["s160"].candidates)) == (40, 3)
    assert "t170" not in [candidate.target for candidate in entries["s170"].candidates]
    first = [entries[word].candidates[0] for word in ("s0", "s171", "s160")]
    assert [(each.target, each.status) for each in first] == [
        ("t0", "seed"),
        ("t5", "accepted"),
        ("t160", ""),
    ]
    assert first[2].cosine > 0.9
    assert 0 <= first[2].confidence <= 1
    assert 0 <= dictionary.expected_precision <= 1
    for name in ("d.tsv", "d.jsonl", "d.xlsx", "d.html"):
        crossgloss.write_dictionary(dictionary, name)
    released.keys("d.tsv", table("d.tsv"))
    released.keys("d.jsonl", list(map(json.loads, Path("d.jsonl").read_text().splitlines())))
    assert crossgloss.build_dictionary(loaded, decisions="d.xlsx").decisions[("s171", "t5")]
    assert "t160" in Path("d.html").read_text("utf-8")


def test_evaluation(cli, released):
    options = {"test": TESTS}
    evaluation = crossgloss.evaluate_dictionary("source", "target.bin", dict(SEEDS), **options)
    assert (evaluation.score.tested, evaluation.score.precision[1]) == (50, 1)
    assert isinstance(evaluation.mapping, Mapping)
    printed = cli("dictionary", "evaluate", *FILES, "--test", "test.tsv", "--json").json
    assert printed["precision"] == {"1": 1, "5": 1, "10": 1}
    released.keys("evaluate", printed)
    released.keys("evaluate", evaluation.to_dict())


def test_build_lookup_and_align_at_the_shell(cli, released):
    Path("words.txt").write_text("s180\ns190\n")
    flags = ["--words", "words.txt", "--top", 2, "--mapping", "procrustes", "--save-mapping", "m"]
    assert cli("dictionary", "build", *FILES, "-o", "d.tsv", *flags).status == 0
    best = {row["source"]: row["target"] for row in table("d.tsv") if row["rank"] == "1"}
    assert (best["s180"], best["s190"], "s185" in best) == ("t180", "t190", False)
    stored = [*FILES[:2], "--load-mapping", "m"]
    printed = cli("dictionary", "lookup", *stored, "s199", "--json").json
    assert printed["entries"][0]["candidates"][0]["target"] == "t199"
    released.keys("lookup", printed)
    assert cli("dictionary", "align", *stored, "-o", "aligned.vec").status == 0
    assert Vectors.load("aligned.vec").unit[199] @ Vectors.load("target.bin").unit[199] > 0.9


def test_seeds_through_a_pivot(cli, released):
    Path("hu-en.tsv").write_text("kutya\tdog\nkutya\thound\nház\thouse\nkő\tstone\n", "utf-8")
    Path("sl-en.csv").write_text("pes,dog\npes,hound\nhiša,house\n", "utf-8")
    line = ["triangulate", "hu-en.tsv", "sl-en.csv", "--reverse", 2, "-o", "hu-sl.tsv"]
    assert cli("dictionary", *line).status == 0
    released.values("triangulate", table("hu-sl.tsv"))
    sides = ["hu-en.tsv", crossgloss.read_pairs("sl-en.csv", reverse=True)]
    (pair,) = crossgloss.triangulate_pairs(sides, min_pivots=2)
    assert (pair.source, pair.target, pair.pivots, pair.languages) == ("kutya", "pes", 2, 1)
    assert ("kutya", "pes") in crossgloss.read_pairs("hu-sl.tsv")


def test_seeds_from_parallel_text(cli, released):
    chance = random.Random(0)
    lines = [chance.sample(SEEDS[:12], 3) for _ in range(300)]
    for side, name in enumerate(("s.txt", "t.txt")):
        Path(name).write_text("".join(" ".join(p[side] for p in line) + "\n" for line in lines))
    pairs = crossgloss.extract_pairs(["s.txt", "t.txt"])
    assert {(pair.source, pair.target) for pair in pairs} == set(SEEDS[:12])
    assert all(pair.count >= 2 and 0.2 <= pair.probability <= 1 for pair in pairs)
    assert cli("dictionary", "extract", "s.txt", "t.txt", "-o", "found.tsv").status == 0
    assert set(crossgloss.read_pairs("found.tsv")) == set(SEEDS[:12])
    released.keys("extract", table("found.tsv"))
