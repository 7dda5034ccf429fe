"""Collect lines of results in `OUTPUT.partial`, so that a stopped run can go on."""

import logging
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from crossgloss.errors import InputError
from crossgloss.text.files import FilePath
from crossgloss.text.json_lines import json_line, require_json_lines_name
from crossgloss.text.output import replacing_file, require_output

logger = logging.getLogger(__name__)

_FORMAT = 1


class Journal:
    """Take the lines of an earlier run for as long as there are any, and then add new ones."""

    def __init__(self, file: BinaryIO) -> None:
        self.path = file.name
        self._file = file
        self._line = 1

    def take(self, count: int) -> list[tuple[int, bytes]]:
        """Give the next lines with their numbers. Short of `count` whole ones, cut them off."""
        start = self._file.tell()
        lines = [self._file.readline() for _ in range(count)]
        if not lines[-1].endswith(b"\n"):
            self._file.seek(start)
            self._file.truncate()
            return []
        first, self._line = self._line + 1, self._line + count
        return list(enumerate(lines, first))

    def add(self, results: Iterable[Mapping[str, Any]]) -> None:
        """Write results where a kill will not lose them."""
        self._file.writelines(map(json_line, results))
        self._file.flush()


def require_journaled_output(output: FilePath, inputs: Sequence[FilePath]) -> None:
    """Refuse an output of JSON Lines if it, or its journal, could not be written."""
    require_output(output, inputs=inputs)
    require_json_lines_name(output)
    require_output(_journal_path(output), inputs=inputs)


@contextmanager
def open_journal(
    output: FilePath, options: Mapping[str, Any], *, resume: bool, adopt_output: bool = False
) -> Iterator[Journal]:
    """Give a journal whose lines become `output` when the block ends without an error.

    `options` is all that the lines depend on. With `adopt_output`, a finished output is resumed
    too; it records no options, so the caller must check its lines.
    """
    path = _journal_path(output)
    header = json_line({"format": _FORMAT, "options": options})
    if not (resume and path.exists()):
        with replacing_file(path) as draft, draft.open("wb") as file:
            file.write(header)
            if resume and adopt_output and Path(output).is_file():
                logger.warning("%s: its rows are taken to be this model's.", output)
                with Path(output).open("rb") as earlier:
                    shutil.copyfileobj(earlier, file)
            elif resume:
                logger.info("Found no stopped run, so starting at the first row.")
    with path.open("rb+") as file:
        if file.readline() != header:
            raise InputError(
                "this run had another input, model or options; leave out --resume.", path
            )
        yield Journal(file)
        file.truncate()
        file.seek(len(header))
        with replacing_file(output) as draft, draft.open("wb") as finished:
            shutil.copyfileobj(file, finished)
    path.unlink()


def _journal_path(output: FilePath) -> Path:
    return Path(f"{output}.partial")
