"""An offensive word is labelled, and no export holds it until a reviewer accepts it."""

import numpy as np
import pytest

import crossgloss
from crossgloss import Draft, export_dictionary
from crossgloss.dictionary.entry import Candidate, Entry, Quotation
from crossgloss.dictionary.formats.registry import EXPORT_FORMATS
from crossgloss.review.store import write_draft

ARTICLES = [
    Entry(
        "koszos",
        (Candidate("dirty", 0.9), Candidate("Shitty", 0.9), Candidate("mucky shit", 0.9)),
        forms=("koszos", "szar"),
        examples=(
            Quotation("A koszos ló.", 2, 8, "tales", "The dirty horse."),
            Quotation("A koszos eb.", 2, 8, "tales", "The fucking dirty dog."),
        ),
    ),
    Entry("kurva", (Candidate("harlot", 1.0, known=True),)),
    Entry("marha", (Candidate("cattle", 0.9), Candidate("classic welfare", 0.9))),
]


@pytest.fixture
def draft(tmp_path):
    write_draft(tmp_path / "a.draft", ARTICLES, languages=("hu", "en-GB"))
    return Draft(tmp_path / "a.draft")


def written(draft, suffix, **options):
    result = export_dictionary(draft, draft.path.with_name(f"out.{suffix}"), **options)
    if suffix == "xlsx":
        return result, crossgloss.read_document(result.files[0]).text
    return result, b"".join(file.read_bytes() for file in result.files).decode(errors="replace")


@pytest.mark.parametrize("suffix", EXPORT_FORMATS)
def test_every_format_withholds_and_then_labels(draft, suffix):
    result, text = written(draft, suffix)
    assert [word for word in ("hitty", "shit", "kurva", "szar", "fucking") if word in text] == []
    assert all(word in text for word in ("dirty", "cattle", "classic welfare", "tales"))
    assert result.withheld == 3
    label = '"offensive": true' if suffix == "jsonl" else "offensive"
    assert label not in text
    for count, pair in enumerate([("koszos", "Shitty"), ("kurva", "harlot")], 1):
        draft.decide(*pair, "accepted")
        result, text = written(draft, suffix)
        assert (pair[1] in text, text.count(label), result.withheld) == (True, count, 3 - count)


@pytest.mark.shared
@pytest.mark.parametrize(
    ("suffix", "schema"), [("tei", "TEILex0"), ("lift", "lift-0.13"), ("tbx", "TBXcoreStructV03")]
)
def test_the_labels_are_valid_by_the_schemas(draft, shared_data, suffix, schema):
    from lxml import etree

    draft.decide("koszos", "Shitty", "accepted")
    draft.decide("kurva", "harlot", "accepted")
    grammar = etree.RelaxNG(file=str(shared_data / "formats" / "schemas" / f"{schema}.rng"))
    grammar.assertValid(etree.parse(written(draft, suffix)[0].files[0]))


def test_a_reviewer_can_list_them_and_accepts_none_in_bulk(draft):
    assert {entry.source for entry in draft.entries(kind="offensive").entries} == {
        "koszos",
        "kurva",
    }
    assert draft.accept_above(0.5, dry_run=True) == draft.accept_above(0.5) == 2
    assert [each.decision for each in draft.entry("koszos").candidates] == ["accepted", None, None]


def test_the_users_list_adds_and_exempts_and_a_draft_keeps_it(cli, write, tmp_path):
    path, own = tmp_path / "en-sl.draft", write("Pes\n!bitch\n", "own.txt")
    pairs = write("dog\tpes\nbitch\tpsica\nhorse\tkonj\n", "pairs.tsv")
    command = "dictionary", "draft", "-o", path, "--languages", "en,sl", "--encoder", "none"
    export = "dictionary", "export", path, "-o", tmp_path / "out.tsv"

    def headwords(*flags):
        assert cli(*export, *flags).status == 0
        return {source for source, _ in crossgloss.read_pairs(tmp_path / "out.tsv")}

    cli(*command, "--parallel", pairs, "--seeds", pairs)
    assert "No list of offensive words is shipped for sl" in cli(*export).stderr
    assert (headwords(), headwords("--offensive", own)) == ({"dog", "horse"}, {"bitch", "horse"})
    for flags in (["--offensive", own], []):
        cli(*command, "--parallel", pairs, "--seeds", pairs, *flags)
        assert headwords() == {"bitch", "horse"}


def test_build_lists_no_offensive_guess():
    english = "shit the house with their children would never think about water through night"
    hungarian = "kosz az ház vele övék gyerekek volna soha gondol róla víz keresztül éjszaka"
    pairs = list(zip(hungarian.split(), english.split(), strict=True))
    matrix = np.random.default_rng(0).standard_normal((len(pairs), 4))
    sides = (crossgloss.Vectors(words.split(), matrix) for words in (hungarian, english))
    mapping = crossgloss.Mapping.fit(*sides, pairs[1:])
    assert mapping.translate("kosz")[0].candidates[0].target == "shit"
    for decisions, count in [({}, 0), ({pairs[0]: True}, 1)]:
        entries = crossgloss.build_dictionary(mapping, decisions=decisions).entries
        assert [c.target for entry in entries for c in entry.candidates].count("shit") == count


@pytest.mark.parametrize(
    ("language", "offensive", "harmless"),
    [
        ("hu", "buzi", "pele"),
        ("en", "Tit", "blue tit"),
        ("deu", "Arschloch", "nackt"),
        ("ja", "ファック", "女の子"),
        ("zh-Hans", "他妈的", "奶"),
        ("ru", "говно", "голый"),
    ],
)
def test_the_lists_of_other_languages(tmp_path, language, offensive, harmless):
    articles = [Entry(word, (Candidate("x", 0.9),)) for word in (offensive, harmless)]
    write_draft(tmp_path / "a.draft", articles, languages=(language, "xx"))
    assert [e.source for e in Draft(tmp_path / "a.draft").articles() if e.offensive] == [offensive]
