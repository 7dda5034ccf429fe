"""The exit statuses of 0.2.0. `check --fail-on` is among the checking programs."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

# A shell's background jobs inherit an ignored Ctrl-C.
COMMAND = [
    sys.executable,
    "-c",
    "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    "from crossgloss.cli.app import main; main()",
]


@pytest.mark.parametrize(
    "line",
    [
        "no-such-command",
        "vectors info missing.txt --json",
        "vectors info v.txt --max-words many",
        "vectors nearest v.txt unknown",
        "vectors train v.txt -o out --dim 0",
        "vectors train v.txt -o out --architecture unknown",
        "vectors convert v.txt v.txt",
        "explain premise",
        "check v.txt",
        "dictionary lookup v.txt v.txt a --load-mapping missing",
        "study run v.txt -o out",
    ],
)
def test_bad_input_is_status_2_with_nothing_on_stdout(line, cli):
    Path("v.txt").write_text("2 2\na 1 0\nb 0 1\n")
    outcome = cli(*line.split())
    assert (outcome.status, outcome.stdout) == (2, "")
    assert outcome.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["v.txt"]


def test_a_failed_run_of_a_study_is_status_1(cli):
    Path("v.txt").write_text("2 2\na 1 0\nb 0 not-a-number\n")
    Path("q.txt").write_text(": s\na b a b\n")
    Path("s.toml").write_text(
        '[[experiment]]\nvectors.path = "v.txt"\nanalogies.questions = "q.txt"'
    )
    assert cli("study", "run", "s.toml", "-o", "out").status == 1


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_has_its_status(number, status):
    Path("v.bin").write_bytes(b"1 1\ndog " + bytes([0, 0, 128, 63]))
    line = [*COMMAND, "vectors", "similarity", "v.bin", "-"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, bufsize=0) as process:
        # This is more than a pipe holds, so the command is reading by the time it is written.
        process.stdin.write(b"kutya\tdog\t9\n" * 30_000)
        process.send_signal(number)
    assert process.returncode == status


def test_the_lane_width_is_read_from_the_environment():
    Path("corpus.txt").write_text("a b c\n" * 20)
    line = [sys.executable, "-m", "crossgloss", "vectors", "train", "corpus.txt", "-o", "v"]
    environment = os.environ | {"CROSSGLOSS_LANES": "5"}
    run = subprocess.run(line, env=environment, capture_output=True, text=True)
    assert run.returncode == 2
    assert "CROSSGLOSS_LANES" in run.stderr
