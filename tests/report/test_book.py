"""An export for readers: its order, what it leaves out, its homographs and its printed pages."""

import csv
import random

import pypdfium2
import pytest
from lxml import etree, html

from crossgloss import InputError, export_dictionary, read_pairs
from crossgloss.dictionary.entry import Candidate, Entry, Quotation
from crossgloss.review.store import write_draft

FEATHER = Quotation("A toll könnyű.", 2, 6, "tales", "The feather is light.", sense=1)
PEN = Quotation("Ez a toll ír.", 5, 9, "tales", "This pen writes.", sense=2)
ARTICLES = [
    Entry("nyúl", (Candidate("hare", 0.9),), 20, pos=("noun",), homograph=2, forms=("nyulak",)),
    Entry("nyúl", (Candidate("reach", 0.9),), 90, pos=("verb",), homograph=1),
    Entry(
        "toll",
        (Candidate("feather", 0.9), Candidate("pen", 0.8, sense=2), Candidate("toll", 0.2)),
        50,
        pos=("noun",),
        examples=(FEATHER, PEN),
    ),
    Entry("cukor", (Candidate("sugar", 0.9),), 5),
    Entry("csend", (Candidate("silence", 0.9),), 70),
    Entry("nulla", (Candidate("zero", 0.4),), 99),
    Entry("ól", (Candidate("pen", 0.6),), 4, pos=("noun",)),
    Entry("öböl", (Candidate("bay", 0.9),), 3),
    Entry("Ottó", (Candidate("Otto", 0.9),), 2, name=True),
]


@pytest.fixture
def exported(tmp_path):
    def export(suffix, articles=ARTICLES, **options):
        write_draft(tmp_path / "d", articles, languages=("hu", "en"))
        return export_dictionary(tmp_path / "d", tmp_path / f"out.{suffix}", **options).files[0]

    return export


def headwords(path):
    return [word.text for word in html.parse(path).getroot().find_class("headword")]


def test_the_book_has_the_hungarian_alphabet_and_lists_a_source_once(exported):
    page = html.parse(path := exported("html")).getroot()
    assert headwords(path) == ["cukor", "csend", "nyúl", "nyúl", "ól", "Ottó", "öböl", "toll"]
    assert [letter.text for letter in page.iter("h2")] == ["C", "Cs", "Ny", "O", "Ö", "T"]
    assert [each.text_content() for each in page.iter("article")][2:4] == [
        "nyúl1 verb reach",
        "nyúl2 noun (nyulak) hare",
    ]
    assert page.text_content().count("tales") == 1


@pytest.mark.parametrize("suffix", ["html", "tei", "lift", "tbx", "ifo", "tsv", "xlsx", "jsonl"])
def test_readers_get_no_weak_guess_unless_they_ask_for_all(exported, suffix):
    weak = {("toll", "toll"), ("nulla", "zero")}
    found = weak & set(read_pairs(exported(suffix), unreviewed=True))
    assert found == (weak if suffix in ("tsv", "xlsx", "jsonl") else set())
    assert weak <= set(read_pairs(exported(suffix, all=True), unreviewed=True))


def test_a_draft_of_weak_guesses_says_how_to_export_it(exported):
    with pytest.raises(InputError, match="keep them with `all`"):
        exported("html", [ARTICLES[5]])


def test_the_commonest_entries_and_no_names(exported):
    page = html.parse(path := exported("html", max_entries=3)).getroot()
    assert headwords(path) == ["csend", "nyúl", "toll"]
    assert not page.find_class("homograph")
    assert "Ottó" not in headwords(exported("html", no_names=True))


def test_the_reverse_index(exported):
    path = exported("html", reverse=True)
    assert headwords(path) == ["bay", "feather", "hare", "Otto", "pen", "reach", "silence", "sugar"]
    pairs = read_pairs(path, languages=("en", "hu"), unreviewed=True)
    assert [target for source, target in pairs if source == "pen"] == ["toll", "ól"]


def test_a_table_numbers_homographs_and_gives_each_sense_its_example(exported):
    with exported("tsv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["source"] != "ól"]
    assert [(r["target"], r["pos"], r["frequency"], r["homograph"]) for r in rows[3:5]] == [
        ("reach", "verb", "90", "1"),
        ("hare", "noun", "20", "2"),
    ]
    assert [row["example"] for row in rows[-3:-1]] == [FEATHER.text, PEN.text]


@pytest.mark.shared
@pytest.mark.parametrize(
    ("suffix", "schema", "numbers", "example"),
    [
        ("tei", "TEILex0", "//*[local-name()='entry']/@n", "sense"),
        ("lift", "lift-0.13", "//entry/@order", "sense"),
        ("tbx", "TBXcoreStructV03", "//text()[starts-with(., 'Homograph')]", "conceptEntry"),
    ],
)
def test_homographs_and_senses_reach_the_xml(
    exported, shared_data, suffix, schema, numbers, example
):
    tree = etree.parse(exported(suffix))
    etree.RelaxNG(file=str(shared_data / "formats/schemas" / f"{schema}.rng")).assertValid(tree)
    assert [each.strip("Homgraph .") for each in tree.xpath(numbers)] == ["1", "2"]
    senses = ["".join(sense.itertext()) for sense in tree.iterfind(f".//{{*}}{example}")][-2:]
    assert [(FEATHER.text in each, PEN.text in each) for each in senses] == [
        (True, False),
        (False, True),
    ]


def test_the_tbx_of_2008_has_the_elements_that_omegat_looks_for(exported):
    tree = etree.parse(exported("tbx", format="tbx-2008"))
    sides = tree.xpath("/martif/text/body/termEntry[1]/langSet")
    assert [(*side.xpath("@xml:lang"), side.findtext("tig/term")) for side in sides] == [
        ("hu", "cukor"),
        ("en", "sugar"),
    ]


@pytest.mark.chromium
def test_each_printed_page_is_headed_by_its_first_and_last_word(exported, page):
    chance = random.Random(0)
    words = sorted({"".join(chance.choices("abdefhikm", k=7)) + "x" for _ in range(400)})
    articles = [Entry(w, (Candidate("word " * chance.randint(1, 20), 0.9),)) for w in words]
    page.goto(exported("html", articles).as_uri())
    printed = []
    for sheet in list(pypdfium2.PdfDocument(page.pdf(format="A4")))[1:]:
        head, tail, *set_words = (
            w for w in sheet.get_textpage().get_text_range().split() if w in words
        )
        assert (head, tail) == (set_words[0], set_words[-1])
        printed += set_words
    assert printed == words
