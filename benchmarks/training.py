"""Time whole training commands beside their rivals, and score the vectors that come out.

Usage: training.py DATA [CASE...]

Needs gensim, bicleaner-ai-glove and the fasttext program. Everyone reads the same plain file of
split words, with d 100, window 5 (GloVe 15), min-count 5, 5 negatives and subsampling 1e-4.
"""

import json
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

from measuring import TRAIN, compile_kernels, measure, write_split_text

import crossgloss

RIVALS = Path(__file__).with_name("rival_trainers.py")


@dataclass(frozen=True)
class Case:
    """Our flags, and each rival's options for the same model."""

    flags: str
    epochs: int
    rate: float
    rivals: dict[str, dict[str, Any]] = field(default_factory=dict)
    seeds: int = 1
    two_threads: bool = False


CASES = {
    "skipgram": Case("", 5, 0.05, {"gensim": {"sg": 1}}, seeds=3, two_threads=True),
    "cbow": Case("--architecture cbow", 5, 0.1, {"gensim": {}}, seeds=3, two_threads=True),
    "hs": Case("--hs --negative 0", 4, 0.05, {"gensim": {"sg": 1, "hs": 1, "negative": 0}}),
    "subwords": Case(
        "--subwords",
        1,
        0.05,
        {"gensim FastText": {"sg": 1, "min_n": 3, "max_n": 6}, "fasttext": {}},
    ),
    "glove": Case(
        "--architecture glove",
        3,
        0.15,
        {
            "bicleaner-ai-glove": {
                "dim": 100,
                "window": 15,
                "min_count": 5,
                "x_max": 10,
                "rate": 0.2,
            }
        },
    ),
    "lbl-skipgram": Case("--architecture lbl-skipgram", 5, 0.025),
    "lbl-cbow": Case("--architecture lbl-cbow", 5, 0.025),
}


def command(who: str, case: Case, corpus: Path, output: Path, threads: int, seed: int) -> list[Any]:
    if who == "crossgloss":
        shared = f"--epochs {case.epochs} --rate {case.rate} --threads {threads} --seed {seed}"
        return [*TRAIN, corpus, "-o", output, *case.flags.split(), *shared.split()]
    if who == "fasttext":
        shared = f"-epoch {case.epochs} -lr {case.rate} -thread {threads} -verbose 0"
        paths = ["-input", corpus, "-output", output.with_suffix("")]
        return ["fasttext", "skipgram", *paths, *shared.split()]
    model = {"gensim": "word2vec", "gensim FastText": "fasttext"}.get(who, "glove")
    options = {"epochs": case.epochs, "workers": threads, "alpha": case.rate, "sample": 1e-4}
    return [sys.executable, RIVALS, model, corpus, output, json.dumps(options | case.rivals[who])]


def run(who: str, case: Case, corpus: Path, data: Path) -> tuple[float, str]:
    """Give the CPU seconds on one thread, and the rest of the table's row."""
    output = corpus.with_name("vectors.vec" if who == "fasttext" else "vectors.bin")
    seconds, analogies, wordsim = [], [], []
    for seed in range(case.seeds if who == "crossgloss" else 1):
        seconds.append(measure(command(who, case, corpus, output, 1, seed)).cpu_seconds)
        vectors = crossgloss.Vectors.load(output)
        total = crossgloss.score_analogies(vectors, data / "analogies/questions-words.txt").total
        analogies.append(f"{100 * total.accuracy:.1f}")
        rho = crossgloss.score_similarity(vectors, data / "analogies/wordsim353.tsv").spearman
        wordsim.append(f"{rho:.3f}")
    wall = ""
    if case.two_threads:
        wall = f"{measure(command(who, case, corpus, output, 2, 0)).wall_seconds:.1f}"
    scores = f"{', '.join(analogies)} of {total.answerable:,} | {', '.join(wordsim)}"
    return mean(seconds), f"{wall} | {scores}"


def main(data: Path, names: list[str]) -> None:
    print(
        "| Model | Epochs | Program | CPU s | Times ours | Wall s, 2 threads | Analogy % | WS-353 |"
    )
    print("|---|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        write_split_text(data / "corpora/en-wikipedia-1.txt.xz", corpus)
        for name in names or CASES:
            case = CASES[name]
            compile_kernels(Path(folder), case.flags.split())
            seconds = {}
            for who in ("crossgloss", *case.rivals):
                seconds[who], rest = run(who, case, corpus, data)
                cost = f"{seconds[who]:.1f} | {seconds[who] / seconds['crossgloss']:.1f}"
                print(f"| {name} | {case.epochs} | {who} | {cost} | {rest} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
