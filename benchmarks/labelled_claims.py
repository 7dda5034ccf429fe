"""Score `check` on the claims that people labelled, and set its rivals beside it.

Usage: python benchmarks/labelled_claims.py DATA CACHE [OPTIONS]

`--every N` takes every Nth row of each data set and label. `--padding` adds 200,000 words of
Wikipedia to each row's evidence. `--chunks` has the model read all the evidence in plain chunks.
CACHE keeps the model's passes, so the speed is true only when it starts empty.
"""

import argparse
import json
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
from claim_cache import remember_passes

import crossgloss
from crossgloss.checking.claims import find_statements
from crossgloss.checking.measures import Outcomes, measure
from crossgloss.checking.options import CHECKING_MODEL
from crossgloss.cli.console import progress_display, show
from crossgloss.files.opening import read_lines
from crossgloss.nli.pairs import Pair
from crossgloss.report.checked_rows import evaluation_parts

CHUNK_SUBWORDS = 350
PADDING_WORDS = 200_000


def sample(data: Path, every: int, sets: list[str]) -> list[dict]:
    groups = defaultdict(list)
    for row in map(json.loads, read_lines(data / "claims" / "test.jsonl.gz")):
        if not sets or row["dataset"] in sets:
            groups[row["dataset"], row["label"]].append(row)
    return [row for group in groups.values() for row in islice(group, 0, None, every)]


def padding(data: Path) -> str:
    lines, words = [], 0
    for line in read_lines(data / "corpora" / "en-wikipedia-1.txt.xz"):
        lines.append(line)
        if (words := words + len(line.split())) >= PADDING_WORDS:
            break
    return "\n\n".join(lines)


def by_chunks(model: crossgloss.Classifier, rows: list[dict]) -> None:
    """A claim has its best chunk's entailment, a text its worst claim's. The cut is the best."""
    scores = []
    for row in rows:
        chunks = [""]
        for text in row["evidence"]:
            for sentence in crossgloss.Document("", text).sentences():
                words = " ".join(sentence.wording.split()[:150])
                if model.count_subwords(f"{chunks[-1]} {words}") > CHUNK_SUBWORDS:
                    chunks.append("")
                chunks[-1] += f" {words}"
        claims, _ = find_statements(crossgloss.Document("", row["text"]))
        passes = ([Pair(chunk, each.normalised) for chunk in chunks if chunk] for each in claims)
        column = model.labels.index("entailment")
        best = (max(p.log_probabilities[column] for p in model.inspect(each)) for each in passes)
        scores.append(min(best, default=0))
    right, scores = np.array([row["label"] == "supported" for row in rows]), np.array(scores)
    names = np.array([row["dataset"] for row in rows])
    groups = [np.flatnonzero(names == name) for name in np.unique(names)]
    cuts = [Outcomes(right, scores, scores >= cut, np.zeros((len(rows), 3))) for cut in scores]
    print(measure(max(cuts, key=lambda o: sum(o.figures(rows)[0] for rows in groups)), groups))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--model", default=CHECKING_MODEL)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--sets", nargs="+", default=[])
    parser.add_argument("--padding", action="store_true")
    parser.add_argument("--chunks", action="store_true")
    options = parser.parse_args()
    chosen = sample(options.data, options.every, options.sets)
    loaded = remember_passes(crossgloss.load_classifier(options.model), options.cache)
    crossgloss.check(f"It is {time.time()}.", "It is late.", model=loaded)
    variants = [chosen]
    if options.padding:
        more = padding(options.data)
        variants.append([row | {"evidence": [*row["evidence"], more]} for row in chosen])
    count = sum(len(find_statements(crossgloss.Document("", row["text"]))[0]) for row in chosen)
    for variant in variants:
        start = time.process_time()
        with progress_display() as progress:
            found = crossgloss.evaluate_claims(variant, model=loaded, progress=progress)
        show(*evaluation_parts(found))
        print(f"{count} claims, {(time.process_time() - start) / count:.2f} CPU-s each", flush=True)
    if options.chunks:
        by_chunks(loaded, chosen)
