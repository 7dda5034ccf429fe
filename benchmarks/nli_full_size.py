"""Time and memory until training runs on as many pairs as SNLI has.

Usage: python benchmarks/nli_full_size.py DATA VECTORS
The file is the training part of SNLI, repeated to 550,000 rows.
"""

import argparse
import resource
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

from crossgloss import Step, train_classifier
from crossgloss.files.opening import read_lines

PAIRS = 550_000


def stop_once_training(step: Step) -> None:
    if step.task.startswith("Epoch") and step.done >= 640:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{step.done} of {step.total:,} pairs trained, {step.note}")
        print(f"after {time.process_time():.0f} CPU seconds, with a peak of {peak:.1f} GB")
        raise KeyboardInterrupt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("vectors")
    options = parser.parse_args()
    lines = islice(cycle(read_lines(options.data / "nli" / "snli-train-part.jsonl.gz")), PAIRS)
    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        with Path(folder, "train.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
        train_classifier(
            file.name,
            Path(folder, "model"),
            dev=options.data / "nli" / "esnli-dev-3annotators.jsonl.gz",
            vectors=options.vectors,
            architecture="lstm",
            progress=stop_once_training,
        )


if __name__ == "__main__":
    main()
