"""Collect the library's warnings as data, for a report or for the answer to a request."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

collector: ContextVar[logging.Handler | None] = ContextVar("collector", default=None)
"""Set while the running thread's messages are collected, so that a terminal can pass them over."""


@contextmanager
def noted_warnings() -> Iterator[list[str]]:
    """Fill a list with the warnings that this thread logs, which are shown as before."""
    own = threading.get_ident()
    with _listening(lambda _: threading.get_ident() == own) as handler:
        yield handler.warnings


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Fill a list with the warnings that this thread logs. Other threads log as before."""
    with _listening(lambda handler: collector.get() is handler) as handler:
        before = collector.set(handler)
        try:
            yield handler.warnings
        finally:
            collector.reset(before)


class _Listener(logging.Handler):
    def __init__(self, is_wanted: Callable[[logging.Handler], bool]) -> None:
        super().__init__(logging.WARNING)
        self._is_wanted, self.warnings = is_wanted, list[str]()

    def emit(self, record: logging.LogRecord) -> None:
        if self._is_wanted(self):
            self.warnings.append(record.getMessage())


@contextmanager
def _listening(is_wanted: Callable[[logging.Handler], bool]) -> Iterator[_Listener]:
    library, handler = logging.getLogger("crossgloss"), _Listener(is_wanted)
    library.addHandler(handler)
    try:
        yield handler
    finally:
        library.removeHandler(handler)
