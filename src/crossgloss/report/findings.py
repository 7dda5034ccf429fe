"""Show findings in a terminal, under the title of their text."""

from collections.abc import Iterable, Iterator

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table

from crossgloss.checking.findings import Finding
from crossgloss.checking.gate_outcome import GateOutcome
from crossgloss.report.terminal import literal

MOST_TEXTS = 20


def terminal_gate(outcome: GateOutcome) -> Iterator[RenderableType]:
    """List what counts against a run, and say what came of it."""
    for text in outcome.failing[:MOST_TEXTS]:
        yield literal(f"\n{text.text.title}", "bold")
        yield finding_lines(text.failures, "red")
    if more := len(outcome.failing[MOST_TEXTS:]):
        yield f"\nTexts that are not shown: {more:,}. --json and --junit list them all."
    yield literal(f"\n{outcome.summary}", "green" if outcome.passed else "red")


def finding_lines(findings: Iterable[Finding], colour: str, prefix: str = "") -> RenderableType:
    """Lay out findings, each with its kind after a `prefix`."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(width=17, no_wrap=True)
    grid.add_column(overflow="fold")
    for finding in findings:
        (kind, said), *rest = finding.labelled()
        grid.add_row(literal(prefix + kind, f"bold {colour}"), literal(said))
        for label, text in rest:
            grid.add_row(literal(label, "dim"), literal(text))
    return Padding(grid, (0, 0, 0, 2), expand=False)
