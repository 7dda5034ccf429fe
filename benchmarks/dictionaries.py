"""Score dictionaries on the public test pairs, with each mapping.

Usage: python benchmarks/dictionaries.py DATA --hu V --en V [--sl V --lt V] [--only NAME...]
"""

import argparse
import time
from pathlib import Path
from typing import Any

from crossgloss import evaluate_dictionary, extract_pairs, read_pairs, triangulate_pairs
from crossgloss.report.terminal import percent

MAX_WORDS = 50_000
PAPER = {"mapping": "least-squares", "retrieval": "cosine"}


def runs(data: Path) -> dict[str, tuple[str, str, dict[str, Any]]]:
    """Name each run, with its two languages and the arguments of `evaluate_dictionary`."""
    folder = data / "dictionaries"
    seeds = read_pairs(folder / "hu-en.seeds.tsv")
    fixed = {"seeds": seeds, "test": folder / "hu-en.test.tsv"}
    few = set(list(dict(seeds))[:3000:10])
    few_seeds = {"seeds": [pair for pair in seeds if pair[0] in few]}
    extracted = extract_pairs([data / "parallel" / "tatoeba-hu-en.tsv.xz"])
    variants = {
        "default": {},
        "paper": PAPER,
        "procrustes": {"mapping": "procrustes"},
        "whitened": {"mapping": "whitened"},
        "ridge": {"mapping": "ridge"},
        "rcsls": {"mapping": "rcsls"},
        "self-learning": {"self_learning": True},
        "hunspell": {"spell_source": "hu", "spell_target": "en"},
        "300-seeds": few_seeds,
        "300-seeds-self-learning": few_seeds | {"self_learning": True},
        "identical-self-learning": {"seeds": [], "identical": True, "self_learning": True},
        "extracted": {"seeds": [(pair.source, pair.target) for pair in extracted]},
    }
    found = {name: ("hu", "en", fixed | variant) for name, variant in variants.items()}

    training = read_pairs(folder / "panlex-hu-lt.train.tsv")
    trained = {source.lower() for source, _ in training}
    test = [p for p in read_pairs(folder / "panlex-hu-lt.test.tsv") if p[0].lower() not in trained]
    pivoted = triangulate_pairs(
        [folder / "muse-hu-en.txt", read_pairs(folder / "muse-sl-en.txt", reverse=True)]
    )
    others = {
        ("sl", "en"): {"seeds": folder / "muse-sl-en.txt"},
        ("lt", "en"): {"seeds": folder / "muse-lt-en.txt"},
        ("hu", "lt"): {"seeds": training, "test": test},
        ("hu", "sl"): {"seeds": [(pair.source, pair.target) for pair in pivoted]},
    }
    for languages, arguments in others.items():
        found["-".join(languages)] = (*languages, arguments)
        found["-".join(languages) + "-paper"] = (*languages, arguments | PAPER)
    return found


def report(name: str, source: Path, target: Path, arguments: dict[str, Any]) -> None:
    start = time.process_time()
    result = evaluate_dictionary(source, target, max_words=MAX_WORDS, **arguments)
    score, mapping = result.score, result.mapping
    cells = [
        name,
        f"{mapping.method}, prior {mapping.frequency_prior:g}",
        f"{mapping.seed_report.words:,} seed words",
        f"{score.tested:,} of {score.words:,}",
        *map(percent, score.precision.values()),
        "P@1 interval " + " to ".join(map(percent, score.interval(1))),
        f"not identical {percent(result.variants['without_identical'].precision[1])}",
        f"first only {percent(result.variants['first_only'].precision[1])}",
        f"{time.process_time() - start:.0f} CPU s",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    for row in (*result.cutoffs, *result.promises) if name == "default" else ():
        limit = f"cosine {row.cosine}" if row.cosine else f"promised {percent(row.promised)}"
        shares = map(percent, (row.expected, row.score.precision[1], row.score.precision[5]))
        print(f"    | {limit} | {row.vocabulary:,} | {row.score.tested} | {' | '.join(shares)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    for language in ("hu", "en", "sl", "lt"):
        parser.add_argument(f"--{language}", type=Path, required=language in ("hu", "en"))
    parser.add_argument("--only", nargs="+", metavar="NAME")
    options = vars(parser.parse_args())
    for name, (source, target, arguments) in runs(options["data"]).items():
        if options[source] and options[target] and name in (options["only"] or [name]):
            report(name, options[source], options[target], arguments)
