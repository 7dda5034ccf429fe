"""The workers of a Dask scheduler, as a `concurrent.futures.Executor`."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from typing import Any, TypeVar

from crossgloss.errors import InputError

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

CONNECT_SECONDS = 5


class SchedulerLostError(InputError):
    """The connection ended, so no further item can run."""


class Cluster(Executor):
    """Gives each result even if its worker dies while it is being fetched.

    Dask's own `Client.get_executor` then takes the result for an exception, or waits for ever.
    """

    def __init__(self, address: str) -> None:
        self._address = address
        self._client = _connect(address)
        if not self._client.nthreads():
            logger.warning("The scheduler at %s has no workers yet; waiting for them.", address)

    def submit(
        self, function: Callable[..., Result], /, *args: Any, **kwargs: Any
    ) -> Future[Result]:
        """Send one item."""
        if self._client.status != "running":
            raise self._lost()
        # Work that writes files must run whenever it is asked for, so Dask may not reuse results.
        sent = self._client.submit(function, *args, pure=False, **kwargs)
        return asyncio.run_coroutine_threadsafe(self._fetch(sent), self._client.loop.asyncio_loop)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Disconnect, at which the scheduler drops the items that have not started."""
        self._client.close()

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
            "and repeat the command, `explain` with --resume."
        )


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "--cluster needs Dask: pip install '.[cluster]' in the checkout."
        ) from error
    connect: Callable[..., Any] = Client
    try:
        return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and give the address that it prints, such as tcp://127.0.0.1:8786."
        ) from error
