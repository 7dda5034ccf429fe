"""Turn the train and dev rows into claims to learn from, with the premises that `check` serves."""

import json
import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from claim_rows import buried, prose, read_rows

from crossgloss import Document
from crossgloss.checking.claims import find_statements
from crossgloss.checking.context import Query, decontextualise
from crossgloss.checking.passages import PassageIndex, Passages, TokenBudget
from crossgloss.checking.premises import Premise
from crossgloss.checking.retrieval import retrieve
from crossgloss.files.opening import read_lines
from crossgloss.models.encoder import Encoder
from crossgloss.text.words import tokenize

# How many rows of each training set are read, unless all are. A pass takes up to two seconds.
ROWS = {
    "begin": 500, "defacto": 600, "expertqa": 250, "fever-symmetric": 300, "fm2": 450,
    "infotabs": 450, "quintd": 200, "ragtruth-data2txt": 200, "scitab": 100, "summedits": 300,
    "tabfact": 150, "wice": 200, "wice-subclaim": 80, "hurte": 600,
}  # fmt: skip
# Most sentences of a long text are supported, so of those only some are read.
SUPPORTED_OF_A_TEXT = 1.5
# In these sets an unsupported claim is of one kind.
KINDS = dict.fromkeys(["fever-symmetric", "fm2", "tabfact"], "contradicted")
KINDS |= dict.fromkeys(["wice", "expertqa", "unrelated"], "not_found")
PLAIN_PAIRS, UNRELATED_PAIRS = 200, 150


@dataclass
class Example:
    """One claim of a `row`, among `siblings` in all, with a mark for each token if any is known.

    `supported` is None if its text is unsupported and nobody said where.
    """

    row: dict
    passages: Passages
    query: Query
    premise: Premise
    siblings: int
    supported: bool | None
    marks: np.ndarray | None


def share(key: str) -> float:
    """Give a number from 0 to 1 that looks random, and is the same on every run."""
    return zlib.crc32(key.encode()) / 2**32


def dev_rows(data: Path) -> list[dict]:
    return [row | {"split": "dev"} for row in read_rows(data, "dev", "dev-2")]


def training_rows(data: Path, *, hungarian: bool) -> list[dict]:
    """List rows so that any first part has the sets in proportion, and their labels balanced."""
    groups: dict[tuple[str, str], list[dict]] = {}
    made = [*_plain(data), *_unrelated(data), *(_hungarian(data) if hungarian else ())]
    for row in [*read_rows(data, "train", "train-2"), *made]:
        groups.setdefault((row["dataset"], row["label"]), []).append(row | {"split": "train"})
    placed = []
    for (name, _), rows in groups.items():
        kept = sorted(rows, key=lambda row: share(row["id"]))[: ROWS.get(name, 10**6) // 2]
        placed += [(at / len(kept), row) for at, row in enumerate(kept)]
    return [row for _, row in sorted(placed, key=lambda item: item[0])]


def examples_of(row: dict, budget: TokenBudget, encoder: Encoder) -> Iterator[Example]:
    language, spans = row.get("language", "en"), row.get("spans")
    statements, _ = find_statements(Document("text", row["text"]), language)
    documents = [Document("", text) for text in row["evidence"]]
    passages = PassageIndex(documents, language, cache=True).passages(budget, encoder)
    for query in decontextualise(statements, row.get("question"), language, budget.fits_claim):
        said, marks = query.statement, None
        supported = row["label"] == "supported" or (False if len(statements) == 1 else None)
        if spans:
            places = (said.locate(token.start, token.end) for token in tokenize(said.normalised))
            marks = np.array([any(a < e and s < b for a, b in spans) for s, e in places])
            supported = not marks.any() and len(statements) > 1
        elif supported:
            marks = np.zeros(len(tokenize(said.normalised)), bool)
        is_spared = supported and share(said.text) > SUPPORTED_OF_A_TEXT / len(statements)
        if row["split"] == "train" and (supported is None or is_spared):
            continue
        if (premise := retrieve(passages, query)).rows:
            yield Example(row, passages, query, premise, len(statements), supported, marks)


def kind_of(example: Example) -> str | None:
    """Say whether an unsupported claim is known to be contradicted or not_found."""
    kind = example.row.get("verdict") or KINDS.get(example.row["dataset"])
    return kind if example.supported is False else None


def _row(dataset: str, number: int, evidence: list[str], text: str, verdict: str) -> dict:
    label = "supported" if verdict == "supported" else "unsupported"
    fields = {"text": text, "evidence": evidence, "label": label, "verdict": verdict}
    return {"id": f"{dataset}-{number}", "dataset": dataset, **fields}


def _plain(data: Path) -> Iterator[dict]:
    """Give short claims with all three verdicts, and claims that drop a hedge or a condition."""
    sets = {"plain": [*prose("dev"), *buried(data, "dev", PLAIN_PAIRS)], "hedges": prose("hedges")}
    for name, cases in sets.items():
        for number, (evidence, claim, verdict) in enumerate(cases):
            yield _row(name, number, [evidence], claim, verdict)


def _unrelated(data: Path) -> Iterator[dict]:
    """Pair claims with other rows' evidence, which NLI models mostly call a contradiction."""
    rows = [r for r in read_rows(data, "train-2") if r["dataset"] in ("begin", "fm2", "infotabs")]
    drawn = random.Random(0).sample(rows, 2 * UNRELATED_PAIRS)
    for number, (one, other) in enumerate(zip(drawn[::2], drawn[1::2], strict=True)):
        yield _row("unrelated", number, other["evidence"], one["text"], "not_found")


def _hungarian(data: Path) -> Iterator[dict]:
    for number, pair in enumerate(map(json.loads, read_lines(data / "nli/hu-rte-train.jsonl.gz"))):
        verdict = "supported" if pair["label"] == "entailment" else ""
        yield _row("hurte", number, [pair["premise"]], pair["hypothesis"], verdict) | {
            "language": "hu"
        }
