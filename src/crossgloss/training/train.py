"""`train_vectors`: the whole way from text to saved vectors."""

import logging
import tempfile
from dataclasses import asdict
from pathlib import Path

from crossgloss.errors import InputError, require_range
from crossgloss.progress import Progress, no_progress
from crossgloss.text.files import FilePath, require_encoding, require_file
from crossgloss.text.output import scratch_folder
from crossgloss.text.splitting import Splitting
from crossgloss.training.checkpoint import Checkpoint
from crossgloss.training.corpus import Corpus, Sources, Text, encode_corpus
from crossgloss.training.epochs import run_epoch
from crossgloss.training.glove import GloveModel
from crossgloss.training.model import Model, usable_cores
from crossgloss.training.settings import Settings, choose_settings
from crossgloss.training.word2vec import WindowModel
from crossgloss.vectors.vectors import Vectors
from crossgloss.vectors.writing import require_vectors_output, require_writable_words

logger = logging.getLogger(__name__)


def train_vectors(
    corpus: Text,
    *,
    output: FilePath | None = None,
    architecture: str = "skipgram",
    dim: int | None = None,
    window: int | None = None,
    epochs: int | None = None,
    min_count: int | None = None,
    rate: float | None = None,
    negative: int | None = None,
    hs: bool = False,
    subsample: float | None = None,
    subwords: bool = False,
    min_ngram: int | None = None,
    max_ngram: int | None = None,
    x_max: float | None = None,
    alpha: float | None = None,
    glove_vectors: str | None = None,
    memory: float = 4.0,
    seed: int = 0,
    threads: int | None = None,
    pretokenized: bool = False,
    keep_case: bool = False,
    encoding: str | None = None,
    resume: bool = False,
    progress: Progress = no_progress,
) -> Vectors:
    """Train word vectors on a file, several files, or an iterable of token lists.

    The options are the flags of `crossgloss vectors train`; None means the model's own default.
    With `output`, the vectors are saved there, and a checkpoint beside it lets `resume` go on
    after a stop. One thread and one seed give the same bytes; more threads do not.
    """
    options = {
        "dim": dim,
        "window": window,
        "epochs": epochs,
        "min_count": min_count,
        "rate": rate,
        "seed": seed,
        "negative": negative,
        "hs": hs,
        "subsample": subsample,
        "subwords": subwords,
        "min_ngram": min_ngram,
        "max_ngram": max_ngram,
        "x_max": x_max,
        "alpha": alpha,
        "glove_vectors": glove_vectors,
    }
    settings = choose_settings(architecture, options)
    threads = usable_cores() if threads is None else threads
    require_range("--threads", threads, 1, 1024)
    require_range("--memory", memory, 1e-6, 1e6)
    require_encoding(encoding)
    sources = Sources.of(corpus)
    splitting = Splitting(pretokenized or not sources.paths, keep_case)
    checkpoint = _check_paths(sources, output, settings.as_options() | asdict(splitting), resume)

    # Beside the output there is room for the encoded corpus; a temporary folder may be memory.
    scratch = scratch_folder(checkpoint.path, "corpus") if checkpoint else None
    with scratch or tempfile.TemporaryDirectory(prefix="crossgloss-") as name:
        folder = Path(name)
        encoded = encode_corpus(
            sources,
            folder,
            splitting=splitting,
            min_count=settings.min_count,
            encoding=encoding,
            progress=progress,
        )
        if output is not None:
            require_writable_words(encoded.words, output)
        model: Model
        if architecture == "glove":
            model = GloveModel(encoded, settings, int(memory * 1e9), folder, progress)
        else:
            model = WindowModel(encoded, settings)
        _train(model, encoded, settings, threads, checkpoint, progress)

    matrix, ngrams = model.result()
    vectors = Vectors(
        encoded.words, matrix, counts=encoded.counts, subwords=ngrams, splitting=splitting
    )
    if output is not None and checkpoint:
        vectors.save(output)
        checkpoint.remove()
    return vectors


def _check_paths(
    sources: Sources, output: FilePath | None, options: dict[str, object], resume: bool
) -> Checkpoint | None:
    for path in sources.paths:
        require_file(path)
    if output is None:
        if resume:
            raise InputError("resume needs the output of the run that was stopped; give output.")
        return None
    require_vectors_output(output, sources.paths)
    return Checkpoint(Path(output).absolute(), options, resume)


def _train(
    model: Model,
    corpus: Corpus,
    settings: Settings,
    threads: int,
    checkpoint: Checkpoint | None,
    progress: Progress,
) -> None:
    done = checkpoint.restore(model.state, corpus.checksum) if checkpoint else 0
    for epoch in range(done, settings.epochs):
        tally = run_epoch(model, settings, epoch, threads, progress)
        if checkpoint and epoch + 1 < settings.epochs:
            checkpoint.save(model.state, corpus.checksum, epoch + 1)
        logger.info("Epoch %d of %d: mean loss %.4f.", epoch + 1, settings.epochs, tally.mean_loss)
