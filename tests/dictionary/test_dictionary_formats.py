"""Dictionaries of other programs, typed lists and our own reviews, read as seeds."""

import gzip
import json
import struct

import openpyxl
import pytest

from crossgloss import InputError, read_pairs, write_dictionary
from crossgloss.dictionary.building import Dictionary
from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.dictionary.formats.decisions import as_decisions, read_decisions
from crossgloss.dictionary.formats.pairs import as_pairs, read_words
from crossgloss.dictionary.inputs import open_bilingual
from crossgloss.dictionary.options import EvidenceOptions
from crossgloss.readers.corpora.parallel import read_parallel

PAIRS = [("kutya", "dog"), ("ház", "house"), ("ház", "home"), ("fagylalt", "ice cream")]


def parts_of_speech(path, languages=None):
    return {pair: tag for pair, tag in as_pairs(path, languages).items() if tag}


@pytest.fixture
def samples(shared_data):
    return shared_data / "formats" / "samples"


@pytest.mark.parametrize(
    "sign", [" - ", "\xa0-\xa0", " = ", "=", ": ", " – ", " -> ", "\t\t", "    "]
)
def test_typed_lists(write, sign):
    text = f"kutya{sign}dog\n\nház{sign}house (building, flat), home\nfagylalt{sign}ice cream\n"
    assert read_pairs(write(text)) == PAIRS


def test_tabs_that_line_up_a_column_but_not_an_empty_cell(write):
    assert read_pairs(write("kutya\t\tdog\nház\t\t\thouse; home\nfagylalt\tice cream\n")) == PAIRS
    assert read_pairs(write("kutya\tdog\tnoun\nház\t\tnoun\n")) == PAIRS[:1]


@pytest.mark.parametrize(
    "text",
    [
        "     12 ház\n      3 Európai Unió\n      1 1848\n",
        "12\tház\n3\tEurópai Unió\n1\t1848\n",
        "word count\nház 12\nEurópai Unió 3\n1848 1\n",
        "ház,12\nEurópai Unió,3\n1848,1\n",
    ],
)
def test_word_lists_with_counts(write, caplog, text):
    assert read_words(write(text)) == ["ház", "Európai Unió", "1848"]
    assert "skipped" not in caplog.text


def test_parts_of_speech_in_a_table(write):
    table = write("vár\twait\tv\nvár\tcastle\tN.\nPest\tPest\tprop\nhát\twell\t\nno\tno\tabbr\n")
    assert parts_of_speech(table) == {
        ("vár", "wait"): "verb",
        ("vár", "castle"): "noun",
        ("Pest", "Pest"): "proper noun",
    }
    assert parts_of_speech(write("pos,word,gloss\nADJ,jó,good\n")) == {("jó", "good"): "adjective"}
    assert parts_of_speech(write("kép\tpicture\tart\nkutya\tdog\tanimals\n")) == {}


@pytest.mark.shared
def test_freedict(samples):
    pairs = read_pairs(samples / "freedict-lit-eng.tei.xz")
    assert pairs[:2] == [("abėcėlė", "alphabet"), ("Adomas", "Adam")]
    assert {("Achilo kulnas", "Achilles' heel"), ("advokatas", "attorney")} < set(pairs)
    assert len({source for source, _ in pairs}) > 7000
    assert parts_of_speech(samples / "freedict-lit-eng.tei.xz")[pairs[0]] == "noun"


@pytest.mark.shared
def test_flex(samples, caplog):
    path = samples / "flex-sena.lift.xz"
    assert ("mbuto", "place") in read_pairs(path)
    assert "reading seh-en, and not seh-pt" in caplog.text
    assert parts_of_speech(path, languages=("pt", "seh"))["lugar", "mbuto"] == "noun"


@pytest.mark.shared
def test_a_termbase(samples):
    path = samples / "astronomy.tbx"
    assert read_pairs(path)[0] == ("open cluster", "cúmulo abierto")
    assert read_pairs(path, languages=("es", "en-GB"))[0] == ("cúmulo abierto", "open cluster")
    with pytest.raises(InputError, match="has en-es, and not hu-en"):
        read_pairs(path, languages=("hu", "en"))


@pytest.mark.shared
def test_wiktionary(samples):
    glosses = set(read_pairs(samples / "kaikki-de-glosses.jsonl"))
    assert {("Fuchs", "fox"), ("pflegen", "nurse"), ("Fahrer", "driver")} < glosses
    assert max(len(target.split()) for _, target in glosses) == 3
    path = samples / "kaikki-en-translations.jsonl"
    assert parts_of_speech(path, languages=("hu", "en"))["sólyom", "falcon"] == "noun"
    assert ("falcon", "sólyom") in read_pairs(path, columns={"target": "hu"})
    through_english = read_pairs(path, languages=("hu", "de"))
    assert ("sólyom", "Falke") in through_english
    assert ("solymászik", "Falke") not in through_english
    with pytest.raises(InputError, match="many languages"):
        read_pairs(path)


def test_tei_examples_and_inflections_are_no_pairs(write):
    text = """<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE TEI SYSTEM "absent.dtd">
    <TEI><text><body><entry><form><orth>ház</orth><form type="infl"><orth>házak</orth></form></form>
    <sense><cit type="trans"><quote>house</quote></cit><cit type="example"><quote>A ház.</quote>
    <cit type="trans"><quote>The house.</quote></cit></cit></sense></entry></body></text></TEI>"""
    assert read_pairs(write(gzip.compress(text.encode("utf-16")))) == [("ház", "house")]


def test_the_older_tbx(write):
    term = '<langSet xml:lang="{}"><tig><term>{}</term></tig></langSet>'.format
    text = f'<martif xml:lang="hu"><termEntry>{term("en", "dog")}{term("hu", "kutya")}'
    assert read_pairs(write(f"{text}</termEntry></martif>")) == PAIRS[:1]


def test_another_programs_stardict(write):
    articles = {"ház": "t[haːz]\0m1. house, home\n2. a building in which people live\0"}
    articles["kutya"] = "x<k>kutya</k><dtrn>dog</dtrn>\0"
    index = data = b""
    for word, text in articles.items():
        index += word.encode() + struct.pack(">xII", len(data), len(text.encode()))
        data += text.encode()
    path = write("StarDict's dict ifo file\nversion=2.4.2\n", "a.ifo")
    write(index, "a.idx")
    with pytest.raises(InputError, match=r"\.dict\.dz file is missing"):
        read_pairs(path)
    write(gzip.compress(data), "a.dict.dz")
    assert set(read_pairs(path)) == set(PAIRS[:3])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE TEI [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><TEI>&b;</TEI>', "entities"),
        ('<!DOCTYPE lift [<!ENTITY a SYSTEM "input.txt">]><lift>&a;</lift>', "entities"),
        ("<TEI>\n<entry>\n</TEI>", "line 3: the XML is broken"),
        ("<TEI>" + "<entry>" * 200, "passes 100 levels"),
        ('<?xml version="1.0" encoding="nonesuch"?><TEI/>', "encoding"),
        ("<TEI/>", "no entry of this file"),
        ('<?xml version="1.0"?><svg/>', "holds <svg>"),
        ("<tmx/>", "parallel text"),
        ('{"word": "a"}\n{"word": 3}', "line 2: this is no entry"),
        ('{"a":' * 100_000, "line 1: this is no entry"),
        ("SQLite format 3\0", "dictionary export"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_is_named(write, text, message):
    with pytest.raises(InputError, match=message):
        read_pairs(write(text))


def built(decisions, status=""):
    candidates = (
        Candidate(
            "dog",
            0.9,
            cosine=0.7,
            known=status == "seed",
            decision=status if status == "accepted" else None,
        ),
        Candidate("cat", 0.1, cosine=0.5),
    )
    return Dictionary((Entry("kutya", candidates),), decisions)


@pytest.mark.parametrize("name", ["a.tsv", "a.jsonl", "a.xlsx"])
def test_of_a_built_dictionary_only_the_accepted_pairs_are_seeds(tmp_path, name):
    write_dictionary(built({}), tmp_path / name)
    with pytest.raises(InputError, match="no pair is accepted"):
        read_pairs(tmp_path / name)
    write_dictionary(built({("kutya", "dog"): True}, "accepted"), tmp_path / name)
    assert read_pairs(tmp_path / name) == PAIRS[:1]


def test_of_a_review_only_the_accepted_pairs_are_seeds(write):
    header = ["source", "target", "decision", "correction"]
    rows = [["kutya", "dog", "accept", ""], ["kutya", "cat", "reject", ""], ["ló", "ox", "", ""]]
    rows.append(["ház", "hose", "", "house"])
    assert read_pairs(write("\n".join(map(",".join, [header, *rows])))) == PAIRS[:2]
    lines = [json.dumps(dict(zip(header, row, strict=True))) for row in rows]
    assert read_pairs(write("\n".join(lines))) == PAIRS[:2]


def test_decisions_may_be_words():
    assert as_decisions({PAIRS[0]: "reject", PAIRS[1]: "Yes"}) == {PAIRS[0]: False, PAIRS[1]: True}
    with pytest.raises(InputError, match="write accept or reject"):
        as_decisions({PAIRS[0]: "maybe"})


def test_a_column_that_a_reviewer_added_is_kept(tmp_path):
    write_dictionary(built({}), path := tmp_path / "review.xlsx")
    book = openpyxl.load_workbook(path)
    book.active["M1"], book.active["M3"] = "Ask whom", "a vet"
    book.active.append(["eb", "hound", *[None] * 10, "dated"])
    book.save(path)
    with pytest.raises(InputError, match="'Ask whom' would be lost"):
        write_dictionary(built({}), path)
    write_dictionary(built(as_decisions(read_decisions(path))), path)
    cells = [(row[1], row[12]) for row in openpyxl.load_workbook(path).active.values]
    assert cells == [("target", "Ask whom"), ("dog", None), ("cat", "a vet"), ("hound", "dated")]


def test_pivots_that_name_their_languages_are_turned_the_right_way(write):
    translations = [{"code": "hu", "word": "kutya"}, {"code": "lt", "word": "šuo"}]
    path = write(json.dumps({"word": "dog", "lang_code": "en", "translations": translations}))
    options = EvidenceOptions(languages=("hu", "lt"), pivots=[(path, path)])
    pivots = open_bilingual(options, None).pivots
    assert pivots == [({("kutya", "dog"): None}, {("šuo", "dog"): None})]


def test_wiktionarys_words_are_spelt_as_running_text_spells_them(write):
    translations = [{"code": "ru", "word": "соба́ка"}, {"code": "cmn", "word": "帶來 /带来"}]
    translations += [{"code": "ru", "word": "мо́й ёж"}, {"code": "es", "word": "canción"}]
    entry = {"word": "dog", "lang_code": "en", "pos": "noun", "translations": translations}
    path = write(json.dumps(entry), "kaikki.jsonl")
    found = [w for code in ("ru", "cmn", "es") for _, w in read_pairs(path, languages=("en", code))]
    assert found == ["собака", "мой ёж", "帶來", "带来", "canción"]


def test_a_lift_sense_with_a_definition_and_no_gloss(write):
    form = '<form lang="{}"><text>{}</text></form>'.format
    sense = f"<sense><definition>{form('en', 'a house; home')}</definition></sense>"
    text = f"<lift><entry><lexical-unit>{form('hu', 'ház')}</lexical-unit>{sense}</entry></lift>"
    assert read_pairs(write(text)) == PAIRS[1:3]


def test_translations_on_two_lines_of_a_cell(write):
    text = 'source,target\nkutya,dog\nház,"house\nhome"\nfagylalt,ice cream\n'
    assert read_pairs(write(text)) == PAIRS


@pytest.mark.parametrize(
    "text", ["source,target\nkert,garden,yard\n", "ló\thorse\nkert\tgarden\tyard\n"]
)
def test_a_cell_past_the_tables_edge_is_reported_with_its_line(write, caplog, text):
    assert ("kert", "garden") in read_pairs(write(text))
    assert "the further cells of line 2" in caplog.text
    caplog.clear()
    read_pairs(write(text.replace("yard", "noun")))
    assert "further cells" not in caplog.text


def test_omegats_tags_do_not_cut_a_word(write):
    unit = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    text = unit("en", "&lt;f0&gt;d&lt;/f0&gt;&lt;f1&gt;og&lt;/f1&gt;") + unit("hu", "kutya")
    path = write(f"<tmx><body><tu>{text}</tu></body></tmx>", "a.tmx")
    assert [pair[1:] for pair in read_parallel(path, languages=("en", "hu"))] == [("dog", "kutya")]
