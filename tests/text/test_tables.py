import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossgloss import InputError
from crossgloss.text.records import read_records
from crossgloss.text.tables import read_table

REQUIRED = [("premise", "sentence1"), ("hypothesis",)]


def fields(path):
    return [dict(record.fields) for record in read_records(path, REQUIRED)]


@pytest.mark.parametrize(
    "text",
    [
        "null\tNA\n\nház\t=x\n",
        "null, NA\n,\nház,=x\n",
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
