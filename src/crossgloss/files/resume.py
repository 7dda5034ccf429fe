"""The one way to go on with a stopped run: same options, one run at a time, nothing lost unsaid."""

import json
import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from crossgloss.errors import InputError
from crossgloss.files.manifest import read_manifest, write_manifest
from crossgloss.files.output import replacing_folder, require_output

logger = logging.getLogger(__name__)


def goes_on(stopped: Path, resume: bool) -> bool:
    """Say whether there is a run to take up, and tell the user if that is not what they asked."""
    if resume and not stopped.exists():
        logger.info("Found no stopped run, so starting from the beginning.")
    elif stopped.exists() and not resume:
        logger.warning("%s: starting afresh in place of this run; `resume` would go on.", stopped)
    return resume and stopped.exists()


def require_same_run(stored: object, options: Mapping[str, Any], stopped: Path) -> None:
    """Refuse other options than those stored. One that an earlier release lacked passes."""
    if not isinstance(stored, dict):
        raise InputError("this stopped run is damaged; leave out `resume`.", stopped)
    now = json.loads(json.dumps(options))
    changes = [
        f"`{name}` {stored[name]} (now {value})"
        for name, value in now.items()
        if stored.get(name, value) != value
    ]
    if changes:
        problem = f"this run had another input, model or options: {', '.join(changes)}"
        raise InputError(f"{problem}; give the same, or leave out `resume`.", stopped)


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
        resume: bool,
        key: str = "options",
    ) -> None:
        self.path, self._kind, self._version = path, kind, version
        self._fields = {key: dict(options)}
        require_output(path, folder=kind)
        self.stored = read_manifest(path, kind, version) if goes_on(path, resume) else None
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
