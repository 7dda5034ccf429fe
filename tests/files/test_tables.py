import csv
import io
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossgloss import InputError
from crossgloss.files.records import read_records
from crossgloss.files.tables import read_table, write_table

REQUIRED = [("premise", "sentence1"), ("hypothesis",)]


def fields(path):
    return [dict(record.fields) for record in read_records(path, REQUIRED)]


@pytest.mark.parametrize(
    "text",
    [
        "null\tNA\n\nház\t=x\n",
        "null, NA\n,\nház,=x\n",
        "```csv\nnull,NA\nház,=x\n```\n",
        "sep=;\nnull;NA\nház;=x",
        '"null"\t"NA"\n"ház"\t"=x"\n',
        "null  NA \n ház =x\n",
    ],
)
def test_separators_are_found(write, text):
    assert [row.cells for row in read_table(write(text)).rows] == [("null", "NA"), ("ház", "=x")]


def test_between_tabs_a_quoted_cell_may_hold_lines_and_a_bare_quote_holds_none(write):
    text = 'a\tb\n"c\nd"\te\nf\t"g\n\nh"\ni\t"j\nk"\tl\nm\t"n\no\tp"\n'
    assert [(row.line, *row.cells) for row in read_table(write(text)).rows] == [
        *[(1, "a", "b"), (2, "c\nd", "e"), (4, "f", "g\n\nh")],
        *[(7, "i", '"j'), (8, 'k"', "l"), (9, "m", '"n'), (10, "o", 'p"')],
    ]


def test_decimal_commas_do_not_hide_the_separator(write):
    assert read_table(write("a;b;0,5\nc;d;1,5\n")).separator == ";"


@pytest.mark.parametrize(
    "text",
    [
        'Sentence 1\tHYPOTHESIS\nsaid, "no\tn/a\n',
        'My pairs, 2024\n\nsentence_1,hypothesis\n"said, ""no",n/a\n',
        'sentence1;hypothesis\n"said, ""no";n/a\n',
        'sentence1\thypothesis\n"said, ""no"\tn/a\n',
        '\n{"Sentence1": "said, \\"no", "hypothesis": "n/a"}\n',
        '[\n {\n  "Sentence1": "said, \\"no",\n  "hypothesis": "n/a"\n }\n]\n',
    ],
)
def test_records_are_read_by_name(write, text):
    assert fields(write(text)) == [{"sentence1": 'said, "no', "hypothesis": "n/a"}]


def test_a_workbook_is_told_by_its_content(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Title"], [], ["premise", "hypothesis"], ["ház", 1984]):
        book.active.append(row)
    book.save(tmp_path / "pairs.dat")
    assert fields(tmp_path / "pairs.dat") == [{"premise": "ház", "hypothesis": "1984"}]


def test_a_bad_row_carries_its_line_and_the_rest_go_on(write):
    table = write('premise,hypothesis\n"two\nlines",b\na,b,c\nd,e\n')
    found = [(record.line, bool(record.problem)) for record in read_records(table, REQUIRED)]
    assert found == [(2, False), (4, True), (5, False)]
    lines = write('{"a": 1}\n{"a": \n[1]\n{}\n')
    problems = [bool(record.problem) for record in read_records(lines, [["a"]])]
    assert problems == [False, True, True, False]


def test_the_items_of_a_json_array_know_their_lines(write):
    records = read_records(write('[{"a": 1},\n\n2, {"a":\n3}]'), [["a"]])
    assert [(r.line, r.fields) for r in records] == [(1, {"a": 1}), (3, {}), (3, {"a": 3})]
    for cut_short in ('[{"a": 1},\n{"a": 2}', '[{"a": 1}\n,{"a": 2},', '[{"a": 1},\n{"a" 2}]'):
        with pytest.raises(InputError, match="line 2: not JSON"):
            fields(write(cut_short))


def test_an_open_quote_does_not_swallow_rows_in_silence(write):
    with pytest.raises(InputError, match="line 2: broken quoting"):
        fields(write('premise,hypothesis\n"a,b\nc,d\n'))


def test_a_missing_header_names_the_columns(write):
    with pytest.raises(InputError, match="premise/sentence1 and hypothesis"):
        fields(write("a\tb\n"))


CELLS = st.text('ab ,;"\n\t|é', max_size=6).map("x{}".format)


@given(rows=st.lists(st.tuples(CELLS, CELLS), max_size=5), separator=st.sampled_from(",;"))
def test_what_the_csv_module_writes_reads_back(tmp_path_factory, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("premise", "hypothesis"), *rows])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(text.getvalue().encode())
    assert [(row["premise"], row["hypothesis"]) for row in fields(path)] == rows


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('ház\t"house, home"\nkutya\tdog\n', [("ház", "house, home"), ("kutya", "dog")]),
        ('a\tb\nc\t"d\te"\n', [("a", "b"), ("c", "d\te")]),
        ('a\tb\nc\t"' + "d\n" * 120 + 'e"\n', [("a", "b"), ("c", "d\n" * 120 + "e")]),
        ("from,to\nház,house;home\n", [("from", "to"), ("ház", "house;home")]),
        ("Words, 2024\na;b, c\nd;e, f\n", [("Words, 2024",), ("a", "b, c"), ("d", "e, f")]),
        ("a\tb\rc\td\ne\tf\r\n", [("a", "b"), ("c", "d"), ("e", "f")]),
    ],
)
def test_cells_are_as_their_writer_meant(write, text, rows):
    assert [row.cells for row in read_table(write(text)).rows] == rows


def test_two_separators_that_fit_alike_get_a_warning(write, caplog):
    read_table(write("a,b;c\nd,e;f\n"))
    assert "sep=," in caplog.text


@pytest.mark.parametrize("name", ["words.tsv", "words.csv"])
def test_a_word_is_no_formula_in_a_spreadsheet_and_reads_back(tmp_path, name):
    words = ["=1+1", "+36", "-ban", "@SUM(A1)", "'=x", "'tis"]
    write_table(tmp_path / name, ["word", "score"], [[word, -0.5] for word in words])
    lines = (tmp_path / name).read_text("utf-8-sig").splitlines()[1:]
    assert all(line.startswith("'") for line in lines)
    assert [row.cells for row in read_table(tmp_path / name).rows][1:] == [
        (w, "-0.5000") for w in words
    ]


@pytest.mark.parametrize("stated", ["A1:B2", "A1:XFD1048576"])
def test_the_size_that_a_sheet_states_is_not_believed(tmp_path, stated):
    book = openpyxl.Workbook()
    for number in range(4):
        book.active.append(["word", number])
    book.save(tmp_path / "true.xlsx")
    with ZipFile(tmp_path / "true.xlsx") as true, ZipFile(tmp_path / "stale.xlsx", "w") as stale:
        for name in true.namelist():
            stale.writestr(name, true.read(name).replace(b"A1:B4", stated.encode()))
    assert [row.cells for row in read_table(tmp_path / "stale.xlsx").rows] == [
        ("word", str(n)) for n in range(4)
    ]
