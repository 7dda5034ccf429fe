import pytest

from crossgloss import InputError, explain_file
from crossgloss.explainers.batches import read_explanations

ROWS = ["a smiling,b frowning", "c smiling,", "d smiling,e frowning", "f,g", "h,i"]


@pytest.fixture
def pairs(write):
    return write("\n".join(["premise,hypothesis", *ROWS]), "pairs.csv")


@pytest.fixture
def stopped(pairs, moods, tmp_path):
    """The output path of a run that was stopped after three rows, in the middle of a write."""

    def stop(step):
        if step.done == 3:
            raise KeyboardInterrupt

    output = tmp_path / "out.jsonl"
    with pytest.raises(KeyboardInterrupt):
        explain_file(pairs, output, progress=stop, **moods.options())
    with (tmp_path / "out.jsonl.partial").open("a") as journal:
        journal.write('{"id": "4", "lab')
    moods.seen.clear()
    return output


def test_a_bad_row_is_reported_and_the_rest_go_on(pairs, moods, tmp_path, caplog):
    summary = explain_file(pairs, tmp_path / "out.jsonl", **moods.options())
    results = list(read_explanations(tmp_path / "out.jsonl"))
    assert summary.to_dict() == {"rows": 5, "failed": 1, "resumed": 0}
    assert [result.id for result in results] == list("12345")
    assert results[1].error.startswith("line 3: the hypothesis is empty")
    assert "line 3" in caplog.text
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.jsonl", "pairs.csv"]


def test_a_resumed_run_equals_an_unbroken_one(pairs, moods, stopped, tmp_path):
    assert not stopped.exists()
    summary = explain_file(pairs, stopped, resume=True, **moods.options())
    assert summary.to_dict() == {"rows": 5, "failed": 1, "resumed": 3}
    assert not any("smiling" in premise for premise, _ in moods.seen)
    explain_file(pairs, tmp_path / "whole.jsonl", **moods.options())
    assert stopped.read_bytes() == (tmp_path / "whole.jsonl").read_bytes()


def test_resuming_with_other_options_or_input_is_refused(pairs, moods, stopped):
    with pytest.raises(InputError, match="another input, model or options"):
        explain_file(pairs, stopped, resume=True, seed=1, **moods.options())
    pairs.write_text(pairs.read_text().replace("d smiling", "d laughing"))
    with pytest.raises(InputError, match="another input"):
        explain_file(pairs, stopped, resume=True, **moods.options())


def test_resuming_a_finished_output_adds_only_new_rows(pairs, moods, tmp_path):
    explain_file(pairs, tmp_path / "out.jsonl", **moods.options())
    pairs.write_text(pairs.read_text() + "\nj,k")
    summary = explain_file(pairs, tmp_path / "out.jsonl", resume=True, **moods.options())
    assert (summary.rows, summary.resumed) == (6, 5)


def test_an_input_is_never_overwritten_and_an_empty_one_is_refused(pairs, moods, write, tmp_path):
    with pytest.raises(InputError, match="would replace an input"):
        explain_file(pairs, pairs, **moods.options())
    with pytest.raises(InputError, match="written as JSON Lines"):
        explain_file(pairs, tmp_path / "out.csv", **moods.options())
    with pytest.raises(InputError, match="no rows"):
        explain_file(write("premise,hypothesis\n"), tmp_path / "out.jsonl", **moods.options())


@pytest.mark.parametrize(
    ("rows", "change", "message"),
    [
        (ROWS, {"model": lambda p, _: [[0.3, 0.3, 0.4]] * len(p)}, "jsonl, line 1: .* model"),
        (ROWS, {"max_calls": 3}, "jsonl, line 1: .* options"),
        ([*ROWS[:4], "h,j"], {}, "jsonl, line 5: .* input"),
        (ROWS[:2], {}, "jsonl: this has more rows"),
    ],
)
def test_a_finished_output_of_another_run_stays_as_it_is(pairs, moods, rows, change, message):
    output = pairs.with_name("out.jsonl")
    explain_file(pairs, output, **moods.options())
    before = output.read_bytes()
    pairs.write_text("\n".join(["premise,hypothesis", *rows]))
    with pytest.raises(InputError, match=message):
        explain_file(pairs, output, resume=True, **moods.options() | change)
    assert (output.read_bytes(), list(pairs.parent.glob("*.partial"))) == (before, [])


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("premise,hypothesis\na,\n", None, "no row could be used"),
        ('{"text": "a", "hypothesis": "b"}', None, "no field premise"),
        ('[{"premise": "a", "hypothesis": "b", "id": 7}]', {"id": "key"}, "no field key"),
    ],
)
def test_the_wrong_file_replaces_no_result(moods, write, tmp_path, text, columns, message):
    output = write("earlier", "out.jsonl")
    with pytest.raises(InputError, match=message):
        explain_file(write(text), output, columns=columns, **moods.options())
    assert (output.read_text(), list(tmp_path.glob("*.partial"))) == ("earlier", [])


@pytest.mark.parametrize(
    ("second", "message"),
    [("Hypothesis", "2 columns are named hypothesis"), ("sentence2", "hypothesis and sentence2")],
)
def test_two_hypotheses_in_a_row_are_refused(moods, write, tmp_path, second, message):
    with pytest.raises(InputError, match=message):
        explain_file(
            write(f"premise,hypothesis,{second}\na,b,c"), tmp_path / "o", **moods.options()
        )
