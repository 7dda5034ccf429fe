"""Run one epoch of any model on several threads."""

import threading
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step
from crossgloss.vectors.training.architectures.base import Tally, VectorModel
from crossgloss.vectors.training.options import Hyperparameters

_SECONDS_BETWEEN_STEPS = 0.25
_LARGEST_SOUND_VALUE = 1e12


def run_epoch(
    model: VectorModel, options: Hyperparameters, epoch: int, threads: int, progress: Progress
) -> Tally:
    """Train on every batch once, in an order drawn from the seed and `epoch`, counted from 0."""
    generator = np.random.default_rng([options.seed, epoch])
    order = generator.permutation(model.batches)
    seeds = generator.integers(2**63, size=model.batches)
    steps = iter(range(model.batches))
    tallies = [Tally()] * threads
    stopping = threading.Event()
    whole_run = options.epochs * model.batches

    def work(thread: int) -> None:
        for step in steps:
            if stopping.is_set():
                return
            before = epoch * model.batches + step
            stage = before / whole_run, (before + 1) / whole_run
            tallies[thread] += model.train_batch(int(order[step]), int(seeds[step]), stage)

    with ThreadPoolExecutor(threads) as pool:
        try:
            running = {pool.submit(work, thread) for thread in range(threads)}
            while running:
                ended, running = wait(running, _SECONDS_BETWEEN_STEPS, FIRST_EXCEPTION)
                for worker in ended:
                    worker.result()
                tally = sum(tallies, Tally())
                done = epoch * model.units + tally.units
                note = f"epoch {epoch + 1}, loss {tally.mean_loss:.3f}"
                progress(Step("Training", done, options.epochs * model.units, model.unit, note))
        finally:
            stopping.set()
    _require_sound(model, tally, epoch)
    return tally


def _require_sound(model: VectorModel, tally: Tally, epoch: int) -> None:
    if not tally.examples:
        raise InputError(
            "no two words share a line once rare and subsampled words are left out; "
            "give a sentence or a paragraph a line, or for a tiny corpus `subsample=0`."
        )
    for table in model.state:
        if not max(table.max(initial=0), -table.min(initial=0)) < _LARGEST_SOUND_VALUE:
            problem = f"training diverged in epoch {epoch + 1}, so no vectors were written"
            raise InputError(f"{problem}; lower `rate`.")
