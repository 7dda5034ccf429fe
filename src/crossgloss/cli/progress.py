"""The one progress display: a bar on a terminal, an occasional plain line elsewhere."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import rich.progress

from crossgloss.cli.console import stderr, tell
from crossgloss.core.progress import Progress, Step

_SECONDS_BETWEEN_LINES = 10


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
