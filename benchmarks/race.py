"""Race to gensim's final analogy score, and see what each schedule does to translation.

Usage: race.py DATA ENGLISH_VECTORS [--seeds 1,2]

The English dev questions are every other one of Google's, and the Hungarian ones are built from the
treebanks and share no pair with Makrai's. Every third seed word is held out to be translated.
"""

import argparse
import logging
import tempfile
from pathlib import Path

import numpy as np
from measuring import (
    CASES,
    CROSSGLOSS,
    TRAIN,
    compile_kernels,
    measure,
    print_header,
    print_row,
    write_split_text,
)
from training import Run, rival_command

import crossgloss

CORPORA = {"en": "en-wikipedia-1", "hu": "hu-novels-1"}
SCHEDULES = [
    "",
    "--epochs 4",
    "--subsample 1e-3 --epochs 4",
    "--subsample 0.007",
    "--architecture cbow",
]
WORDS = 30_000


def write_questions(data: Path, language: str, vectors: Path, path: Path) -> None:
    if language == "en":
        lines = (data / "analogies/questions-words.txt").read_text("utf-8").splitlines(True)
        path.write_text("".join(x for at, x in enumerate(lines) if at % 2 or x[0] == ":"), "utf-8")
        return
    flags = ["--relations", "hu", "--vectors", vectors, "-o", path]
    flags += ["--exclude", data / "analogies/questions-words-hu.txt"]
    measure([*CROSSGLOSS, "vectors", "questions", *data.glob("treebanks/hu_*"), *flags])


def main(given: argparse.Namespace) -> None:
    data, english = given.data, crossgloss.Vectors.load(given.english, max_words=WORDS)
    pairs = crossgloss.read_pairs(data / "dictionaries/hu-en.seeds.tsv")
    held = set(list(dict(pairs))[::3])
    lists = {
        "seeds": [p for p in pairs if p[0] not in held],
        "test": [p for p in pairs if p[0] in held],
    }

    def run(language: str, command: list[object]) -> list[float]:
        seconds = measure(command).cpu_seconds
        if not (questions := folder / f"{language}.questions").exists():
            write_questions(data, language, output, questions)
        figures = [seconds, 100 * crossgloss.score_analogies(output, questions).total.accuracy]
        if language == "en":
            return figures
        found = crossgloss.evaluate_dictionary(
            output, english, **lists, mapping="ridge", max_words=WORDS
        )
        return [*figures, *(100 * found.score.precision[k] for k in (1, 5))]

    headings = "English: CPU s", "Analogies", "Hungarian: CPU s", "Analogies", "P@1", "P@5"
    print_header("Schedule", *headings)
    with tempfile.TemporaryDirectory() as name:
        folder, output = Path(name), Path(name, "vectors.bin")
        compile_kernels(folder, [])
        for language, corpus in CORPORA.items():
            write_split_text(data / f"corpora/{corpus}.txt.xz", folder / language)
        for schedule in SCHEDULES:
            flags = ["-o", output, "--threads", 1, *schedule.split(), "--seed"]
            found = [
                [x for code in CORPORA for x in run(code, [*TRAIN, folder / code, *flags, seed])]
                for seed in given.seeds.split(",")
            ]
            print_row(
                f"`{schedule}`" if schedule else "The default", *np.mean(found, axis=0).round(1)
            )
        rivals = {
            code: rival_command("skipgram", CASES["skipgram"], Run(folder / code, 100, 1), output)
            for code in CORPORA
        }
        print_row("gensim", *(f"{x:.1f}" for each in rivals.items() for x in run(*each)))


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("english", type=Path)
    parser.add_argument("--seeds", default="1,2")
    main(parser.parse_args())
