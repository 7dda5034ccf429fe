"""The queue in front of heavy work: one thread, which takes waiting requests in batches."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")

_LARGEST_BATCH = 32


class QueueFullError(Exception):
    """As many requests are waiting as may."""


@dataclass(frozen=True, eq=False)
class _Job:
    work: Callable[[Sequence[Any]], Sequence[Any]]
    item: Any
    answer: Future[Any] = field(default_factory=Future)


class WorkQueue:
    """Runs heavy work on one thread, since a model uses every core and is not thread-safe.

    No request waits for others to come: a batch is whatever gathered while the last one ran.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._waiting: list[_Job] = []
        self._changed = threading.Condition()
        self._closed = False
        # A daemon, so that Ctrl-C need not wait for a model to finish.
        threading.Thread(target=self._serve, name="crossgloss", daemon=True).start()

    def submit(
        self, work: Callable[[Sequence[_Item]], Sequence[_Answer]], item: _Item
    ) -> Future[_Answer]:
        """Queue an item, to be batched with those of equal `work`. Cancelling frees its place."""
        job = _Job(work, item)
        with self._changed:
            self._waiting = [other for other in self._waiting if not other.answer.cancelled()]
            if len(self._waiting) >= self._size:
                raise QueueFullError
            self._waiting.append(job)
            self._changed.notify()
        return job.answer

    def call(self, task: Callable[[], _Answer]) -> Future[_Answer]:
        """Queue work that gains nothing from a batch, and so is answered as soon as it is done."""
        return self.submit(lambda items: [task()], None)

    def close(self) -> None:
        """Let the thread end once the waiting items are answered."""
        with self._changed:
            self._closed = True
            self._changed.notify()

    def _serve(self) -> None:
        while batch := self._next_batch():
            if wanted := [job for job in batch if job.answer.set_running_or_notify_cancel()]:
                _run(wanted)

    def _next_batch(self) -> list[_Job]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            alike = [job for job in self._waiting if job.work == self._waiting[0].work]
            batch = alike[:_LARGEST_BATCH]
            self._waiting = [job for job in self._waiting if job not in batch]
        return batch


async def answer_to(
    request: Request, job: Future[_Answer], abandoned: threading.Event | None = None
) -> _Answer:
    """Wait for a job. If the client leaves first, one that has not begun is dropped.

    `abandoned` is set once no one waits any more, so that a running job can stop.
    """

    async def departure() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    answer, left = asyncio.wrap_future(job), asyncio.ensure_future(departure())
    try:
        either: list[asyncio.Future[Any]] = [answer, left]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise ClientDisconnect
        return answer.result()
    finally:
        answer.cancel()
        left.cancel()
        if abandoned:
            abandoned.set()


def _run(batch: Sequence[_Job]) -> None:
    """Answer a batch. If it fails, halve it, so that one bad item fails alone."""
    try:
        answers = list(zip(batch, batch[0].work([job.item for job in batch]), strict=True))
    except Exception as error:
        if len(batch) == 1:
            batch[0].answer.set_exception(error)
        else:
            _run(batch[: len(batch) // 2])
            _run(batch[len(batch) // 2 :])
    else:
        for job, answer in answers:
            job.answer.set_result(answer)
