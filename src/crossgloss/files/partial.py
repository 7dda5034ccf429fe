"""Collect lines of results in `OUTPUT.partial`, which becomes the output with the last of them."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from crossgloss.core.errors import InputError
from crossgloss.files.json_lines import json_line, require_json_lines_name
from crossgloss.files.manifest import require_version
from crossgloss.files.opening import FilePath
from crossgloss.files.output import claiming, replacing_file, require_output
from crossgloss.files.resume import require_same_run, start_afresh

_FORMAT = 1


class PartialFile:
    """Take the lines of an earlier run for as long as there are any, and then add new ones.

    Attributes:
        adopted: The lines are a finished output's, so nothing is known of the options behind them.
        source: The file that they came from.
        remedy: What to do if they do not belong to this run.
    """

    def __init__(self, file: BinaryIO, adopted: FilePath | None) -> None:
        self.adopted = adopted is not None
        self.source = adopted or file.name
        self.remedy = (
            "leave out `resume` to replace it" if adopted else start_afresh(Path(file.name))
        )
        self.has_new_results = False
        self._file = file
        self._line = 0 if adopted else 1

    def take(self, count: int) -> list[tuple[int, bytes]]:
        """Read the next lines with their numbers. Short of `count` whole ones, cut them off."""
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


def require_lines_output(output: FilePath, inputs: Sequence[FilePath]) -> None:
    """Refuse an output of JSON Lines if it, or its partial file, could not be written."""
    require_output(output, inputs=inputs)
    require_json_lines_name(output)
    require_output(f"{output}.partial", inputs=inputs)


@contextmanager
def open_partial(
    output: FilePath, options: Mapping[str, Any], *, adopt_output: bool = False
) -> Iterator[PartialFile]:
    """Yield a file whose lines become `output` when the block ends without an error.

    `options` is all that the lines depend on. A stopped run with the same options is taken up, and
    with `adopt_output` a finished one too.
    """
    path = Path(f"{output}.partial")
    with claiming(output):
        is_new = not _holds_results(path)
        adopts = is_new and adopt_output and Path(output).is_file()
        if is_new:
            with replacing_file(path) as temporary, temporary.open("wb") as file:
                file.write(json_line({"format": _FORMAT, "options": options}))
                if adopts:
                    with Path(output).open("rb") as earlier:
                        shutil.copyfileobj(earlier, file)
        with path.open("rb+") as stream:
            header = stream.readline()
            require_same_run(_stored_options(header, path), options, path)
            partial = PartialFile(stream, output if adopts else None)
            try:
                yield partial
                if stream.read(1):
                    problem = f"this has more rows than the input; {partial.remedy}."
                    raise InputError(problem, partial.source)
            except BaseException:
                if is_new and not partial.has_new_results:
                    stream.close()  # Windows deletes no open file.
                    path.unlink()
                raise
            stream.seek(len(header))
            with replacing_file(output) as temporary, temporary.open("wb") as finished:
                shutil.copyfileobj(stream, finished)
        path.unlink()


def _holds_results(path: Path) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as file:
        return bool(file.readline() and file.read(1))


def _stored_options(header: bytes, path: Path) -> object:
    fields = None
    with suppress(RecursionError, ValueError):
        fields = json.loads(header)
    if not isinstance(fields, dict):
        return None
    require_version("partial file", fields.get("format"), _FORMAT, path)
    return fields.get("options")
