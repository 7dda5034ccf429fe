"""The one way to go on with a stopped run: the same run takes it up, and any other is refused."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.files.manifest import read_manifest, write_manifest
from crossgloss.files.output import replacing_folder, require_output


def start_afresh(stopped: Path) -> str:
    """Say how to give up a stopped run, which nothing else ever replaces."""
    return f"delete {stopped.name} to start afresh, or choose another output"


def require_same_run(stored: object, options: Mapping[str, Any], stopped: Path) -> None:
    """Refuse other options than those stored. One that an earlier release lacked passes."""
    if not isinstance(stored, dict):
        raise InputError(f"this stopped run is damaged; {start_afresh(stopped)}.", stopped)
    now = json.loads(json.dumps(options))
    changes = [
        f"`{name}` {stored[name]} (now {value})"
        for name, value in now.items()
        if stored.get(name, value) != value
    ]
    if changes:
        problem = f"this stopped run had another input, model or options: {', '.join(changes)}"
        raise InputError(
            f"{problem}. Give the same to go on; else {start_afresh(stopped)}.", stopped
        )


class Checkpoint:
    """The folder in which a run keeps its state. Its manifest has the options under `key`.

    Attributes:
        stored: The manifest of the run that is taken up, or None for a fresh start.
    """

    def __init__(
        self,
        path: Path,
        kind: str,
        version: int,
        options: Mapping[str, Any],
        key: str = "options",
    ) -> None:
        self.path, self._kind, self._version = path, kind, version
        self._fields = {key: dict(options)}
        require_output(path, folder=kind)
        self.stored = (
            read_manifest(path, kind, version) if path.exists() and any(path.iterdir()) else None
        )
        if self.stored is not None:
            require_same_run(self.stored.get(key), options, path)
            self._fields = {key: dict(options) | self.stored[key]}

    @contextmanager
    def saving(self, **fields: Any) -> Iterator[Path]:
        """Yield a folder that replaces the checkpoint, so that a kill always leaves a whole one."""
        with replacing_folder(self.path, self._kind) as folder:
            yield folder
            write_manifest(folder, self._kind, self._version, fields | self._fields)

    def remove(self) -> None:
        """Delete the checkpoint, once the result is safe."""
        shutil.rmtree(self.path, ignore_errors=True)
