import gzip
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import crossgloss
from crossgloss import Step, Vectors
from crossgloss.cli import console

COMMAND = [sys.executable, "-m", "crossgloss"]


def test_help_loads_nothing_heavy():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numba", "numpy", "torch", "transformers"}


@pytest.mark.parametrize("name", crossgloss.__all__)
def test_every_public_name_is_there_and_documented(name):
    assert getattr(crossgloss, name).__doc__


def test_bad_input_is_one_message_and_status_2(cli, tmp_path):
    outcome = cli("vectors", "info", tmp_path / "missing")
    assert (outcome.status, outcome.stdout) == (2, "")
    assert outcome.stderr == f"error: {tmp_path / 'missing'}: no such file; check the path.\n"


def test_text_goes_from_standard_input_to_neighbours(cli, tmp_path):
    text = gzip.compress(b"Red, green, blue.\nOne, two, three.\n" * 500)
    train = ["vectors", "train", "-", "-o", tmp_path / "v", "--dim", "9", "--subsample", "0"]
    assert subprocess.run([*COMMAND, *train], input=text, stdout=subprocess.PIPE).stdout == b""
    assert cli("vectors", "convert", tmp_path / "v", tmp_path / "v.vec").status == 0
    summary = cli("vectors", "info", tmp_path / "v.vec", "--json").json
    assert (summary["words"], summary["dim"]) == (6, 9)
    assert "3,000 occurrences" in cli("vectors", "info", tmp_path / "v").stdout
    found = cli("vectors", "nearest", tmp_path / "v.vec", "Red", "?", "--top", "2", "--json").json
    assert {each["word"] for each in found["Red"]} == {"green", "blue"}


def test_words_are_neither_markup_nor_escape_codes(cli, tmp_path):
    Vectors(["[bold]a", "\x1b[2J:smile:"], [[1, 0], [1, 1]]).save(tmp_path / "v")
    shown = cli("vectors", "nearest", tmp_path / "v", "[bold]a").stdout
    assert "[bold]a" in shown
    assert "\\x1b[2J:smile:" in shown


def test_a_terminal_without_unicode_gets_escapes(tmp_path):
    Vectors(["tűz"], [[1]]).save(tmp_path / "v")
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    shown = subprocess.check_output([*COMMAND, "vectors", "info", tmp_path / "v"], env=environment)
    assert b"t\\u0171z" in shown


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_ends_quietly(tmp_path, flags):
    Vectors(list(map(str, range(4000))), np.ones((4000, 2))).save(tmp_path / "v")
    command = [*COMMAND, "vectors", "nearest", tmp_path / "v", "1", "2", "--top", "4000", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_full_device_gets_one_message(tmp_path):
    Vectors(["a"], [[1]]).save(tmp_path / "v")
    with Path("/dev/full").open("wb") as full:
        command = [*COMMAND, "vectors", "info", tmp_path / "v", "--json"]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.returncode
    assert run.stderr.startswith("error: No space left on device; make room")


def test_slow_progress_is_given_by_the_hour(capsys, monkeypatch):
    now = 0
    monkeypatch.setattr(console.time, "monotonic", lambda: now)
    with console.progress_display() as show:
        for now in (0, 120):
            show(Step("Running", now // 120, 4, "steps"))
    assert capsys.readouterr().err == "Running: 25%, 30.0 steps/h, 0:06:00 left\n"


def test_progress_is_plain_lines_away_from_a_terminal(capsys, monkeypatch):
    now = 0
    monkeypatch.setattr(console.time, "monotonic", lambda: now)
    with console.progress_display() as show:
        for now in (0, 5, 10):
            show(Step("Training", now * 1000, 40_000, "words", "loss 2.5"))
    assert capsys.readouterr().err == "Training: 25%, 1,000 words/s, 0:00:30 left, loss 2.5\n"
