"""The layout of PDFs that others made, against what a person sees on their pages."""

import json
import unicodedata

import pytest

from crossgloss import read_document

pytestmark = pytest.mark.shared

# Each file, with the numbers of the expectations that the reader does not meet.
UNMET = {
    "2023-06-20-PV.pdf": [],
    "2305.03393v1-pg9.pdf": [2, 3, 4],
    "SPARSE-2024-INV-1234_borderless_table.pdf": [],
    "ag-energy-round-up-2017-02-24.pdf": [1, 3],
    "crazyones-pdfa.pdf": [],
    "federal-register-2020-17221.pdf": [2],
    "google-doc-document.pdf": [3],
    "issue-71-duplicate-chars.pdf": [1],
    "layout-parser-paper-fast.pdf": [0],
    "multi_page.pdf": [],
    "multicolumn.pdf": [],
    "nics-background-checks-2015-11.pdf": [3],
    "scotus-transcript-p1.pdf": [],
}


def plain(text):
    return " ".join(unicodedata.normalize("NFC", text).split())


def is_met(expected, sentences):
    if "absent" in expected:
        return not any(plain(part) in text for part in expected["absent"] for text, _ in sentences)
    return any(
        all(plain(part) in text for part in expected["together"])
        and expected.get("page", page) == page
        for text, page in sentences
    )


@pytest.mark.parametrize("name", UNMET)
def test_sentences_and_rows_hold_together_on_their_pages(shared_data, name):
    folder = shared_data / "documents"
    read = read_document(folder / name).sentences()
    sentences = [(plain(" ".join([*each.headings, each.wording])), each.page) for each in read]
    expectations = json.loads((folder / "expected.json").read_text("utf-8"))[name]
    missed = [at for at, expected in enumerate(expectations) if not is_met(expected, sentences)]
    assert missed == UNMET[name]
