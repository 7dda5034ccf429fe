"""Time a check of 200 rows with no reading cached, and then a rerun in which 5 have changed.

Usage: python benchmarks/rerun.py DATA FOLDER

Both runs have one thread and find their models prepared. Your cached readings and encodings are
deleted. The results stay in FOLDER, and show how many claims `--llm` would ask about.
"""

import json
import random
import sys
from pathlib import Path

from claim_rows import read_rows
from measuring import measure

from crossgloss.files.cache import ENCODINGS, READINGS

ROWS, CHANGED = 200, 5


def run(folder: Path, name: str, rows: list[dict]) -> float:
    """Check rows in a new process, for its seconds on the clock."""
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    files = ["--input", folder / "rows.jsonl", "-o", folder / f"{name}.jsonl"]
    return measure([sys.executable, "-m", "crossgloss", "check", *files]).wall_seconds


if __name__ == "__main__":
    folder = Path(sys.argv[2])
    folder.mkdir(exist_ok=True)
    rows = random.Random(0).sample(read_rows(Path(sys.argv[1]), "dev", "dev-2"), ROWS + CHANGED)
    run(folder, "prepared", [{"text": "The pool is shut.", "evidence": "It is open. " * 200}])
    for area in (ENCODINGS, READINGS):
        for file in area.path.glob("*.sqlite"):
            file.unlink()
    first = run(folder, "first", rows[:ROWS])
    again = run(folder, "again", rows[ROWS:] + rows[CHANGED:ROWS])
    print(f"first run {first:.1f} s, rerun {again:.1f} s: {again / first:.1%}")
