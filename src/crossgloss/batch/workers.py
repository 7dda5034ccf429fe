"""Where work runs. Each place is a `concurrent.futures.Executor`, so callers need not know."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from crossgloss.batch.cluster import Cluster
from crossgloss.core.errors import InputError

Item = TypeVar("Item")
Returned = TypeVar("Returned")

_ITEMS_IN_FLIGHT = 256
_ONE_ITEM_AT_A_TIME = threading.Lock()


class _ThisProcess(Executor):
    def submit(
        self, function: Callable[..., Returned], /, *args: Any, **kwargs: Any
    ) -> Future[Returned]:
        future: Future[Returned] = Future()
        try:
            future.set_result(function(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


class _Processes(Executor):
    """A pool that starts afresh after one of its processes was killed, and dies with its owner."""

    def __init__(self, jobs: int) -> None:
        from loky import get_reusable_executor

        self._pool = partial(
            get_reusable_executor, jobs, timeout=None, initializer=_follow, initargs=(os.getpid(),)
        )

    def submit(
        self, function: Callable[..., Returned], /, *args: Any, **kwargs: Any
    ) -> Future[Returned]:
        future: Future[Returned] = self._pool().submit(function, *args, **kwargs)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._pool().shutdown(wait, kill_workers=sys.exception() is not None)


class StoppableProcess:
    """One process, for work that cannot be told to stop. It is started when it is needed."""

    def __init__(self) -> None:
        self._pool: Any = None

    def run(self, stop: threading.Event, function: Callable[..., Returned], *args: Any) -> Returned:
        """Call a function there. Once `stop` is set, kill the process and raise CancelledError."""
        from loky import ProcessPoolExecutor

        self._pool = self._pool or ProcessPoolExecutor(
            1, initializer=_follow, initargs=(os.getpid(),)
        )
        future: Future[Returned] = self._pool.submit(function, *args)
        while not wait([future], 0.05).done:
            if stop.is_set():
                self.stop()
                raise CancelledError
        if isinstance(future.exception(), BrokenExecutor):
            self.stop()
        return future.result()

    def stop(self) -> None:
        """Kill the process, whatever it is doing."""
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown(kill_workers=True)


def _follow(owner: int) -> None:
    def watch() -> None:
        while os.getppid() == owner:
            time.sleep(0.2)
        os._exit(1)

    # Ctrl-C reaches every process of the terminal, and only the owner should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def open_workers(cluster: str | None, jobs: int = 1) -> Iterator[tuple[Executor, int]]:
    """Return the workers of a Dask scheduler, or `jobs` local ones, and how many items to send."""
    if cluster is None:
        with _Processes(jobs) if jobs > 1 else _ThisProcess() as executor:
            yield executor, jobs
        return
    if jobs > 1:
        raise InputError("`jobs` is for this machine; with `cluster`, start more workers instead.")
    with Cluster(cluster) as executor:
        yield executor, _ITEMS_IN_FLIGHT


def map_in_order(
    function: Callable[[Item], Returned], items: Iterable[Item], executor: Executor, in_flight: int
) -> Iterator[Returned]:
    """Return each item's result once and in order, reading only `in_flight` items ahead."""
    running: deque[Future[Returned]] = deque()
    for item in items:
        running.append(executor.submit(function, item))
        while running and (len(running) >= in_flight or running[0].done()):
            yield result_of(running.popleft())
    while running:
        yield result_of(running.popleft())


def result_of(future: Future[Returned]) -> Returned:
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
