"""Time exact retrieval against a bare matrix product, or measure a whole build's memory.

Usage: python benchmarks/retrieval.py [--memory SOURCE_WORDS TARGET_WORDS]
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measuring import measure, print_header, print_row

from crossgloss import Vectors
from crossgloss.dictionary.mapping.retrieval import Retriever, measure_hubness, penalties

DIM = 300
QUERIES, TARGETS = 10_000, 200_000
SEEDS = 5000
COMMAND = [sys.executable, "-m", "crossgloss", "dictionary", "build"]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def bare_product(queries: np.ndarray, targets: np.ndarray, block: int) -> float:
    """Time the product alone, a block of queries at a time, into memory that is already mapped."""
    scores = np.ones((block, len(targets)), np.float32)

    def multiply() -> None:
        for start in range(0, len(queries), block):
            part = queries[start : start + block]
            np.matmul(part, targets.T, out=scores[: len(part)])

    return seconds(multiply)


def compare_speed(targets: np.ndarray) -> None:
    queries = np.random.default_rng(1).standard_normal((QUERIES, DIM), np.float32)
    measure_hubness(targets[:2000], targets[:2000])  # Loads the kernel.
    bare = bare_product(queries, targets, 2500)
    penalty = penalties(np.arange(len(targets)), None, 0.01)
    passes = {
        "bare product": bare,
        "hubness": seconds(lambda: measure_hubness(queries, targets)),
        "csls or cosine": seconds(lambda: Retriever(targets, "csls", penalty).search(queries, 10)),
        "euclidean": seconds(lambda: Retriever(targets, "euclidean", penalty).search(queries, 10)),
    }
    threads = os.environ.get("OPENBLAS_NUM_THREADS", "all")
    print(f"{len(queries):,} by {len(targets):,}, d {DIM}, threads: {threads}")
    for name, taken in passes.items():
        print(f"| {name} | {taken:.1f} s | {bare / taken:.0%} |")


def measure_memory(targets: np.ndarray, sizes: list[int]) -> None:
    noise = np.random.default_rng(1).standard_normal(targets.shape, np.float32)
    words = [f"w{number}" for number in range(len(targets))]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Vectors(words, targets + 2 * noise).head(sizes[0]).save(folder / "source")
        Vectors(words, targets).head(sizes[1]).save(folder / "target")
        (folder / "seeds").write_text("".join(f"{word}\t{word}\n" for word in words[:SEEDS]))
        files = [folder / "source", folder / "target", "--seeds", folder / "seeds"]
        cost = measure([*COMMAND, *files, "-o", folder / "out.tsv"])
    beyond = cost.peak_megabytes - sum(sizes) * targets[0].nbytes / 2**20
    print_header("Words of each side", "CPU s", "Peak MB beyond the vectors")
    print_row(sizes, f"{cost.cpu_seconds:.0f}", f"{beyond:,.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", type=int, nargs=2, metavar=("SOURCE_WORDS", "TARGET_WORDS"))
    sizes = parser.parse_args().memory
    matrix = np.random.default_rng(0).standard_normal((max(sizes or [TARGETS]), DIM), np.float32)
    if sizes:
        measure_memory(matrix, sizes)
    else:
        compare_speed(matrix)
