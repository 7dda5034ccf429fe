"""What a release left behind in mid-run is taken up by every later one."""

import math
import shutil
from pathlib import Path

import pytest

from crossgloss import (
    InputError,
    check_file,
    explain_file,
    run_study,
    train_classifier,
)
from crossgloss.explainers.batches import read_explanations

RELEASED = Path(__file__).parent / "released"


@pytest.fixture(autouse=True)
def released(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED / "stopped-runs-1", tmp_path / "runs"))


@pytest.mark.parametrize(
    ("run", "pairs", "tagger"),
    [
        ("stopped-runs-1", "pairs.csv", False),
        ("stopped-tagger-1", "pairs.jsonl", True),
        ("stopped-training-2", "pairs.jsonl", True),
    ],
)
def test_an_unfinished_model_goes_on_from_its_second_epoch(monkeypatch, run, pairs, tagger):
    monkeypatch.chdir(shutil.copytree(RELEASED / run, Path(run)))
    steps = []
    options = {"architecture": "lstm", "hidden": 2, "epochs": 2, "vectors": "vectors.txt"}
    report = train_classifier(
        pairs, "model", dev=pairs, tagger=tagger, resume=True, progress=steps.append, **options
    )
    assert len(report.epochs) == 2
    assert {step.task for step in steps if "Epoch" in step.task} == {"Epoch 2 of 2"}


def test_unfinished_explanations_keep_their_rows():
    def even(premises, hypotheses):
        return [[0.25, 0.75]] * len(premises)

    summary = explain_file("pairs.csv", "out.jsonl", resume=True, model=even, labels=["yes", "no"])
    assert (summary.rows, summary.resumed) == (3, 2)


def test_their_falls_of_probability_become_log_odds_once():
    def even(premises, hypotheses):
        return [[0.25, 0.75] if premise else [0.5, 0.5] for premise in premises]

    path = Path("out.jsonl.partial")
    old, new = '"start": 0, "end": 1, "score": 0.0', '"start": 0, "end": 1, "score": 0.25'
    path.write_text("".join(line.replace(old, new, 1) for line in path.open()))
    options = {"model": even, "labels": ["yes", "no"]}
    with pytest.raises(InputError, match="`target` None"):
        explain_file("pairs.csv", "out.jsonl", target="yes", **options)
    assert explain_file("pairs.csv", "out.jsonl", **options).resumed == 2
    scores = [each.premise.tokens[0].score for each in read_explanations("out.jsonl")]
    assert scores == pytest.approx([math.log(3)] * 3)


def test_unfinished_checks_keep_their_rows():
    def sure(premises, hypotheses):
        return [[1, 0]] * len(premises)

    folder = shutil.copytree(RELEASED / "stopped-check-1", Path("check"))
    options = {"model": sure, "labels": ["entailment", "contradiction"], "resume": True}
    summary = check_file(folder / "rows.csv", folder / "out.jsonl", **options)
    assert (summary.resumed, summary.counts["supported"]) == (1, 2)


def test_a_studys_folder_takes_another_run():
    stored = list(Path("study", "steps").iterdir())
    assert run_study("study.toml", "study").failed == 0
    assert stored
    assert all(step.exists() for step in stored)
