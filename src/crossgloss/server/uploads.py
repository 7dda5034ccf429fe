"""Read uploaded files in a process of their own, which is ended if their client leaves."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import TypeVar

from starlette.requests import Request

from crossgloss.batch.workers import StoppableProcess
from crossgloss.core.errors import InputError
from crossgloss.core.logs import collected_warnings
from crossgloss.readers.documents.reading import stand_in_for
from crossgloss.server.batching import WorkQueue, answer_to
from crossgloss.server.guards import UPLOADS_AT_ONCE

_Read = TypeVar("_Read")


class Uploads:
    """Takes a request's body to disk, and reads one such file at a time."""

    def __init__(self) -> None:
        self._queue, self._process = WorkQueue(UPLOADS_AT_ONCE), StoppableProcess()

    async def read(
        self, request: Request, name: str, reader: Callable[[Path], _Read]
    ) -> tuple[_Read, list[str]]:
        """Return what `reader` makes of the body, with its warnings. Messages call it `name`."""
        abandoned = Event()
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            with (path := Path(folder, stand_in_for(name))).open("wb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
            job = self._queue.call(lambda: self._process.run(abandoned, _named, reader, path, name))
            return await answer_to(request, job, abandoned)

    def close(self) -> None:
        """End the thread and the process."""
        self._queue.close()
        self._process.stop()


def _named(reader: Callable[[Path], _Read], path: Path, name: str) -> tuple[_Read, list[str]]:
    with collected_warnings() as warnings:
        try:
            found = reader(path)
        except InputError as error:
            raise InputError(error.problem, name, error.line) from error
    return found, [warning.replace(str(path), name) for warning in warnings]
