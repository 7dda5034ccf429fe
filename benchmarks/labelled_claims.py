"""Score `check` on the claims that people labelled, beside word overlap.

Usage: python benchmarks/labelled_claims.py DATA SPLIT [--padding] [--passes FILE] [--model M]

SPLIT is test, test-2, dev, dev-2, multilingual or citations. `--padding` adds 200,000 words of
Wikipedia to each row's evidence. `--passes` names the cache of `fit_scorer.py`.
"""

import argparse
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from claim_cache import remember_passes
from claim_rows import padding, read_rows

import crossgloss
from crossgloss.checking import passages, routing
from crossgloss.checking.terms import Terms
from crossgloss.cli.console import progress_display, show
from crossgloss.nli.loading import load_for_reading
from crossgloss.report.checked_rows import evaluation_parts


def score(rows: list[dict], model: str | None) -> None:
    with progress_display() as progress:
        show(*evaluation_parts(crossgloss.evaluate_claims(rows, model=model, progress=progress)))


def score_citations(rows: list[dict], model: str | None) -> None:
    """Score each labelled citation. A row that has no markers gets them all at its end."""
    checker, outcomes = crossgloss.Checker(model), defaultdict(list)
    for row in rows:
        labels = {f"[{each['n']}]": each["label"] == "supported" for each in row["citations"]}
        text = row["text"] + "".join(marker for marker in labels if marker not in row["text"])
        cited = [
            each
            for claim in checker.check(text, row["evidence"]).claims
            for each in claim.citations
        ]
        for marker, is_right in labels.items():
            passes = all(each.supported for each in cited if each.marker == marker)
            outcomes[row["dataset"], is_right].append(passes == is_right)
    accuracies = {
        name: np.mean([np.mean(outcomes[name, label]) for label in (True, False)])
        for name, _ in list(outcomes)
    }
    for name, accuracy in (accuracies | {"mean": np.mean(list(accuracies.values()))}).items():
        print(f"{name}: balanced accuracy {accuracy:.1%}")


def read_the_padding_once() -> None:
    """Every row has the same 200,000 words, whose sentences and terms take seconds to find."""
    parts, terms, known = passages._parts, Terms.__call__, {}
    passages._parts = lru_cache(16)(lambda *arguments: list(parts(*arguments)))

    def remembered(self: Terms, *text: str) -> list[str]:
        if (key := (self.language, *text)) not in known:
            known[key] = terms(self, *text)
        return known[key]

    Terms.__call__ = remembered


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("split")
    parser.add_argument("--model")
    parser.add_argument("--passes", type=Path)
    parser.add_argument("--padding", action="store_true")
    options = parser.parse_args()
    if options.passes:
        routing.load_for_reading = cache(
            lambda *named: remember_passes(load_for_reading(*named), options.passes)
        )
    chosen = read_rows(options.data, options.split)
    if options.padding:
        read_the_padding_once()
        chosen = [row | {"evidence": [*row["evidence"], padding(options.data)]} for row in chosen]
    if options.split == "citations":
        score_citations(chosen, options.model)
    elif options.split == "multilingual":
        for is_crossed in (False, True):
            own = [r for r in chosen if (r["language"] != r["evidence_language"]) == is_crossed]
            score(own, options.model)
    else:
        score(chosen, options.model)
