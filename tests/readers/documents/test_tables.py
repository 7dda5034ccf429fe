"""Every value stands under all its headers, in every format."""

import docx
import openpyxl
import pptx
import pytest

from crossgloss import Document, read_document
from crossgloss.checking.claims import find_statements

VISITS = [
    ["Site", "2023", "", "2024", ""],
    ["", "Visitors", "Staff", "Visitors", "Staff"],
    ["Mill", "6100", "14", "7200", "16"],
    ["Dam", "900", "3", "1100", "4"],
]
MERGES = [(0, 0, 1, 0), (0, 1, 0, 2), (0, 3, 0, 4)]
NAMES = ["Site", "2023 Visitors", "2023 Staff", "2024 Visitors", "2024 Staff"]


def write_office_table(table):
    for top, left, bottom, right in MERGES:
        table.cell(top, left).merge(table.cell(bottom, right))
    for at, row in enumerate(VISITS):
        for column, text in enumerate(row):
            if text:
                table.cell(at, column).text = text


def write_visits(path):
    if path.suffix == ".docx":
        write_office_table((file := docx.Document()).add_table(4, 5))
    elif path.suffix == ".pptx":
        slide = (file := pptx.Presentation()).slides.add_slide(file.slide_layouts[6])
        write_office_table(slide.shapes.add_table(4, 5, 0, 0, 9000, 9000).table)
    else:
        sheet = (file := openpyxl.Workbook()).active
        for row in VISITS:
            sheet.append([int(text) if text.isdecimal() else text or None for text in row])
        for cells in ("A1:A2", "B1:C1", "D1:E1"):
            sheet.merge_cells(cells)
    file.save(path)


@pytest.mark.parametrize("suffix", [".docx", ".pptx", ".xlsx", ".html", ".csv", ".txt", ".md"])
def test_a_header_of_two_rows(cells, tmp_path, suffix):
    path = tmp_path / f"visits{suffix}"
    piped = ["|" + "|".join(row) + "|" for row in VISITS]
    texts = {
        ".html": "<table><tr><td rowspan=2>Site<td colspan=2>2023<td colspan=2>2024"
        + "".join("<tr><td>" + "<td>".join(filter(None, row)) for row in VISITS[1:]),
        ".csv": "\n".join(map(";".join, VISITS)),
        ".txt": "These came.\n" + "\n".join(map("\t".join, VISITS)) + "\nThat is all.",
        ".md": "\n".join([piped[0], "|-" * 5 + "|", *piped[1:]]),
    }
    path.write_text(texts[suffix]) if suffix in texts else write_visits(path)
    assert cells(path) == [list(zip(NAMES, row, strict=True)) for row in VISITS[2:]]


@pytest.mark.parametrize(
    "above",
    ["", "Exported,2024-06-03\n", "Dams of the county\n\n", "Dams,,\nExported,3 June 2024,\n,,\n"],
)
@pytest.mark.parametrize("width", [2, 3])
def test_the_header_is_found_below_titles_and_dates(cells, write, above, width):
    rows = [["dam", "height", "river"], ["Wend", "40", "Arle"], [], ["Brock", "25", "Lune"]]
    body = "\n".join(",".join(row[:width]) for row in rows)
    expected = [list(zip(rows[0], row[:width], strict=False)) for row in rows[1::2]]
    assert cells(write(above + body, "dams.csv"))[-2:] == expected


@pytest.mark.parametrize("units", [",m", "-,m"])
def test_a_row_of_units_is_a_part_of_the_header(cells, write, units):
    path = write(f"dam,height\n{units}\nWend,40\n", "dams.csv")
    assert cells(path) == [[("dam", "Wend"), ("height m", "40")]]


def test_a_table_of_tabs_may_open_with_an_empty_cell(cells, write):
    path = write("It is so.\n\n\theight\tgates\nWend\t40\t9\n\t\t\nBrock\t25\t7\n")
    assert cells(path)[0] == [("", "Wend"), ("height", "40"), ("gates", "9")]
    assert cells(path)[1][1] == ("height", "25")


def test_a_bold_row_of_a_checked_text_is_still_a_claim():
    text = "| dam | height |\n|-|-|\n| **All leak** | |\n| Wend | 40 |"
    statements, _ = find_statements(Document("a", text))
    assert [each.normalised for each in statements] == ["dam: All leak.", "dam: Wend; height: 40."]


def test_a_csv_file_of_one_column_is_prose(wordings, write):
    path = write('remark\nThe dam is old.\n"It leaks, and badly."\n', "remarks.csv")
    assert wordings(path) == ["remark", "The dam is old.", "It leaks, and badly."]


def test_tables_below_and_beside_each_other_keep_their_own_headers(cells, write):
    text = (
        "dam,height,,lake,depth\nWend,40,,Arle,9\nBrock,25,,Lune,7\n\nmill,wheels\nTop,2\nLow,1\n"
    )
    assert [row[1] for row in cells(write(text, "all.csv"))] == [
        *[("height", "40"), ("height", "25"), ("depth", "9"), ("depth", "7")],
        *[("wheels", "2"), ("wheels", "1")],
    ]


def test_pairs_of_names_and_values_have_no_header(wordings, write):
    page = "<table><tr><td>Owner<td>The county<tr><td>River<td>Arle<tr><td>Height<td>40 m</table>"
    assert wordings(write(page, "a.html")) == [
        "Owner: The county.",
        "River: Arle.",
        "Height: 40 m.",
    ]


def test_a_row_across_the_table_heads_the_rows_below_it(write):
    page = (
        "<table><tr><th>Item<th colspan=2>2024<tr><td colspan=3>Assets<tr><td>Loans<td>$<td>5"
        "<tr><td colspan=3>Debts<tr><td>Loans<td>$<td>9</table><p>Signed."
    )
    read = read_document(write(page, "a.html")).sentences()
    assert [(each.headings, each.wording) for each in read if each.kind != "heading"] == [
        (("Assets",), "Item: Loans; 2024: $5."),
        (("Debts",), "Item: Loans; 2024: $9."),
        ((), "Signed."),
    ]


@pytest.mark.parametrize("text", ["1.\tOpen the gate.\n2.\tShut it.", "\tIt is old.\n\tIt leaks."])
def test_tabs_that_only_indent_make_no_table(cells, write, text):
    assert cells(write(text)) == []
