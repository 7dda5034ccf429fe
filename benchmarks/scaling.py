"""Show how one epoch's time and peak memory grow with the corpus.

Usage: scaling.py DATA

The corpus is all of corpora/hu-*, and then ten varied copies of it. --min-count grows alike, which
holds the vocabulary nearly fixed.
"""

import json
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

from measuring import TRAIN, compile_kernels, measure, print_header, print_row, write_varied_copies

from crossgloss.files.manifest import MANIFEST


def main(data: Path) -> None:
    print_header("Words", "Vocabulary", "CPU s", "CPU s a million words", "Peak MB")
    with tempfile.TemporaryDirectory() as name:
        folder, corpora = Path(name), sorted(data.glob("corpora/hu-*"))
        paths = [folder / path.stem for path in corpora]
        compile_kernels(folder, [])
        for copies in (1, 10):
            # In another process, since a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                words = sum(pool.map(write_varied_copies, corpora, paths, repeat(copies)))
            flags = ["--epochs", 1, "--threads", 1, "--min-count", 5 * copies]
            cost = measure([*TRAIN, *paths, "-o", folder / "vectors", *flags])
            vocabulary = json.loads((folder / "vectors" / MANIFEST).read_text())["words"]
            seconds = f"{cost.cpu_seconds:.0f}", f"{cost.cpu_seconds / words * 1e6:.2f}"
            print_row(f"{words:,}", f"{vocabulary:,}", *seconds, f"{cost.peak_megabytes:.0f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
