"""Score translation from all the evidence, and with each kind left out in turn.

Usage: python benchmarks/evidence.py DATA VECTORS [--pair hu-en] [--dev] [--only NAME...]

VECTORS is a folder with `hu`, `lt`, `sl` and `english.bin`. With `--dev`, some of the seed words
stand in for the test words. Precision is over all the words.
"""

import argparse
import random
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from crossgloss import Mapping, Translator, Vectors, read_pairs
from crossgloss.core.progress import no_progress
from crossgloss.dictionary.ranker import refit_ranker
from crossgloss.text.words import fold

ENCODER = "sentence-transformers/LaBSE"
WORDS = 50_000


def split(data: Path, pair: str, dev: bool, common: Vectors) -> tuple[list, dict]:
    seeds = read_pairs(data / "dictionaries" / f"{pair}.seeds.tsv")
    if dev:
        words = list(dict.fromkeys(source for source, _ in seeds))
        if pair == "hu-en":
            held = set(words[-700:])
        else:  # Drawn as the test words were: common words, from these three sources.
            names = (f"{name}-{pair}.tsv" for name in ("wiktionary-senses", "eurovoc", "cldr"))
            listed = {s for name in names for s, _ in read_pairs(data / "dictionaries" / name)}
            alike = [word for word in words if word in listed and word in common]
            held = set(random.Random(0).sample(alike, 400))
        test = [each for each in seeds if each[0] in held]
    else:
        test = read_pairs(data / "dictionaries" / f"{pair}.test.tsv")
    gold = defaultdict(set)
    for source, target in test:
        gold[source].add(fold(target))
    return [each for each in seeds if each[0] not in gold], gold


def report(name: str, fitted: Mapping | Translator, gold: dict) -> None:
    entries = fitted.translate(gold, top=16)
    hits = np.array(
        [
            [any(fold(c.target) in gold[e.source] for c in e.candidates[:k]) for k in (1, 5, 16)]
            for e in entries
        ]
    )
    sure = np.array([e.candidates[0].confidence if e.candidates else 0 for e in entries])
    order = np.argsort(-sure)
    expected = sure[order].cumsum() / np.arange(1, len(sure) + 1)
    kept = [order[: max((expected >= promise).sum(), 1)] for promise in (0.9, 0.8, 0.7, 0.6)]
    held = " ".join(f"{hits[rows, 0].mean():.0%}/{len(rows)}" for rows in kept)
    first, five, all_ = 100 * hits.mean(axis=0)
    figures = f"{first:.1f} | {five:.1f} | {all_:.1f} | {100 * sure.mean():.1f} | {held}"
    print(f"| {name} | {figures} | {time.process_time():.0f} s |", flush=True)


def run(data: Path, vectors: Path, pair: str, dev: bool, only: list[str]) -> None:
    languages = pair.split("-")
    sides = [vectors / {"en": "english.bin"}.get(code, code) for code in languages]
    seeds, gold = split(data, pair, dev, Vectors.load(sides[0], max_words=WORDS))
    names = f"-{pair}.", "-en-hu-sl-lt."
    parallel = [p for p in sorted(data.glob("parallel/*")) if any(n in p.name for n in names)]
    options = {"languages": languages, "parallel": parallel, "max_words": WORDS}
    print(f"| {pair} | P@1 | P@5 | P@16 | expected | right/kept at 0.9 to 0.6 | clock |")
    whole = Translator.fit(*sides, seeds, encoder=ENCODER, **options)
    report("all", whole, gold)
    evidence, choices = whole.pool.generators, {}
    if "ablations" in only:
        for name in {*whole.evidence} - {"phrases"}:
            kinds = (name, "forms", "phrases") if name == "parallel" else (name,)
            choices[f"no {name}"] = [each for each in evidence if each.name not in kinds]
        choices["encoder alone"] = [each for each in evidence if each.name == "encoder"]
    for name, kinds in sorted(choices.items()):
        pool = replace(whole.pool, generators=kinds)
        ranker = refit_ranker(pool, seeds, {}, no_progress)
        report(name, replace(whole, pool=pool, ranker=ranker), gold)
    if "pivots" in only and languages[1] != "en":
        two = [data / "dictionaries" / f"wiktionary-{code}-en.tsv" for code in languages]
        pivoted = Translator.fit(*sides, seeds, encoder=ENCODER, pivots=[two], **options)
        report("and Wiktionary's pivots", pivoted, gold)
    if "seedless" in only:
        report("no seeds", Translator.fit(*sides, encoder=ENCODER, **options), gold)
    if "baselines" in only:
        report("vectors alone", Mapping.fit(*sides, seeds, max_words=WORDS), gold)
        paper = {"mapping": "least-squares", "retrieval": "cosine", "max_words": WORDS}
        report("Makrai's method", Mapping.fit(*sides, seeds, **paper), gold)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("vectors", type=Path)
    parser.add_argument("--pair", nargs="+", default=["hu-en", "hu-lt", "hu-sl"])
    parser.add_argument("--dev", action="store_true")
    parser.add_argument(
        "--only", nargs="+", default=["ablations", "pivots", "seedless", "baselines"]
    )
    given = parser.parse_args()
    for each in given.pair:
        run(given.data, given.vectors, each, given.dev, given.only)
