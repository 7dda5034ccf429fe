"""The workers of a Dask scheduler, as a `concurrent.futures.Executor`."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from importlib.metadata import version
from typing import Any, TypeVar

from crossgloss import __version__
from crossgloss.core.errors import InputError

logger = logging.getLogger(__name__)

Returned = TypeVar("Returned")

CONNECT_SECONDS = 5
_WATCH_SECONDS = 2


class SchedulerLostError(InputError):
    """The connection ended, so no further item can run."""


class Cluster(Executor):
    """Gives each result even if its worker dies while it is being fetched.

    Dask's own `Client.get_executor` then takes the result for an exception, or waits for ever.
    """

    def __init__(self, address: str) -> None:
        self._address = address
        self._client = _connect(address)
        self._is_empty = False
        try:
            self._require_same_release()
        except BaseException:
            self._client.close()
            raise
        self._watch = asyncio.run_coroutine_threadsafe(
            self._tell_when_empty(), self._client.loop.asyncio_loop
        )

    def submit(
        self, function: Callable[..., Returned], /, *args: Any, **kwargs: Any
    ) -> Future[Returned]:
        """Send one item."""
        if self._client.status != "running":
            raise self._lost()
        # Work that writes files must run whenever it is asked for, so Dask may not reuse results.
        sent = self._client.submit(function, *args, pure=False, **kwargs)
        return asyncio.run_coroutine_threadsafe(self._fetch(sent), self._client.loop.asyncio_loop)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Disconnect, at which the scheduler drops the items that have not started."""
        self._watch.cancel()
        self._client.close()

    def _require_same_release(self) -> None:
        advice = f"install crossgloss {__version__} on the scheduler and on every worker."
        try:
            found = self._client.run(version, "crossgloss")
            found["the scheduler"] = self._client.run_on_scheduler(version, "crossgloss")
        except ImportError as error:
            raise InputError(f"a part of the cluster lacks crossgloss; {advice}") from error
        for place, release in found.items():
            if release != version("crossgloss"):
                raise InputError(f"{place} has crossgloss {release}; {advice}")

    async def _tell_when_empty(self) -> None:
        while self._client.status == "running":
            was_empty, self._is_empty = self._is_empty, not await self._client.scheduler.ncores()
            if self._is_empty and not was_empty:
                message = "The scheduler at %s has no workers; waiting for them."
                logger.warning(message, self._address)
            await asyncio.sleep(_WATCH_SECONDS)

    async def _fetch(self, sent: Any) -> Any:
        from distributed import KilledWorker

        try:
            return await self._client.gather(sent, asynchronous=True)
        except KilledWorker as error:
            raise InputError("workers died on this, perhaps for lack of memory.") from error
        except (CancelledError, OSError) as error:
            if sent.status == "error":
                raise
            raise self._lost() from error

    def _lost(self) -> SchedulerLostError:
        return SchedulerLostError(
            f"the scheduler at {self._address} went away. Finished work is kept: start it again "
            "and repeat the command."
        )


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "`cluster` needs Dask: pip install '.[cluster]' in the checkout."
        ) from error
    connect: Callable[..., Any] = Client
    try:
        return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and give the address that it prints, such as tcp://127.0.0.1:8786."
        ) from error
