import pytest

from crossgloss import InputError
from crossgloss.nli.data.sentence_pairs import read_pair_rows
from crossgloss.nli.highlights.explanation import FailedRow


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "rows", "first_id", "start"),
    [
        ("snli_1.0_dev.head.jsonl", 200, "4705552913.jpg#2r1n", "Two women are"),
        ("snli_1.0_dev.head.txt", 14, "4705552913.jpg#2r1n", "Two women are"),
        ("multinli_1.0_dev_matched.head.jsonl", 5, "63735n", "The new rights"),
        ("xnli.dev.head.tsv", 49, "1", "وقال"),
        ("SICK_trial.head.txt", 100, "4", "The young boys"),
        ("esnli_test.rebuilt.csv", 100, "2677109430.jpg#1r1n", "This church choir"),
    ],
)
def test_public_layouts_read_as_they_are(shared_data, name, rows, first_id, start):
    found = list(read_pair_rows(shared_data / "nli" / "samples" / name))
    assert (len(found), found[0].id) == (rows, first_id)
    assert found[0].pair.premise.startswith(start)
    assert all(row.label for row in found)


def test_each_bad_row_is_named_and_the_rest_are_read(write):
    lines = [
        '{"premise": ["A", "dog."], "hypothesis": "n/a", "id": 0}',
        '{"premise": "A dog.", "hypothesis": " "}',
        '{"premise": "A dog."',
        '{"premise": 5, "hypothesis": "x"}',
        '{"premise": "\\ud800", "hypothesis": "x"}',
        '{"premise": "x"}',
        '{"premise": "null", "hypothesis": "NA"}',
    ]
    first, *bad, last = read_pair_rows(write("\n".join(lines)))
    assert (first.id, first.pair.texts) == ("0", ("A dog.", "n/a"))
    assert (last.id, last.pair.texts) == ("7", ("null", "NA"))
    reasons = ["is empty", "not JSON", "not text", "not valid Unicode", "no hypothesis"]
    for line, (row, reason) in enumerate(zip(bad, reasons, strict=True), 2):
        assert isinstance(row, FailedRow)
        assert row.error.startswith(f"line {line}: ")
        assert reason in row.error


def test_other_headings_can_be_named(write):
    path = write("Evidence;Claim\nIt rains.;It is wet.\n")
    with pytest.raises(InputError, match=r"`columns=.'premise': 'NAME'"):
        read_pair_rows(path)
    (row,) = read_pair_rows(path, columns={"premise": "evidence", "hypothesis": "claim"})
    assert row.pair.texts == ("It rains.", "It is wet.")
