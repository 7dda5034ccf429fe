"""Measure a Hungarian draft's surest headwords and its baselines, and print entries to be read.

Usage: python benchmarks/drafts.py DATA DRAFT [--gold wiktionary-hu-en.tsv] [--show 100]
                                   [--baselines SOURCE_VECTORS TARGET_VECTORS]

The baselines translate the gold words that `dictionary evaluate --draft` scores. Since the gold has
lemmas, their answer counts if it or its lemma is right.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import numpy as np

from crossgloss import Draft, Mapping, read_pairs
from crossgloss.dictionary.mapping.retrieval import Retriever, measure_hubness, penalties
from crossgloss.files.opening import read_lines
from crossgloss.models.encoder import Encoder
from crossgloss.review.options import DEFAULT_ENCODER
from crossgloss.text.lemmas import Lemmatizer
from crossgloss.text.words import fold

CONFIDENT, WORDS = 5000, 50_000


def report(name: str, hits: list[bool]) -> None:
    print(f"{name}: {sum(hits) / max(len(hits), 1):.1%} of {len(hits):,}")


def baselines(draft: Draft, gold: dict, seeds: Path, source: Path, target: Path) -> None:
    headwords = [fold(e.source) for e in draft.articles() if not e.candidates[0].known]
    words = [word for word in dict.fromkeys(headwords) if word in gold]
    lemmatize = Lemmatizer(draft.languages[1])

    def score(name: str, answers: list[str]) -> None:
        both = zip(words, map(fold, answers), lemmatize(map(fold, answers)), strict=True)
        report(name, [bool(gold[word] & {form, lemma}) for word, form, lemma in both])

    paper = {"mapping": "least-squares", "retrieval": "cosine"}
    for name, options in {"Makrai's method": paper, "vectors alone": {}}.items():
        mapping = Mapping.fit(source, target, seeds, max_words=WORDS, **options)
        entries = mapping.translate(words, top=1)
        score(name, [e.candidates[0].target if e.candidates else "" for e in entries])
    encode = Encoder(DEFAULT_ENCODER)
    targets = list(dict.fromkeys(lemmatize(map(fold, mapping.target.words))))
    encoded = encode(targets)
    hubness = measure_hubness(encoded, encode(headwords))
    for prior in (0, 0.01, 0.02, 0.03, 0.05):
        retriever = Retriever(encoded, "csls", penalties(np.arange(len(targets)), hubness, prior))
        found = retriever.search(encode(words), 1).indices[:, 0]
        score(f"the encoder alone, by CSLS with a prior of {prior}", [targets[at] for at in found])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("draft", type=Path)
    parser.add_argument("--gold", default="wiktionary-hu-en.tsv")
    parser.add_argument("--show", type=int, default=100)
    parser.add_argument("--baselines", type=Path, nargs=2)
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
    words = [fold(each.source) for each in best]
    report("lemmas by NerKor", [w in lemmas for w in words if w in forms or w in lemmas])
    report("with an example", [bool(each.examples) for each in best])
    if options.baselines:
        draft = Draft(options.draft)
        seeds = options.data / "dictionaries" / f"{'-'.join(draft.languages)}.seeds.tsv"
        baselines(draft, gold, seeds, *options.baselines)
    for each in random.Random(0).sample(new, options.show):
        first = each.candidates[0]
        print(f"{each.source}={first.target} {first.confidence:.0%}", end="; ")
