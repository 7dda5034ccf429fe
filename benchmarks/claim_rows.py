"""The labelled rows that the benchmarks of `check` read, and the unrelated text to pad them."""

import gzip
import json
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from crossgloss.files.opening import read_lines

PADDING_WORDS = 200_000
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


def read_rows(data: Path, *splits: str) -> list[dict]:
    files = (data / "claims" / f"{split}.jsonl.gz" for split in splits)
    return [json.loads(line) for file in files for line in read_lines(file)]


@cache
def padding(data: Path) -> str:
    lines, words = [], 0
    for line in read_lines(data / "corpora" / "en-wikipedia-1.txt.xz"):
        lines.append(line)
        if (words := words + len(line.split())) >= PADDING_WORDS:
            break
    return "\n\n".join(lines)
