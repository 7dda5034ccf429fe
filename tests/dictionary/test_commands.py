import csv
import json

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

import crossgloss
from crossgloss.dictionary.building import Dictionary, write_dictionary
from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.dictionary.formats.decisions import read_decisions
from crossgloss.dictionary.formats.pairs import read_pairs
from crossgloss.dictionary.mapping.mapping import Mapping
from crossgloss.vectors.vectors import Vectors


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_build_writes_one_candidate_a_row(cli, files, tmp_path):
    outcome = cli("dictionary", "build", *files, "-o", tmp_path / "out.tsv", "--top", 2)
    assert (outcome.status, outcome.stdout) == (0, "")
    assert "300 of 300 seed pairs are usable" in outcome.stderr
    rows = rows_of(tmp_path / "out.tsv")
    assert list(rows[0])[:5] == ["source", "target", "rank", "cosine", "confidence"]
    assert len(rows) == 1200
    assert [rows[0][key] for key in ("target", "frequency", "status")] == ["t0", "6000", "seed"]
    assert [rows[800][key] for key in ("source", "target", "status")] == ["s400", "t400", ""]
    assert float(rows[800]["confidence"]) > 0.9 > 0.1 > float(rows[801]["confidence"])


def test_a_stored_mapping_serves_lookup_build_and_align(cli, files, write, tmp_path):
    stored = tmp_path / "mapping"
    assert cli("dictionary", "evaluate", *files, "--save-mapping", stored).status == 0
    reuse = [*files[:2], "--load-mapping", stored]

    looked_up = cli("dictionary", "lookup", *reuse, "s400", "zzz")
    assert "t400" in looked_up.stdout
    assert "no vector for 'zzz'" in looked_up.stderr
    assert cli("dictionary", "lookup", *reuse, "zzz").status == 2

    listed = ["--words", write("s7\nzzz\ns400\n"), "-o", tmp_path / "out.jsonl"]
    assert "zzz" in cli("dictionary", "build", *reuse, *listed).stderr
    entries = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
    assert [entry["candidates"][0]["target"] for entry in entries] == ["t7", "t400"]
    assert "leave out --rounds" in cli("dictionary", "build", *reuse, *listed, "--rounds", 2).stderr

    assert cli("dictionary", "align", *reuse, "-o", tmp_path / "aligned").status == 0
    assert Vectors.load(tmp_path / "aligned").space == Vectors.load(files[1]).space


def test_evaluate_prints_json_and_draws_the_cutoffs(cli, files, tmp_path):
    swapped = [files[1], files[0], *files[2:], "--reverse", "--min-cosine", 0.999]
    figures = cli("dictionary", "evaluate", *swapped, "--json", "--plot", tmp_path / "p.svg").json
    assert figures["precision"] == {"1": 1, "5": 1, "10": 1}
    assert (figures["tested"], figures["coverage"]) == (50, 1)
    assert figures["cutoffs"][0]["cosine"] == 0.999
    assert figures["cutoffs"][0]["vocabulary"] < figures["cutoffs"][-1]["vocabulary"] == 600
    assert "P@5" in (tmp_path / "p.svg").read_text()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-o", "out.docx"], "end the name in .tei"),
        (["-o", "seeds.tsv"], "would replace an input"),
        (["--save-mapping", "out.tsv"], "would replace the mapping"),
        (["--mapping", "best"], "choose one of auto"),
        (["--top", 0], "--top is 0"),
        (["--min-precision", 80], "from 0 to 1"),
        (["--min-cosine", "nan"], "from -1 to 1"),
        (["--min-cosine", 0.5, "--min-precision", 0.5], "not both"),
        (["--lemmas"], "add --spell-source"),
        (["--words", "none.txt"], "no such file"),
    ],
)
def test_mistakes_are_named_before_any_fitting(cli, files, tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    output = [] if "-o" in flags else ["-o", "out.tsv"]
    outcome = cli("dictionary", "build", *files, *output, *flags)
    assert (outcome.status, outcome.stderr.count("\n")) == (2, 1)
    assert message in outcome.stderr


def test_words_stay_words_in_every_table(tmp_path):
    pairs = [("=x", "-ban"), ("007", '"'), ("#N/A", 'a"b')]
    dictionary = Dictionary(
        tuple(Entry(s, (Candidate(t, 0.5, cosine=0.5, decision="accepted"),)) for s, t in pairs), {}
    )
    for name in ("out.tsv", "out.xlsx"):
        write_dictionary(dictionary, tmp_path / name)
        assert read_pairs(tmp_path / name) == pairs
    cells = [
        cell for row in openpyxl.load_workbook(tmp_path / name).active["A2:B4"] for cell in row
    ]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1))
@example("a\rb\x01")
@example("_x0041_")
@settings(max_examples=25)
def test_any_word_survives_every_format(tmp_path_factory, word):
    folder = tmp_path_factory.getbasetemp()
    dictionary = Dictionary((Entry(word, (Candidate(word, 0.5, cosine=0.5),)),), {})
    for name in ("any.tsv", "any.jsonl", "any.xlsx"):
        write_dictionary(dictionary, folder / name)
    assert rows_of(folder / "any.tsv")[0]["target"] in (word, f"'{word}")
    assert json.loads((folder / "any.jsonl").read_bytes())["source"] == word
    assert unescape(openpyxl.load_workbook(folder / "any.xlsx").active["A2"].value) == word


def test_a_review_in_the_workbook_shapes_the_next_build_and_is_carried_on(cli, files, tmp_path):
    first, second, table = (tmp_path / name for name in ("1.xlsx", "2.xlsx", "2.tsv"))
    cli("dictionary", "build", *files, "--top", 1, "-o", first)
    book = openpyxl.load_workbook(first)
    book.active["C7"], book.active["C402"], book.active["C403"] = "reject", "Accept", "reject"
    book.active["D404"] = "a phrase"
    book.save(first)
    review = {("s5", "t5"): False, ("s400", "t400"): True, ("s401", "t401"): False}
    review |= {("s402", "t402"): False, ("s402", "a phrase"): True}
    refused = cli("dictionary", "build", *files, "-o", first)
    assert "holds decisions that would be lost" in refused.stderr
    assert read_decisions(first) == review

    again = ["dictionary", "build", *files, "--top", 1, "--decisions", first]
    cli(*again, "-o", table)
    targets = {row["source"]: (row["target"], row["status"]) for row in rows_of(table)}
    assert (targets["s400"], targets["s402"]) == (("t400", "accepted"), ("a phrase", "accepted"))
    assert targets["s401"][0] != "t401"
    for _ in range(2):
        assert cli(*again, "--min-cosine", 1, "-o", second).status == 0
    assert read_pairs(second)[:2] == [("s400", "t400"), ("s402", "a phrase")]
    assert read_decisions(second) == review


def test_accepted_pairs_join_the_seeds_and_rejected_ones_leave(clean):
    decisions = {("S1", "t1"): False, ("s400", "t400"): True}
    mapping = Mapping.fit(clean.source, clean.target, clean.pairs(0, 4), decisions=decisions)
    assert mapping.seeds.words.tolist() == [0, 2, 3, 400]


def test_an_unknown_decision_is_refused_by_line(write):
    with pytest.raises(ValueError, match="line 3: the decision is 'maybe'"):
        read_decisions(write("source,target,decision\na,b,\nc,d,maybe\n"))


@pytest.mark.parametrize("suffix", ["tei", "lift", "tbx", "ifo", "csv"])
def test_a_built_dictionary_is_written_in_the_formats_of_an_export(clean, tmp_path, suffix):
    built = crossgloss.build_dictionary(
        Mapping.fit(clean.source, clean.target, clean.pairs(0, 50)), top=1
    )
    crossgloss.write_dictionary(built, path := tmp_path / f"built.{suffix}")
    pairs = {(entry.source, each.target) for entry in built.entries for each in entry.candidates}
    assert set(crossgloss.read_pairs(path, unreviewed=True)) == pairs
