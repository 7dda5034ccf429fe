"""Time whole training commands beside their rivals, and score the vectors that come out.

Usage: training.py DATA [--dim 100] [--words N] [--seeds 1,2,3] [--release SRC] [CASE...]

Needs gensim; the cases `glove` and `fasttext` need bicleaner-ai-glove and the fasttext program.
Everyone reads the same plain file of split words on one thread, with window 5 (GloVe 15),
min-count 5, 5 negatives and subsampling 1e-4.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from measuring import (
    CASES,
    Case,
    compile_kernels,
    measure,
    of_release,
    print_header,
    print_row,
    train_command,
    write_split_text,
)

import crossgloss

RIVAL_TRAINERS = Path(__file__).with_name("rival_trainers.py")
RIVALS = {
    "skipgram": ("word2vec", {"sg": 1}),
    "cbow": ("word2vec", {}),
    "hs": ("word2vec", {"sg": 1, "hs": 1, "negative": 0}),
    "subwords": ("fasttext", {"sg": 1, "min_n": 3, "max_n": 6}),
    "glove": ("glove", {"window": 15, "min_count": 5, "x_max": 10, "rate": 0.2}),
}


@dataclass(frozen=True)
class Run:
    """One command's input and size."""

    corpus: Path
    dim: int
    seed: int


def rival_command(name: str, case: Case, run: Run, output: Path) -> list[Any]:
    if name == "fasttext":
        flags = f"-epoch {case.epochs} -lr {case.rate} -dim {run.dim} -thread 1 -verbose 0"
        paths = ["-input", run.corpus, "-output", output.with_suffix("")]
        return ["fasttext", "skipgram", *paths, *flags.split()]
    model, options = RIVALS[name]
    options = options | {"epochs": case.epochs, "workers": 1, "alpha": case.rate, "sample": 1e-4}
    options |= {"dim" if name == "glove" else "vector_size": run.dim, "seed": run.seed}
    return [sys.executable, RIVAL_TRAINERS, model, run.corpus, output, json.dumps(options)]


def time_and_score(command: list[Any], output: Path, data: Path) -> tuple[float, float, float]:
    seconds = measure(command).cpu_seconds
    vectors = crossgloss.Vectors.load(output)
    total = crossgloss.score_analogies(vectors, data / "analogies/questions-words.txt").total
    rho = crossgloss.score_similarity(vectors, data / "analogies/wordsim353.tsv").spearman
    return seconds, 100 * total.accuracy, rho


def commands(name: str, run: Run, output: Path, release: Path | None) -> list[list[Any]]:
    """List ours, the release's and the rival's."""
    flags = ["--dim", run.dim, "--seed", run.seed, "--threads", 1]
    ours = train_command(CASES[name], run.corpus, output, *flags)
    listed = [ours, [*of_release(release), *ours]] if release else [ours]
    has_rival = name in (*RIVALS, "fasttext")
    return [*listed, rival_command(name, CASES[name], run, output)] if has_rival else listed


def main(given: argparse.Namespace) -> None:
    print_header(f"d {given.dim}", "CPU s", "Speed-up", "Analogies, %", "WordSim-353")
    with tempfile.TemporaryDirectory() as folder:
        corpus, output = Path(folder, "corpus.txt"), Path(folder, "vectors.bin")
        write_split_text(given.data / "corpora/en-wikipedia-1.txt.xz", corpus, given.words)
        for name in given.cases or ["skipgram", "cbow", "hs", "subwords"]:
            for release in {None, given.release}:
                compile_kernels(Path(folder), CASES[name].flags.split(), release)
            # The programs take turns, so that a slow spell of the machine falls on all.
            results = [
                [
                    time_and_score(command, output, given.data)
                    for command in commands(
                        name, Run(corpus, given.dim, seed), output, given.release
                    )
                ]
                for seed in map(int, given.seeds.split(","))
            ]
            seconds, scores, rhos = np.mean(results, axis=0).T
            columns = (seconds, 1), (seconds[1:] / seconds[0], 2), (scores, 1), (rhos, 3)
            print_row(name, *(" / ".join(f"{x:.{digits}f}" for x in xs) for xs, digits in columns))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--dim", type=int, default=100)
    parser.add_argument("--words", type=int)
    parser.add_argument("--seeds", default="1,2,3")
    parser.add_argument("--release", type=Path)
    main(parser.parse_intermixed_args())
