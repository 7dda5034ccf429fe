"""Score the three verdicts of `check` on short, plain claims.

Usage: python benchmarks/checking.py DATA [--split dev] [--model M]
"""

import argparse
from collections import Counter
from functools import cache
from pathlib import Path

from claim_rows import VERDICTS, Case, buried, prose

from crossgloss.checking.checker import Checker
from crossgloss.checking.verdicts import CheckedText, Claim
from crossgloss.readers.documents.document import Document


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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model")
    parser.add_argument("--pairs", type=int, default=200)
    options = parser.parse_args()
    loaded = Checker(options.model)
    score(loaded, "prose", list(prose(options.split)))
    score(loaded, "buried", list(buried(options.data, options.split, options.pairs)))
