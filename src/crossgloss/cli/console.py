"""Where the command line writes: results to stdout, and messages and progress to stderr."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from itertools import chain
from typing import Any

from rich.console import Console, RenderableType
from rich.segment import Segment, Segments

from crossgloss.core.errors import respell
from crossgloss.core.logs import collector
from crossgloss.core.progress import Progress, Step
from crossgloss.files.json_lines import json_line
from crossgloss.report.terminal import literal

# Where there is no window to fit, a row of a table stays on one line.
_PIPE_WIDTH = 200

stderr = Console(stderr=True, markup=False, emoji=False, highlight=False)
flags: Mapping[str, str] = {}
"""The running command's flags by keyword, so that messages name options as they were typed."""

_SECONDS_BETWEEN_LINES = 10


def show(*results: RenderableType) -> None:
    """Print results on stdout, one below the other."""
    width = None if sys.stdout.isatty() else _PIPE_WIDTH
    stdout = Console(markup=False, emoji=False, highlight=False, width=width)
    for result in results:
        drawn = literal(result) if isinstance(result, str) else result
        # Tables are padded to their width, which makes a log wrap and a narrowed window too.
        lines = stdout.render_lines(drawn, pad=False)
        stdout.print(Segments(chain.from_iterable(map(_unpadded, lines))), end="")


def _unpadded(line: list[Segment]) -> list[Segment]:
    while line and not line[-1].text.strip(" "):
        line.pop()
    last = [Segment(each.text.rstrip(" "), each.style) for each in line[-1:]]
    return [*line[:-1], *last, Segment.line()]


def show_json(result: Mapping[str, Any]) -> None:
    """Print one JSON object on stdout, in UTF-8 whatever the locale."""
    sys.stdout.buffer.write(json_line(result))
    sys.stdout.buffer.flush()


def show_result(
    result: Any, draw: Callable[[Any], Iterable[RenderableType]], as_json: bool
) -> None:
    """Print a result as JSON, or as `draw` lays it out."""
    if as_json:
        show_json(result.to_dict())
    else:
        show(*draw(result))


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


class _Pace:
    """Describes steps with their speed, measured from the first step of their task."""

    def __init__(self) -> None:
        self._first: Step | None = None
        self._started = 0.0

    def describe(self, step: Step) -> str:
        now = time.monotonic()
        if self._first is None or self._first.task != step.task or step.done < self._first.done:
            self._first, self._started = step, now
        parts = [f"{step.done / step.total:.0%}" if step.total else f"{step.done:,} {step.unit}"]
        if step.done > self._first.done and now > self._started:
            speed = (step.done - self._first.done) / (now - self._started)
            rate, period = (speed, "s") if speed >= 0.1 else (3600 * speed, "h")
            parts.append(f"{rate:,.{0 if rate >= 100 else 1}f} {step.unit}/{period}")
            if step.total:
                left = timedelta(seconds=round(max(step.total - step.done, 0) / speed))
                parts.append(f"{left} left")
        return ", ".join([*parts, step.note] if step.note else parts)


@contextmanager
def progress_display() -> Iterator[Progress]:
    """Return a callback that shows the library's steps on stderr."""
    if stderr.is_terminal:
        with _bar() as callback:
            yield callback
    else:
        yield _plain_lines()


@contextmanager
def _bar() -> Iterator[Progress]:
    import rich.progress

    pace = _Pace()
    bar = rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(bar_width=12),
        rich.progress.TextColumn("{task.fields[pace]}", markup=False),
        console=stderr,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    )

    def update(step: Step) -> None:
        if bar.tasks and bar.tasks[0].description != step.task:
            bar.remove_task(bar.tasks[0].id)
        if not bar.tasks:
            bar.add_task(step.task, total=step.total, pace="")
        bar.update(bar.tasks[0].id, completed=step.done, pace=pace.describe(step))

    with bar:
        yield update


def _plain_lines() -> Progress:
    pace = _Pace()
    last_line = time.monotonic()

    def update(step: Step) -> None:
        nonlocal last_line
        description = pace.describe(step)
        if step.done and time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            tell(f"{step.task}: {description}")

    return update
