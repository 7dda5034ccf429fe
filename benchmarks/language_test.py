"""Measure how often the test of language errs, on samples of dictionaries and message catalogues.

Usage: python benchmarks/language_test.py DATA [--catalogues /usr/share/locale]
"""

import argparse
import logging
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from crossgloss import InputError, read_pairs, read_parallel
from crossgloss.text.language_id import runs_backwards

# None of these was used to choose the threshold.
DICTIONARIES = (
    *("wiktionary-hu-en.tsv", "wiktionary-lt-en.tsv", "wiktionary-sl-en.tsv"),
    *("wiktionary-de-en.tsv.xz", "eurovoc-hu-lt.tsv", "panlex-hu-fi.train.tsv"),
)
SAMPLES = 100


def outcome(pairs: Sequence[Sequence[str]], languages: Sequence[str]) -> str:
    try:
        return "turned" if runs_backwards(pairs, languages, None) else "kept"
    except InputError:
        return "refused"


def on_dictionaries(folder: Path) -> None:
    chance = random.Random(0)
    files = {name: read_pairs(folder / name) for name in DICTIONARIES}
    for size in (3, 10, 30, 100):
        found = {case: Counter[str]() for case in ("right", "backwards", "another language")}
        for name, pairs in files.items():
            source, target = name.partition(".")[0].split("-")[1:]
            for sample in (chance.sample(pairs, size) for _ in range(SAMPLES)):
                found["right"][outcome(sample, (source, target))] += 1
                found["backwards"][outcome(sample, (target, source))] += 1
                found["another language"][outcome(sample, ("pl", target))] += 1
        print(f"{size} pairs:", {case: dict(counts) for case, counts in found.items()})


def on_catalogues(folder: Path) -> None:
    found, languages = Counter[str](), set()
    for path in sorted(folder.glob("*/LC_MESSAGES/*.mo")):
        language = path.parts[-3]
        if path.is_symlink() or "@" in language or language.startswith("en"):
            continue
        try:
            pairs = [texts for _, *texts in read_parallel(path)]
        except InputError:
            continue
        languages.add(language)
        found[result := outcome(pairs, ("en", language))] += 1
        if result != "kept":
            print(result, language, path.name)
    print(f"Catalogues in {len(languages)} locales:", dict(found))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--catalogues", type=Path, default="/usr/share/locale")
    options = parser.parse_args()
    logging.disable()
    on_dictionaries(options.data / "dictionaries")
    on_catalogues(options.catalogues)
