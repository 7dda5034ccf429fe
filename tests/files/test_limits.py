"""One vast part of a file is refused before it is held, and any number of small ones is read."""

import io
import zipfile

import openpyxl
import pytest

from crossgloss import InputError, read_corpus, read_pairs
from crossgloss.files import opening, workbooks, xml

LIMIT = 20_000
FORM = '<form lang="hu"><text>ló</text></form>'
SENSE = '<sense><gloss lang="en"><text>horse</text></gloss></sense>'
ENTRY = f"<entry><lexical-unit>{FORM}</lexical-unit>{SENSE}</entry>"
VAST = "a" * 3 * LIMIT


@pytest.fixture(autouse=True)
def _small_limit(monkeypatch):
    for module in (opening, workbooks):
        monkeypatch.setattr(module, "MAX_CHARACTERS", LIMIT)
    for module in (xml, workbooks):
        monkeypatch.setattr(module, "BLOCK_BYTES", 1000)


def corpus(path):
    return list(read_corpus(path))


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "read"),
    [
        (f"<lift><entry>{SENSE * 1000}</entry></lift>", read_pairs),
        (f'<lift><entry id="{VAST}"/></lift>', read_pairs),
        (f"<tmx><body><!--{VAST}--></body></tmx>", corpus),
        (f"<TEI><text><p>{'<hi>a</hi>' * LIMIT}</p></text></TEI>", corpus),
        (workbook([["ló", VAST]]), read_pairs),
    ],
    ids=["entry", "attribute", "comment", "paragraph", "cell"],
)
def test_a_vast_part_is_refused(write, content, read):
    with pytest.raises(InputError, match=r"(element|row) passes 20,000 characters"):
        read(write(content, "vast"))


@pytest.mark.parametrize(
    ("content", "read", "count"),
    [
        (f"<lift>{ENTRY * 1000}</lift>", read_pairs, 1),
        (f"<TEI><text>{'<p>It is old.</p>' * 5000}</text></TEI>", corpus, 5000),
        (workbook([f"ló{n}", f"horse{n}x"] for n in range(1000)), read_pairs, 1000),
    ],
    ids=["entries", "paragraphs", "rows"],
)
def test_many_small_parts_are_read(write, content, read, count):
    assert len(read(write(content, "long"))) == count


def test_a_row_past_the_end_of_a_sheet_is_damage(write):
    source = zipfile.ZipFile(io.BytesIO(workbook([["ló", "horse"]])))
    with zipfile.ZipFile(path := write(b"", "far.xlsx"), "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b'<row r="1"', b'<row r="2000000000"'))
    with pytest.raises(InputError, match="past the last"):
        read_pairs(path)
