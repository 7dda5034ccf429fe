"""Time `check`: a new process to its first verdict, and then many claims with the model loaded.

Usage: python benchmarks/checking_speed.py DATA [SOURCE_FOLDER ...]

Each folder holds a version of the package, such as the `src` of an earlier release. Every run has
one thread, finds its model prepared, and finds no reading in the cache: yours are deleted.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from claim_rows import read_rows
from measuring import measure

from crossgloss.files.cache import READINGS

ROOT = Path(__file__).parents[1]
EVERY = 36


def run(source: object, folder: Path, rows: list[dict]) -> tuple[float, float, int]:
    """Check rows in a new process, for its CPU seconds, its peak megabytes and its claims."""
    for file in READINGS.path.glob("*.sqlite"):
        file.unlink()
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    files = ["--input", folder / "rows.jsonl", "-o", output := folder / f"{time.time_ns()}.jsonl"]
    cost = measure(
        ["env", f"PYTHONPATH={source}", sys.executable, "-m", "crossgloss", "check", *files]
    )
    claims = sum(len(json.loads(line)["claims"]) for line in output.read_text().splitlines())
    return cost.cpu_seconds, cost.peak_megabytes, claims


if __name__ == "__main__":
    first = {
        "text": "The pool will be closed for repairs.",
        "evidence": (ROOT / "examples" / "checking" / "notice.md").read_text("utf-8"),
    }
    many = read_rows(Path(sys.argv[1]), "dev", "dev-2")[::EVERY]
    for source in sys.argv[2:] or [ROOT / "src"]:
        with tempfile.TemporaryDirectory() as name:
            start = min(run(source, Path(name), [first]) for _ in range(2))
            seconds, megabytes, claims = run(source, Path(name), [first, *many])
        each = (seconds - start[0]) / (claims - 1)
        print(f"{source}: first verdict {start[0]:.1f} s, {megabytes:,.0f} MB at most")
        print(f"  {each:.2f} s for each of {claims - 1} claims", flush=True)
