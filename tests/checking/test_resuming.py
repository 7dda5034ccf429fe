import json
from contextlib import suppress

import pytest

from crossgloss import InputError, check_file

LABELS = ["entailment", "neutral", "contradiction"]
ROWS = [
    {"text": "The ferry is red.", "evidence": "The ferry is red."},
    {"text": "The ferry is red."},
    {"text": "The bus is blue.", "evidence": "The bus is green."},
    {"text": "The tram is old.", "evidence": "The tram is old."},
]


def as_lines(rows):
    return "\n".join(map(json.dumps, rows))


@pytest.fixture
def run(write, model, tmp_path):
    def check_rows(rows=ROWS, **options):
        path = write(as_lines(rows), "rows.jsonl")
        return check_file(path, tmp_path / "out.jsonl", model=model, labels=LABELS, **options)

    return check_rows


@pytest.fixture
def journal(run, tmp_path):
    """What a run leaves when it is stopped before its last row."""

    def stop(step):
        if step.done == 3:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        run(progress=stop)
    assert not (tmp_path / "out.jsonl").exists()
    return tmp_path / "out.jsonl.partial"


@pytest.mark.parametrize(("torn_bytes", "kept"), [(0, 3), (1, 2), (40, 2)])
def test_a_resumed_run_equals_an_unbroken_one(run, journal, model, tmp_path, torn_bytes, kept):
    journal.write_bytes(journal.read_bytes()[: -torn_bytes or None])
    model.premises.clear()
    summary = run(resume=True)
    assert summary.resumed == kept
    assert not any("ferry" in premise for premise in model.premises)
    assert not journal.exists()
    resumed = (tmp_path / "out.jsonl").read_bytes()
    unbroken = run()
    assert (summary.failed, summary.counts) == (unbroken.failed, unbroken.counts)
    assert resumed == (tmp_path / "out.jsonl").read_bytes()


@pytest.mark.parametrize(
    "change",
    [
        {"rows": [ROWS[0] | {"evidence": "The ferry is blue."}, *ROWS[1:]]},
        {"language": "de"},
        {"method": "lime"},
        {"columns": {"id": "text"}},
    ],
)
@pytest.mark.parametrize("resume", [False, True])
def test_another_run_is_refused_and_its_rows_stay(run, journal, change, resume):
    before = journal.read_bytes()
    with pytest.raises(
        InputError, match=r"another input, model or options.*delete out\.jsonl\.partial"
    ):
        run(resume=resume, **change)
    assert journal.read_bytes() == before


def test_the_same_run_goes_on_unasked_unless_its_function_has_changed(run, journal, model):
    model.judge = lambda *pair: [0.02, 0.96, 0.02]
    with pytest.raises(InputError, match="line 2: this result is of another model"):
        run()
    del model.judge
    assert run().resumed == 3


@pytest.mark.parametrize("line", [b"\xff", b"[]", b'{"counts": 3}'])
def test_a_damaged_line_is_named(run, journal, line):
    journal.write_bytes(journal.read_bytes() + line + b"\n")
    with pytest.raises(InputError, match=r"line 5: this is not a line that .* wrote"):
        run(resume=True)


def test_the_command_says_how_many_rows_it_kept(check_command, journal, tmp_path):
    outcome = check_command(
        "--input", tmp_path / "rows.jsonl", "-o", tmp_path / "out.jsonl", "--resume"
    )
    assert "3 of 4 rows checked, 3 rows kept from an earlier run" in outcome.stdout
