"""No damage to a document, a corpus or a dictionary ends in a traceback."""

import io
import os
from contextlib import suppress

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from crossgloss import InputError, read_corpus, read_pairs
from crossgloss.checking.claims import find_statements
from crossgloss.readers.corpora.parallel import read_parallel
from crossgloss.readers.documents.reading import read_document


def word_file():
    document, file = docx.Document(), io.BytesIO()
    document.add_heading("Dams")
    document.add_table(2, 2).cell(1, 1).text = "The dam is old."
    document.save(file)
    return file.getvalue()


def pdf_file():
    file = io.BytesIO()
    rows = [["", "2023", ""], ["Dam", "High", "Low"], ["Wend", "40", "9"], ["Arle", "7", "2"]]
    parts = [Paragraph("It is old."), Table(rows, style=[("GRID", (0, 0), (-1, -1), 1, "black")])]
    SimpleDocTemplate(file, pageCompression=0, invariant=1).build([*parts, Table(rows)])
    return file.getvalue()


def as_document(path):
    document = read_document(path)
    find_statements(document)
    for sentence in document.sentences():
        assert 0 <= sentence.start <= sentence.end <= len(document.text)
    return document.text


def as_corpus(path):
    return list(read_corpus(path))


def as_parallel(path):
    return list(read_parallel(path, languages=("hu", "en")))


UNIT = '<tuv xml:lang="hu"><seg>ló</seg></tuv><tuv xml:lang="en"><seg>a <b>horse</b></seg></tuv>'
PAGE = "<title>A</title><ns>0</ns><revision><text>''A'' [[b|dam]] {{c}} is old.</text></revision>"
TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{}</body></text></TEI>'
ENTRY = '<form><orth>ló</orth></form><sense><cit type="trans"><quote>horse</quote></cit></sense>'
LEXEME = '<lexical-unit><form lang="hu"><text>ló</text></form></lexical-unit>'
GLOSS = '<sense><gloss lang="en"><text>horse</text></gloss></sense>'
TERMS = '<langSet xml:lang="{}"><tig><term>{}</term></tig></langSet>'
CONCEPT = f"<termEntry>{TERMS.format('hu', 'ló')}{TERMS.format('en', 'horse')}</termEntry>"
KAIKKI = '{"word":"ló","lang_code":"hu","pos":"noun","senses":[{"glosses":["horse"]}]}\n'
TOKEN = "1\tlovak\tló\tNOUN\t_\t_\t0\troot\t_\t_\n"
GRID = '<table><tr><th colspan="2">a</th></tr><tr><td rowspan="2">b</td><td>9</td></tr></table>'
LETTER = (
    "From: Ann <a@x.org>\nSubject: =?utf-8?q?g=C3=A1t?=\nDate: Fri, 3 May 2024 09:15:00 +0200\n"
    "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain; charset=utf-8\n\n"
    "No.\nBob wrote:\n> Yes.\n--b\nContent-Disposition: attachment; filename=a\n\na\n--b--\n"
)
SAMPLES = {
    "a.md": ('# A\n\n- It is "old".[^1] [b](c)\n\n|a|b|\n|-|-|\n|1|2|\n\n```\nx\n```', as_document),
    "a.txt": ("Dams\n~~~~\n\nIt is 12 m. tall (Kis, 2011).\nIt leaks.\n", as_document),
    "a.html": (f"<h1>A</h1><ul><li>It is &amp; old.</li></ul>{GRID}", as_document),
    "a.csv": ('dam,year\n"Wend",1931\nArle,\n', as_document),
    "a.json": ('{"a":[{"b":1.5,"c":null},{"b":"It is old."}],"d":{"e":true}}', as_document),
    "a.docx": (word_file(), as_document),
    "a.pdf": (pdf_file(), as_document),
    "a.eml": (LETTER, as_document),
    "a.vtt": ("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>It is\n- Bob: old.\n", as_document),
    "a.conllu": (f"# text = lovak\n{TOKEN}\n{TOKEN}", as_corpus),
    "a.vert": ('<doc id="1">\n<s>\nlovak\tló\tN\n<g/>\n.\t.\tP\n</s>\n</doc>\n', as_corpus),
    "wiki.xml": (f"<mediawiki><page>{PAGE}</page></mediawiki>", as_corpus),
    "novel.xml": (TEI.format("<p>It is <hi>old</hi>.<note>no</note></p>"), as_corpus),
    "texts.jsonl": ('{"id":1,"text":"It is old."}\n' * 2, as_corpus),
    "a.tmx": (f"<tmx><body><tu>{UNIT}</tu></body></tmx>", as_parallel),
    "a.po": ('msgid ""\nmsgstr "Language: hu\\n"\n\nmsgid "horse"\nmsgstr "ló"\n', as_parallel),
    "a.tei": (TEI.format(f"<entry>{ENTRY}</entry>"), read_pairs),
    "a.lift": (f"<lift><entry>{LEXEME}{GLOSS}</entry></lift>", read_pairs),
    "a.tbx": (f'<martif xml:lang="hu"><text><body>{CONCEPT}</body></text></martif>', read_pairs),
    "kaikki.jsonl": (KAIKKI * 2, read_pairs),
}
PIECES = [b"", b"null", b"[]", b"99999", *(bytes([b]) for b in b'\n\t ,:="*[]{}<>/&|#-.0_\\\0\xff')]
EDITS = st.lists(
    st.tuples(st.integers(0, 99_999), st.integers(0, 12), st.sampled_from(PIECES)), max_size=3
)


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=int(os.environ.get("CROSSGLOSS_FUZZ_EXAMPLES", "60")))
@given(edits=EDITS)
def test_a_damaged_file_is_read_or_gets_a_message(tmp_path_factory, name, edits):
    sample, read = SAMPLES[name]
    data = sample.encode() if isinstance(sample, str) else sample
    for place, removed, piece in edits:
        start = place % (len(data) + 1)
        data = data[:start] + piece + data[start + removed :]
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(data)
    with suppress(*[InputError] * bool(edits)):
        assert read(path) or edits
