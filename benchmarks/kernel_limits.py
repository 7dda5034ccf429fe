"""How near each training kernel comes to what this core can do.

Usage: kernel_limits.py DATA

The limit of arithmetic is the fastest float32 matrix product of the BLAS, so OPENBLAS_CORETYPE must
not hold that to older instructions. A kernel is credited with the multiply-adds that its model
needs, and not with padding. The limit of memory is the time to change a row drawn from a table of
the same size, with all addresses known ahead. A kernel is credited with the rows that it must bring
in, drawn by the same frequencies.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from crossgloss.core.progress import no_progress
from crossgloss.kernels.batches import draw_batch, train_on
from crossgloss.kernels.compiling import kernel
from crossgloss.kernels.glove import train_records
from crossgloss.kernels.rows import add_fetching, padded_zeros, row_address
from crossgloss.vectors.training.architectures.glove import GloveModel
from crossgloss.vectors.training.architectures.word2vec import WindowModel
from crossgloss.vectors.training.corpus.encoded import encode_corpus
from crossgloss.vectors.training.corpus.sources import Sources
from crossgloss.vectors.training.options import TrainingOptions

MODELS = {
    "Skip-gram": {},
    "CBOW": {"architecture": "cbow"},
    "Hierarchical softmax": {"hs": True, "negative": 0},
    "Subwords": {"subwords": True},
}
TOKENS = 500_000


def seconds(call: Callable[[], object], tries: int = 3) -> float:
    times = []
    for _ in range(tries):
        start = time.thread_time()
        call()
        times.append(time.thread_time() - start)
    return min(times)


@kernel
def change_rows(table: np.ndarray, rows: np.ndarray) -> None:
    for at in range(len(rows) - 8):
        row, upcoming = row_address(table, rows[at]), row_address(table, rows[at + 8])
        add_fetching(row, row_address(table, 0), 0, upcoming, table.strides[0])


def memory_seconds(rows: np.ndarray, dim: int) -> float:
    table = padded_zeros(rows.max() + 1, dim)
    return seconds(partial(change_rows, table, rows.astype(np.int64)))


def window_work(
    model: WindowModel, tokens: np.ndarray, dim: int
) -> tuple[float, float, np.ndarray]:
    """Give the kernel's seconds, its multiply-adds, and the rows that it needs in their order."""
    windows = draw_batch(tokens, model.sampling, 0, (0.5, 0.5))
    parts, chunk, outputs, shape = model.arrays
    words, size = windows.words, len(model.sampling.keep)
    contexts = windows.stops - windows.starts - 1
    if len(outputs.turns):
        targets = np.diff(outputs.path_starts)[words]
        paths = np.split(outputs.turns >> 1, outputs.path_starts[1:-1])
        needed = [paths[word] for word in words]
    else:
        targets = 1 + model.sampling.negative
        needed = np.column_stack((words, windows.negatives[:, : model.sampling.fresh]))
    inputs = words[:, None]
    if chunk:
        every, keys = np.split(parts.rows, parts.starts[1:-1]), np.arange(len(words)) // chunk
        firsts = set(np.unique(keys * size + words, return_index=True)[1].tolist())
        inputs = [every[word][: None if at in firsts else 0] for at, word in enumerate(words)]
    rows = np.concatenate([x for a, b in zip(inputs, needed, strict=True) for x in (a + size, b)])
    steps = 3 * targets + 2 * contexts if shape.pooled else 3 * targets * contexts
    adds = (steps * (contexts > 0)).sum() + 2 * sum(map(len, inputs)) * bool(chunk)
    return seconds(partial(train_on, windows, *model.arrays)), dim * adds, rows


def glove_work(model: GloveModel, dim: int) -> tuple[float, float, np.ndarray]:
    starts = range(0, len(model._records), len(model._records) // 30)
    records = np.concatenate([model._records.read(start, start + (1 << 14)) for start in starts])
    records.flags.writeable = False
    rows = 2 * np.column_stack((records["row"], records["column"] + len(model.state[1]) // 2))
    took = seconds(partial(train_records, records, False, *model.state, 0.05))
    return took, 9 * dim * len(records), np.stack((rows, rows + 1), axis=-1).ravel()


def main(data: Path) -> None:
    square = np.ones((1500, 1500), np.float32)
    print("| Kernel | d | Of arithmetic | Of memory | Limit, GFLOP/s |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
        sources, folder = Sources.of(data / "corpora/en-wikipedia-1.txt.xz"), Path(name)
        corpus = encode_corpus(sources, folder, TrainingOptions(), no_progress)
        for dim in (100, 300):
            for title in [*MODELS, "GloVe"]:
                if title in MODELS:
                    model = WindowModel(
                        corpus, TrainingOptions(dim=dim, subsample=1e-4, **MODELS[title])
                    )
                    took, adds, rows = window_work(model, corpus.tokens.read(0, TOKENS), dim)
                else:
                    options = TrainingOptions(architecture="glove", dim=dim)
                    took, adds, rows = glove_work(
                        GloveModel(corpus, options, folder, no_progress), dim
                    )
                peak = len(square) ** 3 / seconds(lambda: square @ square)
                shares = f"{adds / peak / took:.0%} | {memory_seconds(rows, dim) / took:.0%}"
                print(f"| {title} | {dim} | {shares} | {2 * peak / 1e9:.0f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
