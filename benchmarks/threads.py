"""What a second thread gains, against what a second separate run gains on the same machine.

Usage: threads.py DATA [--threads 2] [--repeats 1] [CASE...]

A gain is the work done in a second of wall time, over that of one run on one thread. The share
is the gain of the threads over that of the separate runs, which share nothing but the machine.
"""

import argparse
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median

from measuring import CASES, ONE_BLAS_THREAD, compile_kernels, train_command, write_split_text

import crossgloss


def wall_seconds(command: list[object]) -> tuple[float, float]:
    """Give the time of the whole command, and of its epochs alone, by when it reports them."""
    start = time.perf_counter()
    arguments = list(map(str, command))
    with subprocess.Popen(arguments, env=ONE_BLAS_THREAD, stderr=subprocess.PIPE) as run:
        marks = [time.perf_counter() for line in run.stderr if line.startswith((b"Tra", b"Epoch"))]
    if run.returncode:
        raise SystemExit(f"{command} failed.")
    return time.perf_counter() - start, marks[-1] - marks[0]


def main(given: argparse.Namespace) -> None:
    threads, questions = given.threads, given.data / "analogies/questions-words.txt"
    print("| Model | Wall s: one thread, separate runs, threads | Share, whole command |", end="")
    print(" Share, epochs | Outside the epochs, one thread | Analogies: one thread, threads |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(threads) as pool:
        corpus = Path(folder, "corpus.txt")
        write_split_text(given.data / "corpora/en-wikipedia-1.txt.xz", corpus)
        outputs = [Path(folder, f"{run}.bin") for run in range(threads)]

        def accuracy(runs: int) -> float:
            scores = (crossgloss.score_analogies(path, questions) for path in outputs[:runs])
            return mean(100 * each.total.accuracy for each in scores)

        for name in given.cases or [name for name in CASES if name != "fasttext"]:
            compile_kernels(Path(folder), CASES[name].flags.split())
            commands = [
                train_command(CASES[name], corpus, output, "--seed", seed)
                for seed, output in enumerate(outputs)
            ]
            alone = wall_seconds([*commands[0], "--threads", 1])
            apart, together, scores = [], [], []
            for repeat in range(given.repeats):
                apart += pool.map(wall_seconds, [[*each, "--threads", 1] for each in commands])
                single = accuracy(threads)
                command = train_command(CASES[name], corpus, outputs[0], "--seed", repeat)
                together.append(wall_seconds([*command, "--threads", threads]))
                scores.append(accuracy(1))
            separate, shared = (
                [median(x) for x in zip(*runs, strict=True)] for runs in (apart, together)
            )
            shares = " | ".join(f"{separate[at] / threads / shared[at]:.0%}" for at in (0, 1))
            walls = f"{alone[0]:.1f}, {separate[0]:.1f}, {shared[0]:.1f}"
            rest = f"{1 - alone[1] / alone[0]:.0%} | {single:.1f}, {mean(scores):.1f}"
            print(f"| {name} | {walls} | {shares} | {rest} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=1)
    main(parser.parse_intermixed_args())
