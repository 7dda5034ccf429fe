"""What the benchmarks share: the cost of a whole command, the texts to read, and tables."""

import os
import random
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from crossgloss.files.opening import read_lines
from crossgloss.text.words import fold, split_words

CROSSGLOSS = [sys.executable, "-m", "crossgloss"]
TRAIN = [*CROSSGLOSS, "vectors", "train"]
# Idle threads of the BLAS would add to everybody's CPU time.
ONE_BLAS_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Case:
    """A model to train."""

    flags: str
    epochs: int
    rate: float


CASES = {
    "skipgram": Case("--subsample 1e-4", 5, 0.05),
    "cbow": Case("--subsample 1e-4 --architecture cbow", 5, 0.1),
    "hs": Case("--subsample 1e-4 --hs --negative 0", 4, 0.05),
    "subwords": Case("--subsample 1e-4 --subwords", 1, 0.05),
    "fasttext": Case("--subsample 1e-4 --subwords", 1, 0.05),
    "glove": Case("--architecture glove", 3, 0.15),
    "lbl-skipgram": Case("--subsample 1e-4 --architecture lbl-skipgram", 5, 0.025),
    "lbl-cbow": Case("--subsample 1e-4 --architecture lbl-cbow", 5, 0.025),
}


@dataclass(frozen=True)
class Cost:
    """What a command used."""

    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def measure(command: list[object]) -> Cost:
    """Run a command with one BLAS thread."""
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)),
        env=ONE_BLAS_THREAD,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as run:
        messages = run.stderr.read()
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{messages.decode()}")
    wall = time.perf_counter() - start
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def of_release(source: Path | None) -> list[str]:
    """Give what to put before a command, so that it runs the package in another `src` folder."""
    return ["env", f"PYTHONPATH={source}"] if source else []


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(*headings: str) -> None:
    print()
    print_row(*headings)
    print("|---" * len(headings) + "|")


def train_command(case: Case, corpus: Path, output: Path, *more: object) -> list[object]:
    schedule = ["--epochs", case.epochs, "--rate", case.rate]
    return [*TRAIN, corpus, "-o", output, *case.flags.split(), *schedule, *more]


def compile_kernels(folder: Path, flags: list[object], release: Path | None = None) -> None:
    """Train on a toy corpus, so that the timed run finds its code in the cache."""
    (folder / "toy.txt").write_text("a b c d\n" * 20_000)
    measure([*of_release(release), *TRAIN, folder / "toy.txt", "-o", folder / "toy.bin", *flags])


def write_split_text(corpus: Path, output: Path, limit: int | None = None) -> None:
    """Write plain, lower-case words between spaces: the input on which rivals are fastest."""
    with output.open("w", encoding="utf-8") as file:
        written = 0
        for line in read_lines(corpus):
            words = split_words(fold(line))
            file.write(" ".join(words) + "\n")
            written += len(words)
            if limit and written >= limit:
                return


def write_varied_copies(original: Path, output: Path, copies: int) -> int:
    """Repeat a text or a table, and count its words.

    Each further copy lacks another tenth of the words. In a third of its lines one word gets a
    made-up ending, so that new words keep coming, as they do in real text.
    """
    lines, chance, words = [*read_lines(original)], random.Random(0), 0
    with output.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            for number, line in enumerate(lines):
                cells = [cell.split() for cell in line.split("\t")]
                for cell in cells if copy and number else ():
                    del cell[copy::10]
                if copy and number % 3 == 1 and cells[0]:
                    cells[0][0] += "".join(chance.choices("bcdfgjklmnprstvz", k=4))
                if number or not copy:
                    words += sum(map(len, cells))
                    file.write("\t".join(map(" ".join, cells)) + "\n")
    return words
