"""`train_vectors`: the whole way from text to saved vectors."""

import logging
import tempfile
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name

from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.files.opening import FilePath, require_encoding
from crossgloss.files.output import scratch_folder
from crossgloss.vectors.formats.storage import (
    choose_format,
    require_vectors_output,
    require_writable_words,
)
from crossgloss.vectors.training import continuing
from crossgloss.vectors.training.architectures.base import VectorModel
from crossgloss.vectors.training.checkpoint import VectorCheckpoint
from crossgloss.vectors.training.corpus.encoded import Corpus, encode_corpus, splitting_of
from crossgloss.vectors.training.corpus.sources import Sources, Text
from crossgloss.vectors.training.epochs import run_epoch
from crossgloss.vectors.training.options import Architecture, GloveVectors, TrainingOptions
from crossgloss.vectors.training.trainers import TRAINERS
from crossgloss.vectors.vectors import Vectors, VectorSource, as_vectors

logger = logging.getLogger(__name__)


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
        progress: Called with a `Step` as the work goes on.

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
        options = continuing.inherit(options, earlier)
    splitting = splitting_of(sources, options)
    deciding = options.deciding() | asdict(splitting) | {"from_vectors": earlier and earlier.space}
    if not resume:
        # With `resume`, a run that names none takes the stopped run's.
        deciding["subsample"] = options.subsample
    checkpoint = None if output is None else VectorCheckpoint(Path(output).absolute(), deciding)
    if checkpoint and options.subsample is None:
        options = options.model_copy(update={"subsample": checkpoint.subsample})

    # Beside the output there is room for the encoded corpus; a temporary folder may be memory.
    scratch = scratch_folder(checkpoint.path, "corpus") if checkpoint else None
    with scratch or tempfile.TemporaryDirectory(prefix="crossgloss-") as name:
        folder = Path(name)
        encoded = encode_corpus(sources, folder, options, progress, earlier or ())
        if output is not None:
            require_writable_words(encoded.words, output, choose_format(output, output_format))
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
        vectors = continuing.merge(earlier, vectors)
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
        known = continuing.known_vectors(earlier, corpus.words)
        model.start_from(*known, earlier.subwords)
        run_epoch(model, options, 0, threads, lambda step: progress(replace(step, task="Fitting")))
        model.start_from(*known, earlier.subwords)
    logger.info("Training on %d thread%s.", threads, "s" * (threads > 1))
    for epoch in range(done, options.epochs):
        tally = run_epoch(model, options, epoch, threads, progress)
        if checkpoint and epoch + 1 < options.epochs:
            checkpoint.save(model.state, corpus.checksum, epoch + 1)
        logger.info("Epoch %d of %d: mean loss %.4f.", epoch + 1, options.epochs, tally.mean_loss)
