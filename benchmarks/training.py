"""Time whole training commands beside their rivals, and score the vectors that come out.

Usage: training.py DATA [--dim 100] [--words N] [--seeds 1,2,3] [--only crossgloss] [CASE...]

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
from statistics import mean
from typing import Any

from measuring import CASES, Case, compile_kernels, measure, train_command, write_split_text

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


def time_and_score(who: str, name: str, run: Run, data: Path) -> tuple[float, float, float]:
    case, output = CASES[name], run.corpus.with_name("vectors.bin")
    if who == "crossgloss":
        command = train_command(case, run.corpus, output, "--dim", run.dim, "--seed", run.seed)
        command += ["--threads", 1]
    else:
        command = rival_command(name, case, run, output)
    seconds = measure(command).cpu_seconds
    vectors = crossgloss.Vectors.load(output)
    total = crossgloss.score_analogies(vectors, data / "analogies/questions-words.txt").total
    rho = crossgloss.score_similarity(vectors, data / "analogies/wordsim353.tsv").spearman
    return seconds, 100 * total.accuracy, rho


def main(given: argparse.Namespace) -> None:
    print("| Model | Program | CPU s | Mean | Times ours | Analogies, % | Mean | WordSim-353 |")
    print("|---|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        write_split_text(given.data / "corpora/en-wikipedia-1.txt.xz", corpus, given.words)
        for name in given.cases or ["skipgram", "cbow", "hs", "subwords"]:
            compile_kernels(Path(folder), CASES[name].flags.split())
            programs = ["crossgloss", *["rival"] * (name in (*RIVALS, "fasttext"))]
            results = {who: [] for who in ([given.only] if given.only else programs)}
            # The programs take turns, so that a slow spell of the machine falls on both.
            for seed in map(int, given.seeds.split(",")):
                for who, own in results.items():
                    own.append(time_and_score(who, name, Run(corpus, given.dim, seed), given.data))
            first = mean(seconds for seconds, *_ in next(iter(results.values())))
            for who, own in results.items():
                seconds, scores, rhos = zip(*own, strict=True)
                cost = f"{listed(seconds)} | {mean(seconds):.1f} | {mean(seconds) / first:.1f}"
                quality = f"{listed(scores)} | {mean(scores):.1f} | {mean(rhos):.3f}"
                print(f"| {name} | {who} | {cost} | {quality} |", flush=True)


def listed(numbers: tuple[float, ...]) -> str:
    return ", ".join(f"{number:.1f}" for number in numbers)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--dim", type=int, default=100)
    parser.add_argument("--words", type=int)
    parser.add_argument("--seeds", default="1,2,3")
    parser.add_argument("--only", choices=["crossgloss", "rival"])
    main(parser.parse_intermixed_args())
