"""`train_vectors`: the whole way from text to saved vectors."""

import logging
import tempfile
import threading
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.files.opening import FilePath, require_encoding
from crossgloss.files.output import scratch_folder
from crossgloss.vectors.formats.storage import (
    choose_format,
    require_vectors_output,
    require_writable_words,
)
from crossgloss.vectors.training.architectures.base import Tally, VectorModel
from crossgloss.vectors.training.checkpoint import VectorCheckpoint, inherit, known_vectors, merge
from crossgloss.vectors.training.corpus.encoded import Corpus, encode_corpus, splitting_of
from crossgloss.vectors.training.corpus.sources import Sources, Text
from crossgloss.vectors.training.options import (
    Architecture,
    GloveVectors,
    Hyperparameters,
    TrainingOptions,
)
from crossgloss.vectors.training.trainers import TRAINERS
from crossgloss.vectors.vectors import Vectors, VectorSource, as_vectors

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_STEPS = 0.25
_LARGEST_SOUND_VALUE = 1e12


@takes(TrainingOptions)
def train_vectors(
    corpus: Text,
    *,
    output: FilePath | None = None,
    architecture: Architecture = "skipgram",
    dim: int | None = None,
    window: int | None = None,
    epochs: int | None = None,
    min_count: int | None = None,
    max_words: int | None = None,
    rate: float | None = None,
    negative: int | None = None,
    hs: bool = False,
    subsample: float | None = None,
    subwords: bool = False,
    min_ngram: int | None = None,
    max_ngram: int | None = None,
    x_max: float | None = None,
    alpha: float | None = None,
    glove_vectors: GloveVectors | None = None,
    memory: float = 4.0,
    seed: int = 0,
    threads: int | None = None,
    pretokenized: bool = False,
    keep_case: bool = False,
    phrases: bool = False,
    lemmas: bool = False,
    language: str | None = None,
    field: str | None = None,
    corpus_format: str | None = None,
    from_vectors: VectorSource | None = None,
    output_format: str | None = None,
    encoding: str | None = None,
    resume: bool = False,
    progress: Progress = no_progress,
) -> Vectors:
    """Train word vectors on raw text.

    One thread and one seed give the same bytes; more threads do not. None stands for the default
    of the chosen architecture.

    Args:
        corpus: A file of any format that `read_corpus` reads, a folder or an open file; several
            of those; or an iterable of raw sentences or of token lists.
        output: Where to save the vectors. A stopped run goes on from a checkpoint beside them.

    Returns:
        The vectors, the most frequent word first.

    Example:
        ```python
        vectors = crossgloss.train_vectors("hungarian.txt", output="hu", subwords=True)
        vectors.nearest("kutya")
        ```
    """
    options = TrainingOptions.among(locals())
    require_encoding(encoding)
    sources = Sources.of(corpus)
    _check_paths(sources, output, options)
    earlier = None if from_vectors is None else as_vectors(from_vectors, encoding=encoding)
    if earlier is not None:
        options = inherit(options, earlier)
    splitting = splitting_of(sources, options)
    deciding = options.deciding() | asdict(splitting) | {"from_vectors": earlier and earlier.space}
    if not resume:
        # With `resume`, a run that names none takes the stopped run's.
        deciding["subsample"] = options.subsample
    checkpoint = None if output is None else VectorCheckpoint(Path(output).absolute(), deciding)

    # Beside the output there is room for the encoded corpus; a temporary folder may be memory.
    scratch = scratch_folder(checkpoint.path, "corpus") if checkpoint else None
    with scratch or tempfile.TemporaryDirectory(prefix="crossgloss-") as name:
        folder = Path(name)
        encoded = encode_corpus(sources, folder, options, progress, earlier or ())
        if output is not None:
            require_writable_words(encoded.words, output, choose_format(output, output_format))
        if checkpoint and options.applies("subsample"):
            words = int(encoded.counts.sum())
            subsample = checkpoint.settle_subsample(options.threshold(words), words)
            options = options.model_copy(update={"subsample": subsample})
        model = resolve_name(TRAINERS[options.architecture].model)(
            encoded, options, folder, progress
        )
        try:
            _train(model, encoded, options, earlier, checkpoint, progress)
        finally:
            if checkpoint:
                checkpoint.wait()

    matrix, ngrams = model.result()
    vectors = Vectors(
        encoded.words, matrix, counts=encoded.counts, subwords=ngrams, splitting=splitting
    )
    if earlier is not None:
        vectors = merge(earlier, vectors)
    if output is not None and checkpoint:
        vectors.save(output, output_format=output_format)
        checkpoint.remove()
    return vectors


def _check_paths(sources: Sources, output: FilePath | None, options: TrainingOptions) -> None:
    if output is not None:
        earlier = [path for path in [options.from_vectors] if isinstance(path, str | PathLike)]
        require_vectors_output(output, [*sources.paths, *earlier], options.output_format)
    elif options.resume:
        raise InputError("`resume` needs the `output` of the run that was stopped.")
    elif options.output_format:
        raise InputError("`output_format` needs an `output`.")


def _train(
    model: VectorModel,
    corpus: Corpus,
    options: TrainingOptions,
    earlier: Vectors | None,
    checkpoint: VectorCheckpoint | None,
    progress: Progress,
) -> None:
    threads = options.workers
    done = checkpoint.restore(model.state, corpus.checksum) if checkpoint else 0
    if earlier is not None and not done:
        # No file keeps the other half of a model, its output vectors or its biases. A first pass
        # fits those to the earlier vectors, and what it did to these is undone.
        known = known_vectors(earlier, corpus.words)
        model.start_from(*known, earlier.subwords)
        run_epoch(model, options, 0, threads, lambda step: progress(replace(step, task="Fitting")))
        model.start_from(*known, earlier.subwords)
    logger.info("Training on %d thread%s.", threads, "s" * (threads > 1))
    for epoch in range(done, options.epochs):
        tally = run_epoch(model, options, epoch, threads, progress)
        if checkpoint and epoch + 1 < options.epochs:
            checkpoint.save(model.state, corpus.checksum, epoch + 1)
        logger.info("Epoch %d of %d: mean loss %.4f.", epoch + 1, options.epochs, tally.mean_loss)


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
