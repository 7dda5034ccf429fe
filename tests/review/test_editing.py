"""An entry can be mended. Each change is one action, outlives a rerun and reaches the exports."""

import csv
from dataclasses import replace

import openpyxl
import pytest
from lxml import etree
from openpyxl.comments import Comment

from crossgloss import Draft, InputError, export_dictionary
from crossgloss.dictionary.entry import USAGE_LABELS, Candidate, Entry, Line, Quotation
from crossgloss.dictionary.formats.recognition import read_equivalents
from crossgloss.dictionary.formats.registry import EXPORT_FORMATS
from crossgloss.review.store import read_review, write_draft


def article(source, forms, *targets, **more):
    candidates = (Candidate(word, 0.9 - at / 10) for at, word in enumerate(targets))
    counted = {"forms": tuple(forms), "form_counts": tuple(forms.values())}
    return Entry(source, tuple(candidates), frequency=sum(forms.values()), **counted | more)


HUSBAND = Line("férje", "A férje orvos.", "Her husband is a doctor.", "tales")
FITS = Line("fér", "Nem fér be.", None, "news")
LINES = {"fér": [FITS, HUSBAND], "lovat": [Line("lovat", "Lovat vett.", None, "news")]}
ARTICLES = [
    article(
        "fér",
        {"fér": 30, "férje": 20, "férjét": 5},
        *("fit", "husband", "hold"),
        pos=("verb",),
        examples=(Quotation(HUSBAND.text, 2, 7, "tales"), Quotation(FITS.text, 4, 7, "news")),
    ),
    article("ló", {"ló": 40}, "horse", "knight", pos=("noun",)),
    article("lovat", {"lovat": 7, "lovakat": 2}, "steed", "horse", "lover", doubtful=True),
]


@pytest.fixture
def run(tmp_path):
    def write(articles=ARTICLES):
        write_draft(tmp_path / "x.draft", articles, languages=("hu", "en"), concordances=LINES)
        return Draft(tmp_path / "x.draft")

    return write


def decisions(entry):
    return {each.target: each.decision for each in entry.candidates}


def state(draft):
    return [replace(entry, revision=0, history=()) for entry in draft.articles()]


def senses(entry):
    return [[each.target for each in sense] for sense in entry.senses]


ACTIONS = {
    "merge": lambda draft: draft.merge("lovat", "ló"),
    "split": lambda draft: draft.split("fér", "férj", forms=["férje"], targets=["husband"]),
    "homograph": lambda draft: draft.split("ló", "ló", targets=["knight"]),
    "move_form": lambda draft: draft.move_form("lovat", "lovakat", "ló"),
    "order": lambda draft: draft.order("fér", ["hold"]),
    "split_sense": lambda draft: draft.split_sense("fér", ["husband"]),
    "label": lambda draft: draft.label("ló", ["rare"], target="knight"),
    "add_entry": lambda draft: draft.add_entry("kutya", ["dog"], pos=["noun"]),
    "set_example": lambda draft: draft.set_example("fér", HUSBAND.text),
}


@pytest.mark.parametrize("act", ACTIONS.values(), ids=ACTIONS)
def test_each_change_outlives_a_rerun_and_is_undone_in_one_step(run, act):
    before = state(draft := run())
    act(draft)
    assert (after := state(draft)) != before
    assert state(run()) == after
    draft.undo()
    assert state(draft) == before
    with pytest.raises(InputError, match="nothing to undo"):
        draft.undo()


def test_a_merge_joins_all_that_two_entries_have(run):
    draft = run()
    assert [entry.source for entry in draft.entries(kind="doubtful").entries] == ["lovat"]
    draft.decide("lovat", "horse", "accepted")
    draft.decide("lovat", "lover", "rejected")
    for word in ("lovat", "ló"):
        draft.edit(word, note=f"On {word}.")
    entry = draft.merge("lovat", "ló")
    assert decisions(entry) == {
        "horse": "accepted",
        "steed": None,
        "knight": None,
        "lover": "rejected",
    }
    assert (entry.forms, entry.frequency) == (("ló", "lovat", "lovakat"), 49)
    assert (entry.note, len(draft), draft.entry("lovat").id) == ("On ló.\nOn lovat.", 2, entry.id)
    assert [line.text for line in draft.concordance("ló")] == ["Lovat vett."]
    assert read_review(draft.path).decisions == {("ló", "horse"): True, ("ló", "lover"): False}
    assert not draft.entries(kind="doubtful").total
    for _ in range(2):
        assert export_dictionary(draft, draft.path.with_suffix(".xlsx")).entries == 2


def test_a_rerun_that_makes_the_same_merge_counts_nothing_twice(run):
    run().merge("lovat", "ló")
    draft = run([article("ló", {"ló": 40, "lovat": 7, "lovakat": 2}, "horse", "steed")])
    assert (len(draft), draft.entry("ló").frequency) == (1, 49)
    assert list(decisions(draft.entry("ló"))) == ["horse", "steed", "lover"]


def test_what_a_colleague_decided_goes_back_with_its_word_when_a_merge_is_undone(run):
    draft = run()
    seen = draft.merge("lovat", "ló", reviewer="A")
    draft.decide("ló", "lover", "rejected", reviewer="B")
    draft.undo(reviewer="A")
    assert decisions(draft.entry("ló")) == {"horse": None, "knight": None}
    assert decisions(draft.entry("lovat"))["lover"] == "rejected"
    assert draft.entry("ló").revision > seen.revision


def test_a_split_takes_forms_with_their_sentences_and_translations_with_their_decisions(run):
    draft = run()
    draft.decide("fér", "husband", "accepted")
    new = draft.split("fér", "férj", forms=["férje", "férjét"], targets=["husband"], pos=["noun"])
    old = draft.entry("fér")
    assert (decisions(new), new.frequency, new.pos) == ({"husband": "accepted"}, 25, ("noun",))
    assert (list(decisions(old)), old.frequency, old.forms) == (["fit", "hold"], 30, ("fér",))
    for entry, line in ((new, HUSBAND), (old, FITS)):
        assert [each.text for each in (*entry.examples, *draft.concordance(entry.id))] == [
            line.text
        ] * 2
    assert draft.entries("férjét").entries == (new,)
    run([article("fér", {"fér": 30}, "fit"), article("Férj", {"férje": 20}, "husband", "spouse")])
    assert (len(draft), draft.entry("férj").id) == (2, new.id)
    assert decisions(draft.entry("férj")) == {"husband": "accepted", "spouse": None}


def test_homographs_that_a_reviewer_made_meet_those_that_a_rerun_finds(run):
    draft = run([article("vár", {"vár": 9, "várban": 3}, "wait", "castle", pos=("verb",))])
    draft.split("vár", "vár", forms=["várban"], targets=["castle"], pos=["noun"])
    draft.decide("vár", "castle", "accepted")
    verb = article("vár", {"vár": 9}, "wait", pos=("verb",), homograph=1)
    run([verb, article("vár", {"várban": 3}, "castle", "fort", pos=("noun",), homograph=2)])
    found = sorted((e.homograph, e.frequency, decisions(e)) for e in draft.articles())
    assert found == [(1, 9, {"wait": None}), (2, 3, {"castle": "accepted", "fort": None})]
    joined = draft.merge(*(e.id for e in sorted(draft.articles(), key=lambda e: -e.homograph)))
    assert {(c.target, c.sense, c.pos) for c in joined.candidates if c.target != "fort"} == {
        ("wait", 1, "verb"),
        ("castle", 2, "noun"),
    }


def test_an_added_entry_takes_nothing_from_one_in_other_capitals(run):
    articles = [article("kovács", {"kovács": 5}, "blacksmith")]
    run(articles).add_entry("Kovács", ["Smith"])
    assert {e.source: [*decisions(e)] for e in run(articles).articles()} == {
        "kovács": ["blacksmith"],
        "Kovács": ["Smith"],
    }


def test_what_a_rerun_adds_joins_the_sense_that_it_was_drafted_with(run):
    draft = run()
    draft.split_sense("fér", ["husband"])
    assert senses(draft.order("fér", ["husband"])) == [["husband"], ["fit", "hold"]]
    drafted = (
        Candidate("fit", 0.9),
        Candidate("husband", 0.5, sense=2),
        Candidate("mate", 0.4, sense=2),
    )
    run([Entry("fér", drafted)])
    assert senses(draft.entry("fér")) == [["husband", "mate"], ["fit", "hold"]]
    assert senses(draft.join_senses("fér", [2, 1])) == [["husband", "fit", "mate", "hold"]]


@pytest.fixture
def mended(run):
    draft = run()
    draft.decide("fér", "fit", "accepted")
    for name in ("merge", "order", "label", "add_entry", "set_example"):
        ACTIONS[name](draft)
    draft.split("fér", "férj", targets=["husband"], forms=["férjét"])
    draft.split_sense("ló", ["knight"])
    draft.label("kutya", ["zoology"])
    return draft


@pytest.mark.parametrize("suffix", EXPORT_FORMATS)
def test_the_changes_reach_every_export(mended, tmp_path, suffix):
    output = tmp_path / f"out.{suffix.partition('-')[0]}"
    files = export_dictionary(mended, output, format=suffix).files
    pairs = [each[:2] for each in read_equivalents(output, unreviewed=True)]
    assert [target for source, target in pairs if source == "fér"] == ["hold", "fit"]
    assert {("férj", "husband"), ("kutya", "dog"), ("ló", "steed")} < set(pairs)
    assert "lovat" not in dict(pairs)
    if suffix == "xlsx":
        written = str(list(openpyxl.load_workbook(output).active.values))
    else:
        written = "".join(file.read_bytes().decode(errors="replace") for file in files)
    assert [word in written for word in ("zoology", "rare", "orvos", "Nem ")] == [1, 1, 1, 0]


def test_a_table_has_the_senses_and_the_labels(mended, tmp_path):
    export_dictionary(mended, path := tmp_path / "out.csv")
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    found = {row["target"]: (row["sense"], row["usage"]) for row in rows}
    assert (found["horse"], found["knight"]) == (("1", ""), ("2", "rare"))


@pytest.mark.shared
@pytest.mark.parametrize(
    ("suffix", "schema"), [("tei", "TEILex0"), ("lift", "lift-0.13"), ("tbx", "TBXcoreStructV03")]
)
def test_a_mended_dictionary_is_valid_by_its_schema(mended, tmp_path, shared_data, suffix, schema):
    mended.label("fér", [*USAGE_LABELS])
    mended.split("ló", "ló", targets=["knight"])
    export_dictionary(mended, path := tmp_path / f"out.{suffix}")
    grammar = etree.RelaxNG(file=str(shared_data / "formats" / "schemas" / f"{schema}.rng"))
    grammar.assertValid(written := etree.parse(path))
    assert len(set(ids := written.xpath("//@id"))) == len(ids)


def test_what_cannot_be_done_is_refused(run):
    draft = run()
    draft.decide("ló", "horse", "accepted")
    draft.decide("lovat", "horse", "rejected")
    draft.order("fér", ["hold"], reviewer="Another")
    draft.edit("fér", headword_rejected=True)
    before = state(draft)
    for attempt, message in [
        (lambda: draft.merge("lovat", "ló"), "rejected in 'lovat' and accepted in 'ló'"),
        (lambda: draft.merge("ló", "ló"), "itself"),
        (lambda: draft.merge("ló", "fér"), "restore it first"),
        (lambda: draft.merge("ló", "lovat", revision=0), "has changed 'ló' meanwhile"),
        (lambda: draft.split("ló", "új"), "nothing is chosen"),
        (lambda: draft.split("ló", "új", forms=["x"]), "no form of 'ló'"),
        (lambda: draft.move_form("ló", "ló", "új"), "no entry 'új'"),
        (lambda: draft.order("ló", "horse"), "`targets`"),
        (lambda: draft.order("fér", ["fit"]), "Another has changed"),
        (lambda: draft.split_sense("ló", ["horse", "knight"]), "of their own already"),
        (lambda: draft.join_senses("ló", [1, 2]), "no sense 2"),
        (lambda: draft.add_entry("ló"), "has an entry already"),
        (lambda: draft.set_example("ló", "Made up."), "no such line"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()
    assert (state(draft), len(draft)) == (before, 3)


def test_a_concordance_marks_the_word_and_has_translated_lines_first(run):
    found = [(q.text[q.start : q.end], q.translation) for q in run().concordance("fér")]
    assert found == [("férje", HUSBAND.translation), ("fér", None)]
    assert [each.source for each in run().concordance("fér", form="FÉR")] == ["news"]


def test_the_notes_of_a_workbook_are_kept(run, tmp_path):
    draft = run()
    for word in ("ló", "lovat"):
        draft.edit(word, note="Old.")
    export_dictionary(draft, path := tmp_path / "out.xlsx")
    draft.edit("lovat", note="Newer.")
    sheet = (book := openpyxl.load_workbook(path)).active
    column = [cell.value for cell in sheet[1]].index("note") + 1
    row = {cell.value: cell.row for cell in sheet["B"]}
    sheet.cell(row["fit"], column, "Two words.")
    sheet.cell(row["knight"], column, "Old. Also in chess.")
    sheet.cell(row["hold"], 2).comment = Comment("Too loose.", "A")
    book.save(path)
    with pytest.raises(InputError, match="would be lost"):
        export_dictionary(draft, path)
    sheet.cell(1, 30, "Doubts"), sheet.cell(row["husband"], 30, "another word")
    book.save(path)
    assert [draft.import_decisions(path).notes for _ in range(2)] == [2, 0]
    assert {entry.source: entry.note.splitlines() for entry in draft.articles()} == {
        "fér": ["Two words.", "husband (Doubts): another word", "hold (comments): Too loose."],
        "ló": ["Old. Also in chess."],
        "lovat": ["Newer."],
    }
