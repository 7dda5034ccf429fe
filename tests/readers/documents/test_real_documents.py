"""Files that others made, against what a person sees in them."""

import json
import runpy
from pathlib import Path

import pytest

pytestmark = pytest.mark.shared

BENCHMARK = Path(__file__).parents[3] / "benchmarks" / "documents.py"


def test_sentences_and_rows_hold_together_on_their_pages(shared_data):
    misses, folder = runpy.run_path(str(BENCHMARK))["misses"], shared_data / "documents"
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    assert [
        (name, miss) for name in expected for miss in misses(folder / name, expected[name])
    ] == []
    assert list(misses(folder / "test.epub", [{"absent": ["Chapter"]}, {"together": ["dam"]}]))[1]


def test_a_header_that_spans_columns_is_above_each_of_their_values(shared_data, cells):
    paper, returns = (
        cells(shared_data / "documents" / name)
        for name in ("2305.03393v1-pg9.pdf", "nics-background-checks-2015-11-rotated.pdf")
    )
    assert paper[1] == [
        *[("# enc-layers", "6"), ("# dec-layers", "6"), ("Language", "HTML")],
        *[("TEDs simple", "0.969"), ("TEDs complex", "0.927"), ("TEDs all", "0.955")],
        *[("mAP (0.75)", "0.857"), ("Inference time (secs)", "5.39")],
    ]
    assert returns[2][10:12] == [("Redemption Handgun", "1,273"), ("Redemption Long Gun", "648")]


def test_the_plots_beside_a_table_are_no_columns_of_it(shared_data, cells):
    first = cells(shared_data / "documents" / "ag-energy-round-up-2017-02-24.pdf")[0]
    prices = ["1.35 - 1.42", "1.38 - 1.43", "1.27 - 1.35"]
    assert [value for _, value in first] == ["Iowa", *prices, "Iowa Ethanol"]


def test_a_text_box_on_a_sheet_is_read(shared_data, wordings):
    read = wordings(shared_data / "documents" / "vodafone.xlsx")
    assert any("contains unaudited information" in sentence for sentence in read)


def test_arabic_ligatures_and_vowel_marks_keep_their_order(shared_data, wordings):
    text = " ".join(wordings(shared_data / "documents" / "right_to_left_01.pdf"))
    assert all(word in text for word in ("الأدوات", "للمشكلات", "أيضًا"))
