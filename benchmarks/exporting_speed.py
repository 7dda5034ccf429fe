"""Time and memory of `dictionary export`, on made-up drafts of 10,000 and 100,000 entries.

Usage: exporting_speed.py [--release SRC]
"""

import argparse
import random
import shutil
import sqlite3
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from measuring import CROSSGLOSS, measure, of_release, print_header, print_row
from serving import made_up_articles

from crossgloss.review.store import write_draft


def write_made_up(folder: Path, entries: int) -> None:
    articles = made_up_articles(random.Random(0))[:entries]
    write_draft(folder / "new.draft", articles, languages=("hu", "en"))
    # With no review and no concordance, the first format differs only by its number.
    with closing(sqlite3.connect(shutil.copy(folder / "new.draft", folder / "old.draft"))) as db:
        db.execute("PRAGMA user_version = 1")


def main(release: Path | None) -> None:
    print_header("Entries", "Format", "CPU s", "Peak MB")
    for entries in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(1) as pool:
            # In a process of its own, since a command's peak memory starts at its parent's.
            pool.submit(write_made_up, folder := Path(name), entries).result()
            for suffix in ("tsv", "tei"):
                export = [*CROSSGLOSS, "dictionary", "export", "-o", folder / f"out.{suffix}"]
                costs = [measure([*export, folder / "new.draft"])]
                if release:
                    costs.append(measure([*of_release(release), *export, folder / "old.draft"]))
                seconds = " / ".join(f"{cost.cpu_seconds:.1f}" for cost in costs)
                memory = " / ".join(f"{cost.peak_megabytes:,.0f}" for cost in costs)
                print_row(f"{entries:,}", suffix.upper(), seconds, memory)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--release", type=Path)
    main(parser.parse_args().release)
