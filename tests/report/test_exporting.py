"""Exports are valid, say what the draft says, and come back through our readers."""

import csv
import random
import struct
from contextlib import suppress

import openpyxl
import pytest
from lxml import etree, html

from crossgloss import Draft, InputError, export_dictionary, read_pairs
from crossgloss.dictionary.entry import Candidate, Entry, Quotation
from crossgloss.dictionary.formats.recognition import read_equivalents
from crossgloss.dictionary.formats.registry import EXPORT_FORMATS
from crossgloss.review.store import write_draft

AWKWARD = ["<b>&amp;</b>", 'a, b; "c" (d)', "=1+1", "-ban", "007", "it's", "犬"]
ARTICLES = [
    Entry(
        "vár",
        (
            Candidate("wait", 0.9, pos="verb"),
            Candidate("castle", 0.6, sense=2, pos="noun"),
            Candidate("expect", 0.3, pos="verb"),
            Candidate("war", 0.2, sense=3),
        ),
        pos=("verb", "noun"),
        forms=("várja", "vár"),
        examples=(
            Quotation("Vár a <busz>\x07.", 0, 3, "a&b.txt", "The bus waits."),
            Quotation("Magas a vár", 8, 11, "tales"),
        ),
    ),
    Entry("ház", (Candidate("house", 1.0, known=True),), pos=("noun",)),
    Entry("Európai Unió", (Candidate("European Union", 0.8),), pos=("proper noun",), name=True),
    Entry("zzz", (Candidate("sleep", 0.99),)),
    Entry("üres", ()),
    *(Entry(word, (Candidate(word, 0.1),)) for word in AWKWARD),
]
PAIRS = {(a.source, c.target) for a in ARTICLES for c in a.candidates}
PAIRS -= {("vár", "war"), ("zzz", "sleep")}


@pytest.fixture(scope="module")
def draft(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "hu-en.draft"
    write_draft(path, ARTICLES, languages=("hu", "en"))
    draft = Draft(path)
    draft.decide("vár", "war", "rejected")
    draft.decide("vár", "castle", "accepted")
    draft.edit("vár", note="Two words,\nnot <one>.")
    draft.edit("zzz", headword_rejected=True)
    return draft


@pytest.fixture
def exported(draft, tmp_path):
    def export(name, **options):
        path = tmp_path / f"out.{name.partition('-')[0]}"
        return export_dictionary(draft, path, format=name, all=True, **options).files[0]

    return export


@pytest.mark.parametrize("suffix", EXPORT_FORMATS)
def test_every_format_comes_back_whole_and_only_its_reviewed_pairs_are_seeds(exported, suffix):
    path = exported(suffix)
    assert set(read_pairs(path)) == {("ház", "house"), ("vár", "castle")}
    parts = {each[:2]: each.pos for each in read_equivalents(path, unreviewed=True)}
    assert set(parts) == PAIRS
    assert [parts["vár", word] for word in ("wait", "castle")] == ["verb", "noun"]
    assert read_pairs(exported(suffix, accepted=True), reverse=True) == [("castle", "vár")]


@pytest.mark.shared
@pytest.mark.parametrize(
    ("suffix", "schema"),
    [("tei", "TEILex0"), ("lift", "lift-0.13"), ("tbx", "TBXcoreStructV03")],
)
def test_xml_is_valid_by_its_schema(exported, shared_data, suffix, schema):
    grammar = etree.RelaxNG(file=str(shared_data / "formats" / "schemas" / f"{schema}.rng"))
    grammar.assertValid(etree.parse(exported(suffix)))


@pytest.mark.shared
def test_tbx_keeps_the_rules_of_tbx_basic(exported, shared_data):
    rules = etree.parse(shared_data / "formats" / "schemas" / "TBX-Basic_DCA.sch")
    termbase, names = etree.parse(exported("tbx")), {"tbx": "urn:iso:std:iso:30042:ed-2"}
    checked = 0
    # libxml2 has XPath 1 alone, so the rules are applied one by one in that spelling.
    for test in rules.iterfind(".//{*}assert"):
        context = "//" + test.getparent().get("context")
        if found := termbase.xpath(context, namespaces=names):
            rule = test.get("test").replace("./local-name()", "local-name()")
            assert not termbase.xpath(f"{context}[not({rule})]", namespaces=names), rule
            checked += len(found)
    assert checked > 30


def test_tei_keeps_sentences_whole_and_marks_the_word(exported):
    quotes = etree.parse(exported("tei")).findall(".//{*}cit[@type='example']/{*}quote")
    assert ["".join(quote.itertext()) for quote in quotes] == ["Vár a <busz>\ufffd.", "Magas a vár"]
    assert [quote[0].text for quote in quotes] == ["Vár", "vár"]


def test_another_program_finds_words_in_the_stardict_files(exported):
    from pystardict import Dictionary

    path = exported("ifo")
    assert "castle" in html.fromstring(Dictionary(str(path.with_suffix("")))["vár"]).text_content()
    assert path.with_suffix(".syn").read_bytes() == "várja".encode() + struct.pack(">xI", 8)


def test_the_table_has_the_promised_columns_and_no_formula(exported):
    with exported("tsv").open(encoding="utf-8", newline="") as file:
        rows = {row["target"]: row for row in csv.DictReader(file, delimiter="\t")}
    expected = {"source": "vár", "rank": "1", "confidence": "0.6000", "known": "false"}
    assert rows["castle"].items() >= (expected | {"pos": "noun"}).items()
    assert rows["castle"]["example"].startswith("Vár a")
    assert rows["house"]["known"] == "true"
    assert not any(row["source"].startswith(("=", "-")) for row in rows.values())


def test_users_text_stays_text_on_the_page(exported):
    page = html.parse(exported("html", title="<script>x</script>")).getroot()
    assert "x" not in [script.text for script in page.iter("script")]
    assert "<b>&amp;</b>" in [word.text for word in page.find_class("headword")]


def test_a_precision_keeps_the_longest_list_that_reaches_it(draft, tmp_path):
    result = export_dictionary(draft, tmp_path / "a.tsv", min_precision=0.85)
    targets = {target for _, target in read_pairs(tmp_path / "a.tsv", unreviewed=True)}
    assert targets == {"house", "castle", "wait", "European Union"}
    assert (result.unreviewed, result.expected_precision) == (2, pytest.approx(0.85))
    assert export_dictionary(draft, tmp_path / "a.tsv", top=0).translations == 2


def test_a_workbook_that_was_reviewed_is_kept_and_can_be_imported(exported, draft, tmp_path):
    book = openpyxl.load_workbook(path := exported("xlsx"))
    row = next(row for row in book.active.iter_rows() if row[1].value == "wait")
    row[2].value = "accept"
    book.save(path)
    with pytest.raises(InputError, match="would be lost"):
        exported("xlsx")
    assert set(read_pairs(path)) == {("ház", "house"), ("vár", "castle"), ("vár", "wait")}
    assert draft.import_decisions(path, reviewer="W").imported == 1
    draft.undo(reviewer="W")


def test_the_command(cli, draft, tmp_path):
    done = cli("dictionary", "export", draft.path, "-o", tmp_path / "a.ifo", "--accepted", "--json")
    assert (done.json["entries"], len(done.json["files"])) == (1, 4)
    for flags, message in [
        (["-o", tmp_path / "a.pdf"], "end the name in .tei"),
        (["-o", tmp_path / "a.tsv", "--min-precision", "80"], "--min-precision is 80"),
    ]:
        refused = cli("dictionary", "export", draft.path, *flags)
        assert (refused.status, message in refused.stderr) == (2, True)


@pytest.mark.parametrize("suffix", ["tei", "lift", "tbx", "ifo", "jsonl", "html", "tsv"])
def test_a_damaged_export_gives_pairs_or_a_message(exported, suffix):
    path, draw = exported(suffix), random.Random(0)
    for part in sorted(path.parent.iterdir()):
        whole = part.read_bytes()
        for _ in range(60):
            start = draw.randrange(len(whole))
            noise = draw.choice([b"", b"<![", b"\xff", b'"', b"[]", b"\0", draw.randbytes(2)])
            part.write_bytes(whole[:start] + noise + whole[start + draw.choice([0, 1, 9, 9999]) :])
            with suppress(InputError):
                assert all(source and target for source, target in read_pairs(path))
        part.write_bytes(whole)
