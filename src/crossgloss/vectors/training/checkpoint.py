"""The state of a run after an epoch, from which it goes on as if it had never stopped."""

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

logger = logging.getLogger(__name__)

KIND = "vector checkpoint"
FORMAT = 1


class VectorCheckpoint(Checkpoint):
    """The folder `OUTPUT.checkpoint`, for a run with the given options.

    It holds no random state: each epoch's draws follow from the seed and the epoch's number.
    """

    def __init__(self, output: Path, options: Mapping[str, Any]) -> None:
        path = output.with_name(output.name + ".checkpoint")
        super().__init__(path, KIND, FORMAT, options)
        self._writing: Future[None] | None = None

    @property
    def subsample(self) -> float | None:
        """What the stopped run was given, or what the release that began it had as its default."""
        return self._fields["options"].get("subsample")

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
        with self.saving(epochs=epochs, corpus=checksum) as folder:
            for number, table in enumerate(state):
                np.save(folder / f"{number}.npy", table)
