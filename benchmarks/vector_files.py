"""Time loading text vectors and scoring analogies beside gensim, and time `--help`.

Usage: vector_files.py DATA

The calls are timed in one process on one thread, after the imports and a call on a toy file.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from subprocess import DEVNULL, run
from typing import Any

from gensim.models import KeyedVectors
from threadpoolctl import threadpool_limits

import crossgloss


def timed(
    call: Callable[[], Any], clock: Callable[[], float] = time.process_time
) -> tuple[Any, float]:
    start = clock()
    result = call()
    return result, clock() - start


def main(data: Path) -> None:
    questions = data / "analogies/questions-words.txt"
    trained = crossgloss.train_vectors(data / "corpora/en-wikipedia-1.txt.xz", epochs=2)
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        path = Path(folder, "vectors.txt")
        trained.head(500).save(path)
        crossgloss.score_analogies(path, questions)
        trained.save(path)
        ours, our_loading = timed(lambda: crossgloss.Vectors.load(path))
        theirs, their_loading = timed(lambda: KeyedVectors.load_word2vec_format(path))
        scores, our_scoring = timed(lambda: crossgloss.score_analogies(ours, questions))
        (_, sections), their_scoring = timed(lambda: theirs.evaluate_word_analogies(questions))

    print("| Task | crossgloss, CPU s | gensim, CPU s | Times ours |\n|---|---|---|---|")
    for task, us, them in (
        (f"Load {len(ours):,} x {ours.dim} from text", our_loading, their_loading),
        (f"Answer {scores.total.answerable:,} analogies", our_scoring, their_scoring),
    ):
        print(f"| {task} | {us:.2f} | {them:.2f} | {them / us:.1f} |")
    print(f"Right answers: ours {scores.total.correct}, gensim's {len(sections[-1]['correct'])}.")
    command = [sys.executable, "-m", "crossgloss", "--help"]
    walls = [timed(lambda: run(command, stdout=DEVNULL), time.perf_counter)[1] for _ in range(5)]
    print(f"--help: {sorted(walls)[2]:.2f} s, the median wall time of five.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
