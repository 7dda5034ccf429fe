"""Documents as they are: formats, headings, tables, citations, and what states nothing."""

import json

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from crossgloss import Document, InputError
from crossgloss.checking.claims import find_statements
from crossgloss.checking.context import decontextualise
from crossgloss.checking.terms import Terms
from crossgloss.readers.documents.reading import parse_document

FILLER = " ".join(f"Crate {word} left the yard." for word in "abcdefghijklm")


def claims_of(text, language="en"):
    return [each.normalised for each in find_statements(Document("text", text), language)[0]]


def pdf_of(path, *pages):
    from matplotlib.backends.backend_pdf import PdfPages

    with PdfPages(path) as file:
        for text in pages:
            figure = Figure()
            figure.text(0.1, 0.5, text)
            file.savefig(figure)
    return path


def test_the_model_reads_a_sentence_with_its_heading(checker, model):
    evidence = (
        f"## Arle dam\nThe gate is red.\n\n## Wend dam\nThe gate is green.\n\n# Yard\n{FILLER}"
    )
    (claim,) = checker.check("The Wend dam gate is green.", evidence).claims
    assert (claim.verdict, claim.passage.headings) == ("supported", ("Wend dam",))
    assert "Wend dam: The gate is green." in model.premises[0]
    assert claim.dispute is None


@pytest.mark.parametrize(
    "name", ["dams.md", "dams.csv", "dams.html", "dams.docx", "dams.json", "dams.xlsx"]
)
def test_a_row_is_read_with_its_column_names(checker, model, tmp_path, name):
    rows = [["dam", "opened"], ["Arle", "1890"], ["Brock", "1902"], ["Wend", "1931"]]
    path = tmp_path / name
    if name.endswith("docx"):
        file = docx.Document()
        for row, cells in zip(file.add_table(4, 2).rows, rows, strict=True):
            for cell, text in zip(row.cells, cells, strict=True):
                cell.text = text
        file.save(path)
    elif name.endswith("xlsx"):
        book = openpyxl.Workbook()
        sheet = book.create_sheet("second")
        for cells in rows:
            sheet.append(cells)
        book.save(path)
    else:
        lines = [f"| {a} | {b} |" for a, b in rows]
        texts = {
            "md": "\n".join([lines[0], "|--|--|", *lines[1:]]),
            "csv": "\n".join(map(",".join, rows)),
            "html": "<table>" + "".join(f"<tr><td>{a}<td>{b}" for a, b in rows),
            "json": json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]),
        }
        path.write_text(texts[path.suffix[1:]])
    (claim,) = checker.check("Wend dam opened 1931.", [path, FILLER]).claims
    assert claim.verdict == "supported"
    assert "1931" in claim.passage.text
    assert "1890" not in claim.passage.text
    assert "dam: Wend; opened: 1931." in model.premises[0]


def test_a_passage_of_a_pdf_knows_its_page_also_from_the_cache(checker, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("crossgloss.readers.documents.cache._PAGES_WORTH_KEEPING", 2)
    path = pdf_of(tmp_path / "a.pdf", "Rain fell all day.", "The ferry is red.")
    first = checker.check("The ferry is red.", path).to_dict()
    assert first["claims"][0]["passages"][-1]["page"] == 2
    monkeypatch.setattr("crossgloss.readers.documents.cache.read_document", None)
    assert checker.check("The ferry is red.", path).to_dict() == first


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The dam is 90 metres tall. The lake holds no fish.\n---\nThe dam opened in 1931.\n", 3),
        ("Dams\n~~~~\nThe dam opened in 1931.\n", 1),
        ('The pipe is 12" wide. It was laid in 1990. The valve is 3" wide. It leaks.', 4),
        ('He said: "The dam is old. It leaks. We must mend it."', 3),
        ("\n".join(f"Gate number {n} is open" for n in range(26)), 26),
        ("Dr. Kiss met Mr. Lee (in the U.S.) at 5 p.m. on Monday. They left.", 2),
    ],
)
def test_every_sentence_is_a_claim(text, count):
    assert len(claims_of(text)) == count


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("A gát 1931. május 5-én nyílt meg.", "hu"),
        ("Jez so odprli 5. maja 1931.", "sl"),
        ("Im 19. Jahrhundert gab es keinen Damm.", "de"),
    ],
)
def test_an_ordinal_ends_no_sentence(text, language):
    assert claims_of(text, language) == [text]


@pytest.mark.parametrize(
    "ending",
    [
        " (Kovacs, 2011, p. 4).",
        " [source: doc_2.pdf].",
        ".[^1]",
        " ([town archive](https://example.org/a)).",
        "【4:1†source】.",
    ],
)
def test_a_citation_is_no_part_of_a_claim(ending):
    assert claims_of(f"The dam opened in 1931{ending}") == ["The dam opened in 1931."]


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The office was flooded.", "The o\ufb03ce was \ufb02ooded."),
        ("The reservoir froze.", "The reser-\nvoir fro\u00adze."),
        ("It cost 1200000.", "It cost 1,200,000."),
    ],
)
def test_what_the_evidence_states_is_retrieved(checker, claim, evidence):
    (found,) = checker.check(claim, f"{evidence} {FILLER}").claims
    assert found.passages[0].start == 0


def test_what_states_nothing_is_listed_as_passed_over(checker):
    text = "Here is what I found:\n\n**Key facts**\n\nThe ferry is red.\n\nDo you need more?"
    checked = checker.check(text, "The ferry is red.").to_dict()
    assert [claim["text"] for claim in checked["claims"]] == ["The ferry is red."]
    assert [each["reason"] for each in checked["passed_over"]] == [
        "introduction",
        "heading",
        "question",
    ]


@pytest.mark.parametrize(
    ("text", "question", "hypothesis"),
    [
        ("The Wend dam opened in 1950. It is tall.", None, "The Wend dam: It is tall."),
        ("In 1931.", "When did the dam open?", "When did the dam open? In 1931."),
        ("The parts are:\n- a gate\n", None, "The parts are: a gate"),
    ],
)
def test_a_claim_is_read_with_what_it_leans_on(text, question, hypothesis):
    statements, _ = find_statements(Document("text", text))
    *_, last = decontextualise(statements, question, "en", fits=lambda text: True)
    assert last.hypothesis == hypothesis


def test_languages_have_their_own_stop_words_and_stems():
    assert Terms("de")("der Damm und die Tore") == ["damm", "tor"]
    assert Terms("xx")("Dams") == ["dams"]


@given(st.text('ab .!?\n#*-|`[]()"1:{}', max_size=60))
def test_every_letter_is_in_a_claim_or_is_passed_over(text):
    statements, passed = find_statements(Document("text", text))
    covered = {at for span in [*statements, *passed] for at in range(span.start, span.end)}
    is_json = text.lstrip()[:1] in ("{", "[")
    assert is_json or covered >= {at for at, letter in enumerate(text) if letter.isalpha()}


@given(st.sampled_from([".pdf", ".docx", ".html", ".json", ".csv", ".md"]), st.binary(max_size=40))
def test_any_bytes_give_a_document_or_a_message(suffix, noise):
    start = {".pdf": b"%PDF-1.4\n", ".docx": b"PK\3\4", ".html": b"<p>a<table><td>", ".json": b"["}
    try:
        document = parse_document(start.get(suffix, b"") + noise, f"upload{suffix}")
    except InputError as error:
        refusal = str(error)
    else:
        refusal = "upload"
        assert all(0 <= s.start <= s.end <= len(document.text) for s in document.sentences())
    assert refusal.startswith("upload")
