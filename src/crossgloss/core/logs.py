"""Collect the library's warnings as data, for a report or for the answer to a request."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

collector: ContextVar[logging.Handler | None] = ContextVar("collector", default=None)
"""Set while the running thread's messages are collected, so that a terminal can pass them over."""


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Fill a list with the warnings that this thread logs. Other threads log as before."""
    warnings: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if collector.get() is self:
                warnings.append(record.getMessage())

    library, handler = logging.getLogger("crossgloss"), Collector(logging.WARNING)
    library.addHandler(handler)
    before = collector.set(handler)
    try:
        yield warnings
    finally:
        collector.reset(before)
        library.removeHandler(handler)
