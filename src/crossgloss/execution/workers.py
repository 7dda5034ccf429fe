"""Where work runs. Each place is a `concurrent.futures.Executor`, so callers need not know."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from crossgloss.errors import InputError, require_range
from crossgloss.execution.cluster import Cluster

Item = TypeVar("Item")
Result = TypeVar("Result")

_ITEMS_IN_FLIGHT = 256
_ONE_ITEM_AT_A_TIME = threading.Lock()


class _ThisProcess(Executor):
    def submit(
        self, function: Callable[..., Result], /, *args: Any, **kwargs: Any
    ) -> Future[Result]:
        future: Future[Result] = Future()
        try:
            future.set_result(function(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


class _Processes(Executor):
    """A pool that starts afresh after one of its processes was killed, and dies with its owner."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._context = multiprocessing.get_context("spawn")
        self._watched, self._held = self._context.Pipe(duplex=False)
        self._pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._jobs, self._context, _live_while_open, (self._watched,))

    def submit(
        self, function: Callable[..., Result], /, *args: Any, **kwargs: Any
    ) -> Future[Result]:
        try:
            return self._pool.submit(function, *args, **kwargs)
        except BrokenProcessPool:
            self._pool = self._new_pool()
            return self._pool.submit(function, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if sys.exception():
            self._held.close()
        self._pool.shutdown(wait, cancel_futures=True)
        self._held.close()
        self._watched.close()


def _live_while_open(pipe: Connection) -> None:
    """End this worker once its owner closes the pipe, as even a killed one does."""

    def watch() -> None:
        pipe.poll(None)
        os._exit(1)

    # Ctrl-C reaches every process of the terminal, and only the owner should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def open_workers(cluster: str | None, jobs: int = 1) -> Iterator[tuple[Executor, int]]:
    """Give the workers of a Dask scheduler, or `jobs` local ones, and how many items to send."""
    require_range("--jobs", jobs, 1, 1024)
    if cluster is None:
        with _Processes(jobs) if jobs > 1 else _ThisProcess() as executor:
            yield executor, jobs
        return
    if jobs > 1:
        raise InputError("--jobs is for this machine; with --cluster, start more workers instead.")
    with Cluster(cluster) as executor:
        yield executor, _ITEMS_IN_FLIGHT


def map_in_order(
    function: Callable[[Item], Result], items: Iterable[Item], executor: Executor, in_flight: int
) -> Iterator[Result]:
    """Give each item's result once and in order, reading only `in_flight` items ahead."""
    running: deque[Future[Result]] = deque()
    for item in items:
        running.append(executor.submit(function, item))
        while running and (len(running) >= in_flight or running[0].done()):
            yield result_of(running.popleft())
    while running:
        yield result_of(running.popleft())


def result_of(future: Future[Result]) -> Result:
    """Wait for a result, and say plainly if the process that should have made it is gone."""
    try:
        return future.result()
    except BrokenProcessPool as error:
        raise InputError("a worker died on this, perhaps for lack of memory.") from error


@contextmanager
def alone_on_one_thread() -> Iterator[None]:
    """Hold a process to one work item on one thread, so that n workers use n cores.

    It also keeps items from sharing a model or torch's random state.
    """
    torch = sys.modules.get("torch")
    with _ONE_ITEM_AT_A_TIME:
        threads = torch.get_num_threads() if torch else None
        try:
            with threadpool_limits(1):
                if torch:
                    torch.set_num_threads(1)
                yield
        finally:
            if torch:
                torch.set_num_threads(threads)
