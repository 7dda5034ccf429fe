"""Time `check`: a new process to its first verdict, and then many claims with the model loaded.

Usage: python benchmarks/checking_speed.py DATA

Every run has one thread, finds its model prepared, and finds no reading or encoding in the cache:
yours are deleted.
"""

import json
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from claim_rows import read_rows
from measuring import CROSSGLOSS, measure, print_header, print_row

from crossgloss.files.cache import ENCODINGS, READINGS
from crossgloss.files.opening import read_lines

ROOT = Path(__file__).parents[1]
EVERY = 36


def run(folder: Path, rows: list[dict]) -> tuple[float, float, int]:
    """Check rows in a new process, for its CPU seconds, its peak megabytes and its claims."""
    for file in READINGS.path.glob("*.sqlite"):
        file.unlink()
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    files = ["--input", folder / "rows.jsonl", "-o", output := folder / f"{time.time_ns()}.jsonl"]
    cost = measure([*CROSSGLOSS, "check", *files])
    claims = sum(len(json.loads(line)["claims"]) for line in output.read_text().splitlines())
    return cost.cpu_seconds, cost.peak_megabytes, claims


def against_wikipedia(data: Path, evidence: Path, words: int) -> None:
    lines = islice(read_lines(data / "corpora" / "en-wikipedia-1.txt.xz"), words // 10)
    evidence.write_text(" ".join(" ".join(lines).split()[-words:]), "utf-8")
    for file in ENCODINGS.path.glob("*.sqlite"):
        file.unlink()
    summary = ROOT / "examples" / "checking" / "summary.txt"
    cost = measure([*CROSSGLOSS, "check", summary, "--evidence", evidence])
    name = f"Six claims against {words:,} words"
    print_row(name, f"{cost.cpu_seconds:.0f}", f"{cost.peak_megabytes:,.0f}")


if __name__ == "__main__":
    first = {
        "text": "The pool will be closed for repairs.",
        "evidence": (ROOT / "examples" / "checking" / "notice.md").read_text("utf-8"),
    }
    data = Path(sys.argv[1])
    many = read_rows(data, "dev", "dev-2")[::EVERY]
    print_header("`check`", "CPU s", "Peak MB")
    with tempfile.TemporaryDirectory() as name:
        start = min(run(Path(name), [first]) for _ in range(2))
        print_row("To the first verdict", f"{start[0]:.1f}", f"{start[1]:,.0f}")
        seconds, megabytes, claims = run(Path(name), [first, *many])
        each = (seconds - start[0]) / (claims - 1)
        print_row(f"Each of {claims - 1} further claims", f"{each:.2f}", f"{megabytes:,.0f}")
        for words in (20_000, 200_000):
            against_wikipedia(data, Path(name, "evidence.txt"), words)
