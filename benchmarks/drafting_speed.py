"""Time the Hungarian to English draft: from an empty cache, after a review, and at ten times.

Usage: drafting_speed.py DATA ENGLISH_VECTORS [--release SRC] [--copies 1 10]

Every run is held to one core, and has a cache of its own. The hub's files are those of your cache.
"""

import argparse
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

from huggingface_hub.constants import HF_HOME
from measuring import CROSSGLOSS, measure, of_release, print_header, print_row, write_varied_copies

from crossgloss import Draft

REVIEWED = 300


def draft(name: str, flags: list[object], folder: Path, release: Path | None = None) -> None:
    cache = ["env", f"XDG_CACHE_HOME={folder / 'cache'}", f"HF_HOME={HF_HOME}"]
    command = [*cache, *of_release(release), *CROSSGLOSS, "dictionary", "draft", *flags]
    cost = measure([*command, "-o", folder / "hu-en.draft"])
    print_row(name, f"{cost.cpu_seconds:,.0f}", f"{cost.peak_megabytes:,.0f}")


def review(path: Path) -> None:
    """Decide on the first translations of some new entries, as their confidence suggests."""
    reviewed = Draft(path)
    for entry in reviewed.entries(kind="new", limit=REVIEWED).entries:
        first = entry.candidates[0]
        reviewed.decide(
            entry.id, first.target, "accepted" if first.confidence > 0.7 else "rejected"
        )


def main(data: Path, english: Path, release: Path | None, copies: list[int]) -> None:
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    corpora = sorted(data.glob("corpora/hu-*"))
    parallel = sorted([*data.glob("parallel/*-hu-en.*"), *data.glob("parallel/*-en-hu-sl-lt.*")])
    common = ["--languages", "hu,en", "--target-vectors", english]
    common += ["--seeds", data / "dictionaries/hu-en.seeds.tsv"]
    treebank = ["--source-treebank", data / "treebanks/hu_szeged-ud.conllu.xz"]

    def flags(texts: list[Path]) -> list[object]:
        kinds = ["--source"] * len(corpora) + ["--parallel"] * len(parallel)
        return [*common, *(part for pair in zip(kinds, texts, strict=True) for part in pair)]

    print_header("`dictionary draft`", "CPU s", "Peak MB")
    if release:
        with tempfile.TemporaryDirectory() as name:
            draft(
                "The release, with an empty cache", flags(corpora + parallel), Path(name), release
            )
    for times in copies:
        with tempfile.TemporaryDirectory() as name:
            folder, texts, size = Path(name), corpora + parallel, ""
            if times > 1:
                originals, texts = texts, [folder / path.stem for path in texts]
                # In another process, since a child's peak memory starts from its parent's.
                with ProcessPoolExecutor(1) as pool:
                    words = sum(pool.map(write_varied_copies, originals, texts, repeat(times)))
                size = f", from {words / 1e6:.0f} million words"
            draft(f"With an empty cache{size}", flags(texts) + treebank, folder)
            review(folder / "hu-en.draft")
            draft(f"Again after {REVIEWED} decisions{size}", flags(texts) + treebank, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("english", type=Path)
    parser.add_argument("--release", type=Path)
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    main(**vars(parser.parse_args()))
