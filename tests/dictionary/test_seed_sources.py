from collections import defaultdict

import pytest

from crossgloss.core.errors import InputError
from crossgloss.dictionary.extraction import extract_pairs
from crossgloss.dictionary.formats.pairs import read_pairs
from crossgloss.dictionary.triangulation import triangulate_pairs

SENTENCES = [
    ("A kutya alszik.", "The dog sleeps."),
    ("A macska alszik.", "The cat sleeps."),
    ("A kutya eszik.", "The dog eats."),
    ("A macska eszik, a kutya nem.", "The cat eats, the dog does not."),
]


def test_pairs_are_ranked_by_the_pivots_that_agree():
    hu_en = [("tavasz", "spring"), ("rugó", "spring"), ("tavasz", "springtime"), ("eb", "dog")]
    en_sl = [("spring", "pomlad"), ("spring", "vzmet"), ("Springtime", "pomlad"), ("dog", "pes")]
    hu_de = [("tavasz", "Frühling"), ("rugó", "Feder")]
    de_sl = [("frühling", "pomlad"), ("Feder", "vzmet")]
    found = triangulate_pairs([hu_en, en_sl, hu_de, de_sl])
    assert [(p.source, p.target, p.pivots, p.languages) for p in found] == [
        ("tavasz", "pomlad", 3, 2),
        ("rugó", "vzmet", 2, 2),
        ("eb", "pes", 1, 1),
        ("rugó", "pomlad", 1, 1),
        ("tavasz", "vzmet", 1, 1),
    ]
    assert len(triangulate_pairs([hu_en, en_sl, hu_de, de_sl], min_pivots=2)) == 2


def test_a_dictionary_that_runs_the_other_way_can_be_turned(cli, write, tmp_path):
    command = ["dictionary", "triangulate", write("eb dog\n", "a"), write("pes dog\n", "b")]
    output = tmp_path / "out.tsv"
    assert "--reverse" in cli(*command, "-o", output).stderr
    assert "two for each pivot" in cli(*command[:-1], "-o", output).stderr
    assert cli(*command, "-o", output, "--reverse", 2).status == 0
    assert read_pairs(output) == [("eb", "pes")]


def test_a_chance_pivot_does_not_hide_the_wrong_direction(caplog):
    inward = [("eb", "dog"), ("ház", "house"), ("fa", "tree"), ("rajta", "on")]
    outward = [("pes", "dog"), ("hiša", "house"), ("drevo", "tree"), ("on", "he")]
    triangulate_pairs([inward, outward])
    assert "Dictionaries 1 and 2 would share 3 pivot words, not 1, with `reverse=2`" in caplog.text


def plain_model_one():
    def words(text):
        return text.lower().replace(".", "").replace(",", "").split()

    probability = defaultdict(lambda: 1.0)
    for _ in range(5):
        counts, totals = defaultdict(float), defaultdict(float)
        for left, right in SENTENCES:
            sources = [None, *words(left)]
            for target in words(right):
                whole = sum(probability[source, target] for source in sources)
                for source in sources:
                    counts[source, target] += probability[source, target] / whole
                    totals[source] += probability[source, target] / whole
        probability = {pair: count / totals[pair[0]] for pair, count in counts.items()}
    return probability


def test_probabilities_equal_those_of_a_plain_model_one(write):
    table = write("".join(f"{right}\tnote\t{left}\n" for left, right in SENTENCES))
    found = extract_pairs([table], columns=(3, 1), min_count=1, min_probability=0.5)
    expected = plain_model_one()
    assert {("kutya", "dog"), ("macska", "cat")} <= {(p.source, p.target) for p in found}
    assert [p.probability for p in found] == pytest.approx(
        sorted((expected[p.source, p.target] for p in found), reverse=True), rel=1e-4
    )


def test_a_table_of_sentences_is_read_by_its_headings(cli, write, tmp_path):
    clean = write("".join(f"{left}\t{right}\n" for left, right in SENTENCES * 2), "clean")
    rows = [f'"{right}",7,"{left}"' for left, right in SENTENCES * 2]
    table = write("\n".join(["Export", "Cél,No,Forrás", *rows, "No, no,8,Nem"]), "table")
    named = ["--column", "source=forrás", "--column", "target=cél"]
    assert cli("dictionary", "extract", clean, "-o", tmp_path / "a").status == 0
    outcome = cli("dictionary", "extract", table, *named, "-o", tmp_path / "b")
    assert "skipped line 11: too many cells" in outcome.stderr
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text()


def test_no_note_names_other_columns_than_those_that_were_given(write, caplog):
    caplog.set_level("INFO", "crossgloss")
    rows = "".join(f"{right}\tnote\t{left}\n" for left, right in SENTENCES)
    plain = extract_pairs([write(rows)], columns=(3, 1))
    assert "reading only" not in caplog.text
    assert extract_pairs([write(f"en\tnote\thu\n{rows}")], columns=(3, 1)) == plain
    assert "is a header; reading 'hu' and 'en'" in caplog.text


def test_two_files_give_seeds_but_must_align(cli, write, tmp_path):
    left, right = ("\n".join(side) for side in zip(*SENTENCES * 3, strict=True))
    files = [write(left + "\n\n", "hu"), write(right, "en")]
    assert cli("dictionary", "extract", *files, "-o", tmp_path / "out.tsv").status == 0
    assert ("alszik", "sleeps") in read_pairs(tmp_path / "out.tsv")
    with pytest.raises(InputError, match="columns go with one table"):
        extract_pairs(files, columns=(2, 1))
    with pytest.raises(InputError, match=r"line 13: .* has no such line"):
        extract_pairs([write(left + "\nTöbb.", "longer"), files[1]])
