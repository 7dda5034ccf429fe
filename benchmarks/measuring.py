"""What the vector benchmarks share: the cost of a whole command, and the text that all read."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from crossgloss.text.files import read_lines
from crossgloss.text.words import fold, split_words

TRAIN = [sys.executable, "-m", "crossgloss", "vectors", "train"]


@dataclass(frozen=True)
class Cost:
    """What a command used."""

    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def measure(command: list[object]) -> Cost:
    """Run a command with one BLAS thread, so that idle ones add nothing to anybody's CPU time."""
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), env=environment, stderr=subprocess.PIPE) as run:
        messages = run.stderr.read()
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{messages.decode()}")
    wall = time.perf_counter() - start
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def compile_kernels(folder: Path, flags: list[object]) -> None:
    """Train on a toy corpus, so that the timed run finds its code in the cache."""
    (folder / "toy.txt").write_text("a b c d\n" * 20_000)
    measure([*TRAIN, folder / "toy.txt", "-o", folder / "toy.bin", *flags])


def write_split_text(corpus: Path, output: Path) -> None:
    """Write plain, lower-case words between spaces: the input on which rivals are fastest."""
    with output.open("w", encoding="utf-8") as file:
        for line in read_lines(corpus):
            file.write(" ".join(split_words(fold(line))) + "\n")
