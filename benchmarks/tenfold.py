"""Time and memory of `check`, `dictionary draft` and `export`, at a usual size and at ten times it.

Usage: python benchmarks/tenfold.py DATA
"""

import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

from measuring import measure
from serving import made_up_articles

from crossgloss.files.opening import read_lines
from crossgloss.review.store import write_draft

SUMMARY = Path(__file__).parents[1] / "examples" / "checking" / "summary.txt"


def report(name: str, *arguments: object) -> None:
    cost = measure([sys.executable, "-m", "crossgloss", *arguments])
    print(f"| {name} | {cost.cpu_seconds:.1f} | {cost.peak_megabytes:,.0f} |", flush=True)


def check(data: Path, folder: Path, words: int) -> None:
    lines = islice(read_lines(data / "corpora" / "en-wikipedia-1.txt.xz"), words)
    (folder / "evidence.txt").write_text(" ".join(" ".join(lines).split()[-words:]))
    report(f"check, {words:,} words", "check", SUMMARY, "--evidence", folder / "evidence.txt")


def draft(data: Path, folder: Path, pairs: int) -> None:
    """Join real sentence pairs two at a time, so that no row repeats."""
    lines = read_lines(data / "parallel" / "tatoeba-hu-en.tsv.xz")
    real, draw = [line.split("\t")[:2] for line in lines], random.Random(0)
    with (folder / "pairs.tsv").open("w", encoding="utf-8") as file:
        for _ in range(pairs):
            print(*map(" ".join, zip(*draw.sample(real, 2), strict=True)), sep="\t", file=file)
    flags = ["--languages", "hu,en", "--encoder", "none", "--parallel", folder / "pairs.tsv"]
    report(
        f"draft, {pairs:,} pairs", "dictionary", "draft", *flags, "-o", folder / f"{pairs}.draft"
    )


def write_made_up(path: Path, entries: int) -> None:
    write_draft(path, made_up_articles(random.Random(0))[:entries], languages=("hu", "en"))


def export(folder: Path, entries: int) -> None:
    path = folder / f"made-{entries}.draft"
    # In a process of its own, since a command's peak memory starts at its parent's.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write_made_up, path, entries).result()
    for suffix in ("tei", "tsv"):
        output = folder / f"out.{suffix}"
        report(f"export, {entries:,} entries, {suffix}", "dictionary", "export", path, "-o", output)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for times in (1, 10):
            check(Path(sys.argv[1]), Path(scratch), 20_000 * times)
            draft(Path(sys.argv[1]), Path(scratch), 100_000 * times)
            export(Path(scratch), 10_000 * times)
