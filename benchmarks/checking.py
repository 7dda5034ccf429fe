"""Score the three verdicts of `check` on short, plain claims, or time it against more evidence.

Usage: python benchmarks/checking.py DATA [--split dev] [--model M] [--speed | --hungarian]
"""

import argparse
import gzip
import json
import random
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from claim_cache import remember_passes

from crossgloss import evaluate_claims
from crossgloss.checking.checker import Checker
from crossgloss.checking.options import CHECKING_MODEL
from crossgloss.checking.verdicts import CheckedText, Claim
from crossgloss.cli.console import show
from crossgloss.core.progress import Step
from crossgloss.files.opening import read_lines
from crossgloss.readers.documents.document import Document
from crossgloss.report.checked_rows import evaluation_parts

CLAIMS = Path(__file__).parent / "claims"
VERDICTS = {"entailment": "supported", "contradiction": "contradicted", "neutral": "not_found"}

Case = tuple[str, str, str]  # evidence, claim, right verdict


def prose(split: str) -> Iterator[Case]:
    """Give the model-written passages with their model-labelled claims."""
    for document in map(json.loads, read_lines(CLAIMS / f"{split}.jsonl")):
        for claim in document["claims"]:
            yield document["evidence"], claim["text"], claim["verdict"]


def buried(data: Path, split: str, pairs: int) -> Iterator[Case]:
    """Give a random sample of SNLI, each premise hidden among 5 to 10 others."""

    def sentence(words: list[str]) -> str:
        text = " ".join(words)
        return text if text[-1] in ".!?" else f"{text}."

    with gzip.open(data / "nli" / f"esnli-{split}.jsonl.gz") as file:
        rows = list(map(json.loads, file))
    premises = sorted({sentence(row["premise"]) for row in rows})
    chance = random.Random(0)
    for row in chance.sample(rows, pairs):
        own = sentence(row["premise"])
        drawn = chance.sample(premises, chance.randint(5, 10) + 1)
        others = [premise for premise in drawn if premise != own][1 - len(drawn) :]
        others.insert(chance.randint(0, len(others)), own)
        yield " ".join(others), sentence(row["hypothesis"]), VERDICTS[row["label"]]


def weakest(checked: CheckedText) -> Claim:
    nothing = Claim("", 0, 0, "not_found")
    return min(checked.claims, key=lambda claim: claim.support, default=nothing)


def score(checker: Checker, name: str, cases: list[Case]) -> None:
    index = cache(lambda evidence: checker.index([Document("evidence", evidence)]))
    rulings = [weakest(checker.check(claim, index(text))) for text, claim, _ in cases]
    counts = Counter((case[2], each.verdict) for case, each in zip(cases, rulings, strict=True))
    correct = sum(counts[verdict, verdict] for verdict in VERDICTS.values())
    absent = sum(case[2] == "not_found" for case in cases)
    rash = f"{counts['not_found', 'contradicted']} of {absent} unsupported called contradicted"
    print(
        f"| {name} | {correct} of {len(cases)}, {correct / len(cases):.1%} | {rash} |", flush=True
    )
    print(dict(counts))
    print(f"{sum(ruling.dispute is not None for ruling in rulings)} disputed")
    for case, ruling in zip(cases, rulings, strict=True):
        if name == "prose" and ruling.verdict != case[2]:
            print(f"    {case[2]}, called {ruling.verdict}: {case[1]}")


def score_hungarian(data: Path, model: str) -> None:
    """Take the model-translated SNLI pairs as rows, with entailment as support."""
    rows = [
        {
            "text": " ".join(pair["hypothesis"]),
            "evidence": " ".join(pair["premise"]),
            "label": "supported" if pair["label"] == "entailment" else "unsupported",
        }
        for pair in map(json.loads, read_lines(data / "nli" / "esnli-test-hu.jsonl.gz"))
    ]
    show(*evaluation_parts(evaluate_claims(rows, model=model, language="hu")))


def time_claims(checker: Checker, data: Path, words: int) -> None:
    """Check one passage's claims, with English Wikipedia text added up to `words` words."""
    cases = list(prose("test"))[:18]
    padding, missing = [], words - len(cases[0][0].split())
    for line in read_lines(data / "corpora" / "en-wikipedia-1.txt.xz"):
        padding.append(line)
        if (missing := missing - len(line.split())) <= 0:
            break
    marks = []

    def note_first_claim(step: Step) -> None:
        if step.unit == "claims" and not step.done:
            marks.append(time.perf_counter())

    start = time.perf_counter()
    text = " ".join(claim for _, claim, _ in cases)
    checked = checker.check(text, [cases[0][0], "\n\n".join(padding)], progress=note_first_claim)
    each = (time.perf_counter() - marks[0]) / len(cases)
    right = sum(claim.verdict == case[2] for claim, case in zip(checked.claims, cases, strict=True))
    print(
        f"| {words:,} | {marks[0] - start:.2f} s to index | {each:.2f} s a claim | {right} of 18 |"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model", default=CHECKING_MODEL)
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--hungarian", action="store_true")
    options = parser.parse_args()
    if options.hungarian:
        raise SystemExit(score_hungarian(options.data, options.model))
    loaded = Checker(options.model)
    if options.cache:
        remember_passes(loaded.explainer.classifier, options.cache)
    if options.speed:
        loaded.check("It is warm.", "It is hot.")
        for size in (2000, 200_000):
            time_claims(loaded, options.data, size)
    else:
        score(loaded, "prose", list(prose(options.split)))
        score(loaded, "buried", list(buried(options.data, options.split, options.pairs)))
