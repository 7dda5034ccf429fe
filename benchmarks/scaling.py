"""Show how one epoch's time and peak memory grow with the corpus.

Usage: scaling.py DATA

The corpus is all of corpora/hu-*, then ten copies of it, each with its lines in another order and
a tenth of its words left out. --min-count grows alike, which holds the vocabulary nearly fixed.
"""

import json
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measuring import TRAIN, compile_kernels, measure

from crossgloss.files.manifest import MANIFEST
from crossgloss.files.opening import read_lines

COPIES = 10


def write_copies(data: Path, paths: list[Path]) -> list[int]:
    lines = [line for path in sorted(data.glob("corpora/hu-*")) for line in read_lines(path)]
    chance = random.Random(0)
    sizes = []
    for path in paths:
        chance.shuffle(lines)
        sizes.append(0)
        with path.open("w", encoding="utf-8") as file:
            for words in map(str.split, lines):
                del words[chance.randrange(10) :: 10]
                sizes[-1] += len(words)
                file.write(" ".join(words) + "\n")
    return sizes


def main(data: Path) -> None:
    print("| Words | Vocabulary | CPU s | CPU s a million words | Peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = [folder / f"{copy}.txt" for copy in range(COPIES)]
        # In another process, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            sizes = pool.submit(write_copies, data, paths).result()
        compile_kernels(folder, [])
        for copies in (1, COPIES):
            flags = ["--epochs", 1, "--threads", 1, "--min-count", 5 * copies]
            cost = measure([*TRAIN, *paths[:copies], "-o", folder / "vectors", *flags])
            words = sum(sizes[:copies])
            vocabulary = json.loads((folder / "vectors" / MANIFEST).read_text())["words"]
            seconds = f"{cost.cpu_seconds:.0f} | {cost.cpu_seconds / words * 1e6:.2f}"
            print(f"| {words:,} | {vocabulary:,} | {seconds} | {cost.peak_megabytes:.0f} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
