"""Measure how much of a true claim's evidence is retrieved, and what each constant is worth.

Usage: python benchmarks/evidence_recall.py DATA [NAME=VALUE,VALUE ...]

The evidence of all the sampled training rows lies in one index, with 200,000 words of Wikipedia.
A claim's recall is the share of its terms, among those that its own sources hold, which stand in
the sentences retrieved from those sources. It is measured among its own sources, and in the whole.
"""

import sys
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np
from claim_rows import padding, read_rows

from crossgloss import Document
from crossgloss.checking import retrieval
from crossgloss.checking.claims import find_statements
from crossgloss.checking.context import Query, decontextualise
from crossgloss.checking.options import CHECKING_MODEL, ENGLISH_ENCODER
from crossgloss.checking.passages import PassageIndex, Passages, TokenBudget
from crossgloss.models.encoder import Encoder
from crossgloss.nli.loading import load_for_reading

ROWS_OF_A_SET, CLAIMS_OF_A_ROW = 12, 2
Case = tuple[Query, Passages, list[int]]


def cases(data: Path) -> tuple[Passages, list[Case]]:
    sets = defaultdict(dict)
    for row in read_rows(data, "train", "train-2"):
        if row["label"] == "supported" and len(sets[row["dataset"]]) < ROWS_OF_A_SET:
            sets[row["dataset"]].setdefault(row["evidence"][0][:200], row)
    budget = TokenBudget.of(load_for_reading(CHECKING_MODEL, None, "cpu"))
    encoder, documents, found = Encoder(ENGLISH_ENCODER), [Document("", padding(data))], []
    for row in (row for rows in sets.values() for row in rows.values()):
        own = [Document("", text) for text in row["evidence"]]
        alone = PassageIndex(own, "en", cache=True).passages(budget, encoder)
        statements, _ = find_statements(Document("", row["text"]))
        queries = list(decontextualise(statements, row.get("question"), "en", budget.fits_claim))
        ids = list(range(len(documents), len(documents) + len(own)))
        found += [(query, alone, ids) for query in queries[-CLAIMS_OF_A_ROW:]]
        documents += own
    return PassageIndex(documents, "en", cache=True).passages(budget, encoder), found


def measure(whole: Passages, found: list[Case]) -> str:
    figures = []
    for query, alone, ids in found:
        wanted = {term for term in alone.terms(query.hypothesis) if len(alone.rows_with(term))}
        near, far = retrieval.retrieve(alone, query), retrieval.retrieve(whole, query)
        own = [row for row in far.rows if whole.document_ids[row] in ids]
        recalls = (
            len(wanted.intersection(t for row in rows for t in index.term_lists[row])) / len(wanted)
            if wanted
            else np.nan
            for index, rows in [(alone, near.rows), (whole, own)]
        )
        is_cut = len(near.rows) < len(alone)
        lengths = whole.budget.count(near.text) if is_cut else np.nan, whole.budget.count(far.text)
        figures.append([*recalls, len(own) / max(len(far.rows), 1), *lengths])
    line = (
        "recall {:.1%} alone, {:.1%} padded, of which {:.1%} is its own; {:.0f} and {:.0f} tokens"
    )
    return line.format(*np.nanmean(figures, axis=0))


if __name__ == "__main__":
    index, claims = cases(Path(sys.argv[1]))
    print(f"{len(claims)} claims: {measure(index, claims)}", flush=True)
    for name, _, values in (argument.partition("=") for argument in sys.argv[2:]):
        for value in values.split(","):
            with patch.object(retrieval, name, float(value)):
                print(f"{name} {value}: {measure(index, claims)}", flush=True)
