"""Measure a Hungarian draft's most confident new entries, and print some at random to be read.

Usage: python benchmarks/drafts.py DATA DRAFT [--gold wiktionary-hu-en.tsv] [--show 100]
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

from crossgloss import Draft, read_pairs
from crossgloss.files.opening import read_lines
from crossgloss.text.words import fold

CONFIDENT = 5000


def report(name: str, hits: list[bool]) -> None:
    print(f"{name}: {sum(hits) / max(len(hits), 1):.1%} of {len(hits):,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("draft", type=Path)
    parser.add_argument("--gold", default="wiktionary-hu-en.tsv")
    parser.add_argument("--show", type=int, default=100)
    options = parser.parse_args()
    articles = list(Draft(options.draft).articles())
    new = [each for each in articles if not each.candidates[0].known]
    best = sorted(new, key=lambda each: -each.candidates[0].confidence)[:CONFIDENT]
    lines = read_lines(options.data / "treebanks" / "hu_nerkor-forms.tsv.xz")
    forms, lemmas = map(set, zip(*(fold(line).split("\t")[:2] for line in lines), strict=True))
    gold = defaultdict(set)
    for source, target in read_pairs(options.data / "dictionaries" / options.gold):
        gold[fold(source)].add(fold(target))
    print(f"{len(articles):,} entries, {len(new):,} new. Of the {len(best):,} most confident:")
    words = [(fold(each.source), fold(each.candidates[0].target)) for each in best]
    report("lemmas by NerKor", [w in lemmas for w, _ in words if w in forms or w in lemmas])
    report("with an example", [bool(each.examples) for each in best])
    report("P@1", [target in gold[word] for word, target in words if word in gold])
    for each in random.Random(0).sample(new, options.show):
        first = each.candidates[0]
        print(f"{each.source}={first.target} {first.confidence:.0%}", end="; ")
