from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossgloss.core.errors import InputError
from crossgloss.dictionary.formats.pairs import as_pairs, read_pairs, read_words
from crossgloss.dictionary.mapping.options import MappingOptions
from crossgloss.dictionary.mapping.seeds import match_seeds
from crossgloss.dictionary.mapping.vocabulary import select_vocabularies

PAIRS = [("kutya", "dog"), ("ház", "house"), ("ház", "home")]


@pytest.mark.parametrize(
    "text",
    [
        "kutya\tdog\nház\thouse\nház\thome\n",
        "kutya dog\n\nház  house\nház home 0.9\n",
        "kutya,dog\r\nház,house\r\nház,home",
        "\ufeffSource;Target;Note\nkutya;dog;\nház;house, home;noun\n",
        "My word list\nHungarian\tEnglish\nkutya\tdog\nház\thouse; home\nház\thouse\n",
        "id,translation,word\n1,dog,kutya\n2,house | home,ház\n",
        "\tkutya\tdog\n\tha\u0301z\thouse / home\n",
        "A title\n1\tkutya\t8\tdog\n2\tház\t9\thouse\n2\tház\t10\thome\n",
        "kutya\tdog\nház house\nház\thome\n",
    ],
)
def test_pairs_are_read_as_people_write_them(write, text):
    assert read_pairs(write(text)) == PAIRS


def test_pairs_may_be_a_mapping_but_never_bare_words():
    assert list(as_pairs({"ha\u0301z": "house"})) == [("ház", "house")]
    with pytest.raises(InputError, match="found 'eb'; give pairs"):
        as_pairs(["eb", "ló"])


def test_a_workbook_is_read_and_can_be_reversed(tmp_path):
    book = openpyxl.Workbook()
    for row in [("magyar", "angol"), *PAIRS]:
        book.active.append(row)
    book.save(tmp_path / "pairs.xlsx")
    assert read_pairs(tmp_path / "pairs.xlsx", reverse=True) == [pair[::-1] for pair in PAIRS]


def test_other_headings_can_be_named(write):
    table = write("no,Meaning,Form\n1,dog,kutya\n")
    assert read_pairs(table, columns={"source": "form", "target": "meaning"}) == PAIRS[:1]
    with pytest.raises(InputError, match="no header row that names stem and target"):
        read_pairs(table, columns={"source": "stem"})


@given(st.text('ab \t\n,;|/"1\u0301\xa0', max_size=40))
def test_any_text_gives_whole_pairs_or_a_message(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text(text, "utf-8")
    with suppress(InputError):
        assert all(source and target for source, target in read_pairs(path))


def test_phrases_and_numbers_stay_whole_and_a_language_name_is_a_word(write):
    text = "magyar\thungarian\n\nfagylalt\tice cream\nezer\t1,000\t0.9\nvessző\t,\n"
    assert read_pairs(write(text)) == [
        ("magyar", "hungarian"),
        ("fagylalt", "ice cream"),
        ("ezer", "1,000"),
        ("vessző", ","),
    ]


def test_lines_without_a_clear_pair_are_reported_by_number(write, caplog):
    assert read_pairs(write("kutya dog\nfagylalt ice cream\nház\n")) == [("kutya", "dog")]
    assert "line 2: three or more words" in caplog.text
    assert "line 3: a word or its translation is missing" in caplog.text


@pytest.mark.parametrize("text", ["", "source\ttarget\n", "one\ntwo\n"])
def test_a_file_with_no_pairs_is_refused(write, text):
    with pytest.raises(InputError, match="found no word pairs"):
        read_pairs(write(text))


def test_a_word_list_keeps_phrases_and_drops_counts(write):
    assert read_words(write("ház 12\nfagylalt kehely\nház\n")) == ["ház", "fagylalt kehely"]


def test_further_words_on_a_line_are_not_dropped_in_silence(write, caplog):
    assert read_words(write("ház, kéz\nnap, 3\nvíz, fej\n")) == ["ház", "nap", "víz"]
    assert "skipped all but the first cell of lines 1, 3" in caplog.text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Exported today\ncount,Word\n12,ház\n3,null\n1,\n", ["ház", "null"]),
        ("Szó\nház\n", ["ház"]),
        ("word\nház\n", ["word", "ház"]),
        ("word,7\nterm,kifejezés\n", ["word", "term"]),
        ("word list\nház\n", ["word list", "ház"]),
    ],
)
def test_a_word_lists_header_is_told_from_its_words(write, text, words):
    assert read_words(write(text), columns={"source": "szó"}) == words


def test_every_unusable_pair_is_accounted_for(clean):
    pairs = [("s1", "t1"), ("S1", "T1"), ("S2", "t2"), ("s3", "ice cream"), ("zzz", "t4")]
    pairs += [("s5", "zzz"), ("s9", "t9"), ("s0", "t0")]
    seeds, report = match_seeds(
        pairs, *select_vocabularies(clean.source, clean.target, MappingOptions()), 3
    )
    assert seeds.pairs() == [(1, 1), (2, 2), (0, 0)]
    assert (report.pairs, report.usable) == (8, 3)
    reasons = ["repeated", "phrase", "source_unknown", "target_unknown", "beyond_max_seeds"]
    assert report.unusable == dict.fromkeys(reasons, 1)
