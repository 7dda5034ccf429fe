import numpy as np
import pytest

from crossgloss import InputError, Vectors, build_questions
from crossgloss.vectors.questions.files import read_questions
from crossgloss.vectors.questions.rules import read_relations

NOUN, ADJECTIVE = "NOUN\tCase=Nom|Number=", "ADJ\tCase=Nom|Degree=Pos|Number=Sing"
FORMS = f"""\
ház\tház\t{NOUN}Sing\t50
Házak\tház\t{NOUN}Plur\t4
házak\tház\t{NOUN}Plur\t4
házakat\tház\tNOUN\tCase=Acc|Number=Plur\t99
háza\tház\t{NOUN}Sing|Person[psor]=3\t99
házai\tház\t{NOUN}Plur|Person[psor]=3\t99
kert\tkert\t{NOUN}Sing\t5
kertek\tkert\t{NOUN}Plur\t7
fa\tfa\t{NOUN}Sing\t5
fák\tfa\t{NOUN}Plur\t9
hal\thal\t{NOUN}Sing\t5
halnak\thal\t{NOUN}Plur\t1
halnak\thal\tVERB\tNumber=Plur\t90
boldog\tboldog\t{ADJECTIVE}\t5
boldogtalan\tboldogtalan\t{ADJECTIVE}\t3
türelmes\ttürelmes\t{ADJECTIVE}\t5
türelmetlen\ttürelmetlen\t{ADJECTIVE}\t2
"""
PLURALS = [("fák", "fa"), ("házak", "ház"), ("kertek", "kert")]


def test_hungarian_rules_find_frequent_forms_one_feature_from_their_base(write, caplog):
    built = build_questions(write(FORMS), relations="hu")
    assert built.pairs["gram8-plural-noun"] == PLURALS
    assert built.pairs["gram2-opposite"] == [("boldogtalan", "boldog"), ("türelmetlen", "türelmes")]
    assert ("Németország", "német") in built.pairs["gram6-nationality-adjective"]
    assert "gram3-comparative is left out" in caplog.text
    assert (
        build_questions(write(FORMS), relations="hu", pairs=2).pairs["gram8-plural-noun"]
        == PLURALS[:2]
    )


def test_a_table_of_forms_may_come_from_a_spreadsheet(write):
    saved = FORMS.replace("\n", ".0\t\r\n").replace("NOUN", "Noun")
    assert build_questions(write(saved), relations="hu").pairs["gram8-plural-noun"] == PLURALS


def test_conllu_tokens_are_counted(write):
    tokens = [
        ("cat", "Sing"),
        ("dog", "Sing"),
        ("cats", "Plur"),
        ("Dogs", "Plur"),
        ("dogs", "Plur"),
    ]
    lines = [
        f"1\t{form}\t{form[:3]}\tNOUN\t_\tNumber={number}\t0\troot\t_\t_" for form, number in tokens
    ]
    treebank = write("\n".join(["# text = a, b", "1-2\tdogs'" + "\t_" * 8, *lines]))
    assert build_questions(treebank).pairs == {
        "gram-plural-noun": [("dogs", "dog"), ("cats", "cat")]
    }


def test_unimorph_loses_its_stress_and_takes_frequencies_from_vectors(write):
    unimorph = write(
        "žena\tžéna\tN;NOM;SG\nžena\tžêne\tN;NOM;PL\nčas\tčàs\tN;NOM;SG\nčas\tčási\tN;NOM;PL\n"
        "pes\tpès\tN;NOM;SG\npes\tpsì\tN;NOM;PL\n"
    )
    vectors = Vectors(["časi", "žena", "žene", "čas", "pes"], np.eye(5))
    built = build_questions(unimorph, relations="sl", vectors=vectors)
    assert built.pairs == {"gram-plural-noun": [("časi", "čas"), ("žene", "žena")]}
    counted = write("časi\tčasi\tADV\t9\n", "forms.tsv")
    with pytest.raises(InputError, match="no section has two pairs"):
        build_questions([unimorph, counted], relations="sl", vectors=vectors)
    with pytest.raises(InputError, match="add `vectors`"):
        build_questions(unimorph, relations="sl")


def test_lithuanian_letters_keep_their_marks():
    stressed = "žmõgų tė́vas sū̃nų ą́žuolas vai̇̃kas Čiùlpė"
    assert read_relations("lt").unstress(stressed) == "žmogų tėvas sūnų ąžuolas vaikas Čiulpė"


@pytest.mark.parametrize(("flags", "count"), [((), 3), (("--ordered",), 6)])
def test_every_listed_pair_meets_every_other(write, cli, tmp_path, flags, count):
    listed = write(
        "Bécs\tAusztria\nRóma\tItália\nNew York\tUSA\nRiga\tLettország\n", "capitals.tsv"
    )
    outcome = cli("vectors", "questions", listed, "-o", tmp_path / "q.txt", *flags)
    questions = read_questions(tmp_path / "q.txt")["capitals"]
    assert len(set(questions)) == count
    assert questions[0] == ("Bécs", "Ausztria", "Róma", "Itália")
    assert "left out: a phrase or one word twice (1)" in outcome.stderr


@pytest.mark.parametrize("top", ["Word 1\tWord 2", "My list\n\nCapital\tCOUNTRY", "# city\tland"])
def test_a_header_is_not_a_pair(write, top):
    built = build_questions(write(f"{top}\nBécs\tAusztria\nRóma\tItália\n", "capitals.tsv"))
    assert built.pairs["capitals"] == [("Bécs", "Ausztria"), ("Róma", "Itália")]


@pytest.mark.parametrize(
    "text",
    [
        ",capital,country\n0,Bécs,Ausztria\n1,Róma,Itália",
        ",,Bécs,Ausztria\n,,Róma,Itália",
        "\ufeffBécs,Ausztria\n\ufeffRóma,Itália",
    ],
)
def test_a_margin_is_no_part_of_a_pair(write, text):
    built = build_questions(write(text, "capitals.csv"))
    assert built.pairs["capitals"] == [("Bécs", "Ausztria"), ("Róma", "Itália")]


def test_excluded_pairs_stay_out_in_either_order(write):
    test_set = write("HÁZ házak x y\n", "test.txt")
    built = build_questions(write(FORMS), relations="hu", exclude=test_set)
    assert built.pairs["gram8-plural-noun"] == [PLURALS[0], PLURALS[2]]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("[[rule]\n", "not TOML"),
        ('[[rule]]\nsection = "a"\nfrom = "PL"', "rule 1 from: Extra inputs"),
        ('[[rule]]\nsection = "a"\nsuffixes = ["s", ""]', "rule 1 suffixes 1: .* tuple"),
        ('[[rule]]\nsection = "a"', "rule 1: give one of form"),
        ("format = 2", "upgrade crossgloss"),
    ],
)
def test_mistakes_in_a_relations_file_are_named(write, rules, message):
    with pytest.raises(InputError, match=message):
        build_questions(write(FORMS), relations=write(rules, "mine.toml"))


@pytest.mark.shared
@pytest.mark.parametrize("language", ["hu", "sl", "lt"])
def test_shipped_relations_fill_their_sections_from_real_treebanks(shared_data, language):
    treebanks = sorted((shared_data / "treebanks").glob(f"{language}_*.conllu.xz"))
    built = build_questions(treebanks, relations=language)
    assert len(built.pairs) >= 8
    assert max(map(len, built.pairs.values())) == 40
