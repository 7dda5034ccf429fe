"""The state of a run after an epoch, from which it goes on as if it had never stopped."""

import logging
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from crossgloss.arrays import Floats
from crossgloss.errors import InputError, flag
from crossgloss.text.manifest import read_manifest, write_manifest
from crossgloss.text.output import replacing_folder, require_output
from crossgloss.vectors.folder import map_array

logger = logging.getLogger(__name__)

KIND = "vector checkpoint"
FORMAT = 1


class Checkpoint:
    """The folder `OUTPUT.checkpoint`, for a run with the given options.

    It holds no random state: each epoch's draws follow from the seed and the epoch's number.
    """

    def __init__(self, output: Path, options: Mapping[str, Any], resume: bool) -> None:
        self.path = output.with_name(output.name + ".checkpoint")
        self._options = dict(options)
        self._stored: dict[str, Any] | None = None
        require_output(self.path, folder=KIND)
        if resume and self.path.exists():
            self._stored = read_manifest(self.path, KIND, FORMAT)
            self._require_same_options(self._stored.get("options", {}))
        elif resume:
            logger.info("There is no %s, so training starts from the beginning.", self.path)
        elif self.path.exists():
            logger.warning("%s will be replaced; to go on from it, add --resume.", self.path)

    def _require_same_options(self, stored: Mapping[str, Any]) -> None:
        changes = [
            f"{flag(option)} {stored.get(option)} (now {value})"
            for option, value in self._options.items()
            if stored.get(option) != value
        ]
        if changes:
            problem = f"this run had {', '.join(changes)}"
            raise InputError(f"{problem}; give the same options, or leave out --resume.", self.path)

    def restore(self, state: Sequence[Floats], checksum: int) -> int:
        """Fill `state` if there is a run to resume, and give the number of epochs behind it."""
        if self._stored is None:
            return 0
        if self._stored.get("corpus") != checksum:
            problem = "this run read another corpus; give the same text, or leave out --resume."
            raise InputError(problem, self.path)
        try:
            for number, table in enumerate(state):
                stored = map_array(self.path / f"{number}.npy")
                # Another CPU pads rows to another width.
                width = min(table.shape[1], stored.shape[1])
                table[:, :width] = stored[:, :width]
            epochs = int(self._stored["epochs"])
        except (FileNotFoundError, IndexError, KeyError, ValueError) as error:
            problem = f"the checkpoint is damaged ({error}); leave out --resume."
            raise InputError(problem, self.path) from error
        logger.info("Resuming after epoch %d.", epochs)
        return epochs

    def save(self, state: Sequence[Floats], checksum: int, epochs: int) -> None:
        """Replace the checkpoint, so that a kill at any moment leaves a whole one."""
        with replacing_folder(self.path, KIND) as folder:
            for number, table in enumerate(state):
                np.save(folder / f"{number}.npy", table)
            fields = {"epochs": epochs, "corpus": checksum, "options": self._options}
            write_manifest(folder, KIND, FORMAT, fields)

    def remove(self) -> None:
        """Delete the checkpoint, once the result is safe."""
        shutil.rmtree(self.path, ignore_errors=True)
