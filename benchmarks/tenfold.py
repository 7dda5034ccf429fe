"""Time and memory of the commands that work on results, at a usual size and at ten times that.

Usage: tenfold.py DATA
"""

import json
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from claim_rows import read_rows
from measuring import CROSSGLOSS, measure, print_header, print_row
from serving import made_up_articles

from crossgloss.nli.options import DEFAULT_MODEL
from crossgloss.review.store import write_draft

DISTINCT_ROWS = 10
CHECK = f"check --model {DEFAULT_MODEL} --input rows.jsonl"
# Each command with its usual size.
COMMANDS = {
    f"{CHECK} -o new.jsonl --baseline old.jsonl --junit j.xml --html p.html": "100 rows",
    "claims compare before.jsonl after.jsonl --html p.html": "1,000 texts",
    "dictionary export d.draft -o out.tsv": "10,000 entries",
    "dictionary export d.draft -o out.tei": "10,000 entries",
    "dictionary export d.draft -o out.html": "10,000 entries",
    "dictionary export d.draft -o out.tei --reverse": "10,000 entries",
    "dictionary evaluate --draft d.draft --test test.tsv": "10,000 entries",
    "explain --input pairs.jsonl -o shap.jsonl --method shap": "8 words",
    "explain --input pairs.jsonl -o ig.jsonl --method integrated-gradients": "8 words",
}


def write_lines(path: Path, rows: list[dict], count: int) -> None:
    lines = (json.dumps(rows[n % len(rows)] | {"id": f"r{n}"}) + "\n" for n in range(count))
    path.write_text("".join(lines))


def write_inputs(data: Path, folder: Path, scale: int) -> None:
    """Repeat a few real rows, whose readings are then cached, and make up a draft."""
    articles = made_up_articles(random.Random(0))[: 10_000 * scale]
    write_draft(folder / "d.draft", articles, languages=("hu", "en-x-made"))
    gold = (f"{entry.source}\t{entry.candidates[1].target}\n" for entry in articles[::10])
    (folder / "test.tsv").write_text("".join(gold))
    rows = random.Random(0).sample(read_rows(data, "dev"), DISTINCT_ROWS)
    write_lines(folder / "rows.jsonl", rows, DISTINCT_ROWS)
    measure(["env", "-C", folder, *CROSSGLOSS, *CHECK.split(), "-o", "few.jsonl"])
    results = list(map(json.loads, (folder / "few.jsonl").read_text().splitlines()))
    write_lines(folder / "rows.jsonl", rows, 100 * scale)
    write_lines(folder / "old.jsonl", results, 100 * scale)
    write_lines(folder / "before.jsonl", results, 1000 * scale)
    write_lines(folder / "after.jsonl", results[::-1], 1000 * scale)
    premise = "A man in a hat plays the guitar. " * scale
    write_lines(folder / "pairs.jsonl", [{"premise": premise, "hypothesis": "A man sleeps."}], 1)


def main(data: Path) -> None:
    cells = {command: [] for command in COMMANDS}
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
            # In a process of its own, since a command's peak memory starts at its parent's.
            pool.submit(write_inputs, data, Path(folder), scale).result()
            for command, own in cells.items():
                cost = measure(["env", "-C", folder, *CROSSGLOSS, *command.split()])
                own.append(f"{cost.cpu_seconds:.1f} s, {cost.peak_megabytes:,.0f} MB")
    print_header("Command", "Usual size", "At that size", "At ten times")
    for command, own in cells.items():
        print_row(command, COMMANDS[command], *own)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
