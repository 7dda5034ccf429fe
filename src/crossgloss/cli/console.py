"""Where the command line writes: results to stdout, all else to stderr."""

import logging
import sys
from collections.abc import Mapping
from typing import Any

from rich.console import Console, RenderableType

from crossgloss.core.errors import respell
from crossgloss.core.logs import collector
from crossgloss.files.json_lines import json_line
from crossgloss.report.terminal import literal

# Where there is no window to fit, a row of a table stays on one line.
_PIPE_WIDTH = 200

stderr = Console(stderr=True, markup=False, emoji=False, highlight=False)
flags: Mapping[str, str] = {}
"""The running command's flags by keyword, so that messages name options as they were typed."""


def show(*results: RenderableType) -> None:
    """Print results on stdout, one below the other."""
    width = None if sys.stdout.isatty() else _PIPE_WIDTH
    stdout = Console(markup=False, emoji=False, highlight=False, width=width)
    for result in results:
        stdout.print(literal(result) if isinstance(result, str) else result)


def show_json(result: Mapping[str, Any]) -> None:
    """Print one JSON object on stdout, in UTF-8 whatever the locale."""
    sys.stdout.buffer.write(json_line(result))
    sys.stdout.buffer.flush()


def tell(message: str, style: str = "") -> None:
    """Print a message on stderr."""
    stderr.print(literal(respell(message, flags), style), soft_wrap=True)


def warn(message: str) -> None:
    """Print a warning on stderr."""
    tell(f"warning: {message}", "yellow")


class _LogHandler(logging.Handler):
    _last_note = ""

    def emit(self, record: logging.LogRecord) -> None:
        if collector.get():
            return
        message = record.getMessage()
        if record.levelno >= logging.WARNING:
            warn(message)
        # A file that is read twice, once to count its rows, gives the same note twice.
        elif message != self._last_note:
            self._last_note = message
            tell(message, "dim")


def show_logs() -> None:
    """Send the library's notes and warnings to stderr."""
    logger = logging.getLogger("crossgloss")
    logger.handlers = [_LogHandler()]
    logger.setLevel(logging.INFO)
