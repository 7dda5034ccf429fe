"""An unknown format, and a file that is past a limit, get a message that names the cause."""

import gzip
import zipfile
import zlib

import openpyxl
import pytest

from crossgloss import InputError, read_document
from crossgloss.readers.documents import opener
from crossgloss.readers.documents.reading import parse_document


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tex", rb"\section{Dams} It is old.", r"\.tex is no format"),
        ("a.ics", b"BEGIN:VCALENDAR", r"\.ics is no format"),
        ("a.txt", rb"{\rtf1 It is old.}", "RTF"),
        ("a", b'<?xml version="1.0"?><a>It is old.</a>', "XML"),
        ("a.msg", b"\xd0\xcf\x11\xe0", "Outlook"),
        ("a.srt", b"It is old.", "no timed cues"),
        ("a.eml", b"It is old.", "no e-mail"),
        ("a.docx", b"It is old.", "damaged"),
        ("a.html", b"<div>" * 100_000, "too many tags"),
        ("a.html", b"".join(b"<p><font size=%d>a" % at for at in range(9000)), "too many tags"),
        ("a.html", b"<table><tr>" + b"<td colspan=999 rowspan=0>a" * 9 + b"<tr>" * 999, "cells"),
        ("a.json", b"[" * 300 + b"]" * 300, "nested"),
        (
            "a.eml",
            b"".join(
                b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (at, at)
                for at in range(2000)
            ),
            "nested",
        ),
        (
            "a.pdf",
            b"%PDF-1.4 1 0 obj <</Filter/FlateDecode>>stream\n"
            + zlib.compress(b" " * (17 << 20))
            + b"endstream",
            "unpacks",
        ),
    ],
)
def test_a_file_is_refused_by_name(name, content, message):
    with pytest.raises(InputError, match=message) as refusal:
        parse_document(content, name)
    assert refusal.value.path == name


@pytest.mark.parametrize("name", ["README", "run.log", "notes.2024", "Vol. 2", "notes.txt.gz"])
def test_a_name_that_tells_no_format_is_text(wordings, write, name):
    data = gzip.compress(b"It is old.") if name.endswith(".gz") else b"It is old."
    assert wordings(write(data, name)) == ["It is old."]


@pytest.mark.parametrize("member", ["word/document.xml", "ppt/presentation.xml", "content.xml"])
def test_an_archive_is_refused_before_it_is_unpacked(tmp_path, monkeypatch, member):
    monkeypatch.setattr(opener, "MAX_UNPACKED_BYTES", 1 << 20)
    with zipfile.ZipFile(path := tmp_path / "a", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(member, " " * (2 << 20))
    with pytest.raises(InputError, match="unpacks to over 1 MB"):
        read_document(path)


def test_an_archive_of_too_many_tags_is_refused_before_it_is_parsed(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("word/document.xml", "<" * (opener.MAX_TAGS + 1))
    with pytest.raises(InputError, match="tags"):
        read_document(path)


def test_a_merge_or_a_stray_cell_at_the_end_of_a_sheet_costs_nothing(tmp_path, cells):
    book = openpyxl.Workbook()
    for row in (["dam", "height"], ["Wend", 40], ["Signed"]):
        book.active.append(row)
    book.active["XFD70000"] = "End"
    book.active.merged_cells.add("A3:XFC1048576")
    book.save(tmp_path / "a.xlsx")
    assert cells(tmp_path / "a.xlsx")[0] == [("dam", "Wend"), ("height", "40")]
