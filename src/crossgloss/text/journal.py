"""Collect lines of results in `OUTPUT.partial`, so that a stopped run can go on."""

import logging
import shutil
from collections.abc import Iterator, Mapping, Sequence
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
    """Take the lines of an earlier run for as long as there are any, and then add new ones.

    If they are `adopted` from a finished output, nothing is known of the options that made them.
    """

    def __init__(self, file: BinaryIO, adopted: FilePath | None) -> None:
        self.adopted = adopted is not None
        self.source = adopted or file.name
        self.has_new_results = False
        self._file = file
        self._line = 0 if adopted else 1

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

    def add(self, results: Sequence[Mapping[str, Any]]) -> None:
        """Write results where a kill will not lose them."""
        self._file.writelines(map(json_line, results))
        self._file.flush()
        self.has_new_results |= any("error" not in result for result in results)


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

    `options` is all that the lines depend on. `adopt_output` resumes a finished output too.
    """
    path = _journal_path(output)
    header = json_line({"format": _FORMAT, "options": options})
    is_new = not (resume and path.exists())
    adopted = output if is_new and resume and adopt_output and Path(output).is_file() else None
    if is_new:
        if path.exists():
            logger.warning("%s: starting afresh, without --resume, in place of this run.", path)
        elif resume and not adopted:
            logger.info("Found no stopped run, so starting at the first row.")
        _start(path, header, adopted)
    with path.open("rb+") as file:
        if file.readline() != header:
            problem = "this run had another input, model or options; leave out --resume."
            raise InputError(problem, path)
        journal = Journal(file, adopted)
        try:
            yield journal
            if file.read(1):
                problem = "this has more rows than the input; leave out --resume to replace it."
                raise InputError(problem, journal.source)
        except BaseException:
            if is_new and not journal.has_new_results:
                path.unlink()
            raise
        file.seek(len(header))
        with replacing_file(output) as draft, draft.open("wb") as finished:
            shutil.copyfileobj(file, finished)
    path.unlink()


def _start(path: Path, header: bytes, adopted: FilePath | None) -> None:
    with replacing_file(path) as draft, draft.open("wb") as file:
        file.write(header)
        if adopted:
            with Path(adopted).open("rb") as earlier:
                shutil.copyfileobj(earlier, file)


def _journal_path(output: FilePath) -> Path:
    return Path(f"{output}.partial")
