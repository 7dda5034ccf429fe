"""Go on with training: from the checkpoint of a stopped run, or from earlier vectors."""

import logging
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.files.resume import Checkpoint, start_afresh
from crossgloss.vectors.formats.folder import map_array
from crossgloss.vectors.training.architectures.base import available_memory
from crossgloss.vectors.training.options import TrainingOptions
from crossgloss.vectors.vectors import Vectors

logger = logging.getLogger(__name__)

KIND = "vector checkpoint"
FORMAT = 2


class VectorCheckpoint(Checkpoint):
    """The folder `OUTPUT.checkpoint`, for a run with the given options.

    It holds no random state: each epoch's draws follow from the seed and the epoch's number.
    """

    def __init__(self, output: Path, options: Mapping[str, Any]) -> None:
        path = output.with_name(output.name + ".checkpoint")
        super().__init__(path, KIND, FORMAT, options)
        self._writing: Future[None] | None = None
        self._subsample: float | None = None

    def settle_subsample(self, subsample: float, words: int) -> float:
        """Return the threshold of the stopped run, whatever its release had as the default."""
        if self.stored is not None:
            # Format 1 has only what was given, and its default followed this rule.
            first = self._fields["options"].get("subsample")
            first = max(1e-4, min(50_000 / words, 0.01), 1000 / words) if first is None else first
            subsample = self.stored.get("subsample", first)
        self._subsample = subsample
        return subsample

    def restore(self, state: Sequence[Floats], checksum: int) -> int:
        """Fill `state` if there is a run to resume, and give the number of epochs behind it."""
        if self.stored is None:
            return 0
        if self.stored.get("corpus") != checksum:
            problem = "this stopped run read another corpus. Give the same text to go on"
            raise InputError(f"{problem}; else {start_afresh(self.path)}.", self.path)
        try:
            for number, table in enumerate(state):
                stored = map_array(self.path / f"{number}.npy")
                # Another CPU pads rows to another width.
                width = min(table.shape[1], stored.shape[1])
                table[:, :width] = stored[:, :width]
            epochs = int(self.stored["epochs"])
        except (FileNotFoundError, IndexError, KeyError, ValueError) as error:
            problem = f"the checkpoint is damaged ({error}); {start_afresh(self.path)}."
            raise InputError(problem, self.path) from error
        logger.info("Resuming after epoch %d.", epochs)
        return epochs

    def save(self, state: Sequence[Floats], checksum: int, epochs: int) -> None:
        """Replace the checkpoint, so that a kill at any moment leaves a whole one.

        Where there is memory for a copy, that is written while training goes on.
        """
        self.wait()
        if 4 * sum(table.nbytes for table in state) > available_memory():
            self._write(state, checksum, epochs)
            return
        writer = ThreadPoolExecutor(1)
        self._writing = writer.submit(self._write, [t.copy() for t in state], checksum, epochs)
        writer.shutdown(wait=False)

    def wait(self) -> None:
        """Wait until what was saved is on the disk, and raise any fault of writing it."""
        writing, self._writing = self._writing, None
        if writing:
            writing.result()

    def _write(self, state: Sequence[Floats], checksum: int, epochs: int) -> None:
        with self.saving(epochs=epochs, corpus=checksum, subsample=self._subsample) as folder:
            for number, table in enumerate(state):
                np.save(folder / f"{number}.npy", table)


def inherit(options: TrainingOptions, earlier: Vectors) -> TrainingOptions:
    """Fill in the options that the earlier vectors decide, and refuse any that go against them."""
    decided: dict[str, Any] = {"dim": earlier.dim}
    if subwords := earlier.subwords:
        if "subwords" not in options.traits:
            problem = "the earlier vectors have subwords, which this `architecture` cannot train"
            raise InputError(f"{problem}; convert them to a .vec file first.")
        decided |= {"subwords": True, "min_ngram": subwords.shortest, "max_ngram": subwords.longest}
    elif options.subwords:
        raise InputError(
            "the earlier vectors have no subwords to go on from; leave out `subwords`."
        )
    given = options.given()
    for name, value in decided.items():
        if given.get(name) not in (None, False, value):
            raise InputError(f"the earlier vectors have `{name}={value}`; leave that option out.")
    if earlier.splitting and earlier.splitting.keep_case:
        decided["keep_case"] = True
    return TrainingOptions(**given | decided)


def known_vectors(earlier: Vectors, words: Sequence[str]) -> tuple[list[int], Any]:
    """Return the indices of the words that have a vector already, and those vectors."""
    vectors = map(earlier.vector, words)
    known = {index: vector for index, vector in enumerate(vectors) if vector is not None}
    return list(known), np.reshape(list(known.values()), (len(known), earlier.dim))


def merge(earlier: Vectors, trained: Vectors) -> Vectors:
    """Add to the `trained` vectors those of the earlier words that the new text lacks."""
    rows = {word: row for row, word in enumerate(dict.fromkeys([*earlier, *trained]))}
    indices = [rows[word] for word in trained]
    words, matrix = list(rows), np.empty((len(rows), earlier.dim), np.float32)
    matrix[: len(earlier)], matrix[indices] = earlier.matrix, trained.matrix
    counts = None
    if earlier.counts is not None and trained.counts is not None:
        counts = np.pad(earlier.counts, (0, len(rows) - len(earlier)))
        counts[indices] += trained.counts
        order = np.argsort(-counts, kind="stable")
        words, matrix, counts = [words[row] for row in order], matrix[order], counts[order]
    subwords = earlier.subwords and trained.subwords and earlier.subwords.updated(trained.subwords)
    return Vectors(words, matrix, counts=counts, subwords=subwords, splitting=trained.splitting)
