"""The one table, which draws itself in a terminal, in Markdown and on a page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import rich.box
import rich.table
from rich.console import Group, RenderableType

from crossgloss.report.terminal import literal

_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|&#~]")


@dataclass(frozen=True)
class Table:
    """Rows of finished text.

    Attributes:
        text_columns: So many columns are set to the left, and the figures after them to the right.
        totals: So many rows at the end are set off by a rule.
    """

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    text_columns: int = 1
    totals: int = 0

    def markdown(self) -> str:
        """Write the table as GitHub's Markdown, with its caption as a heading."""
        rule = ["---" if at < self.text_columns else "--:" for at in range(len(self.headings))]
        lines = [
            f"| {' | '.join(map(markdown_text, row))} |"
            for row in [self.headings, rule, *self.rows]
        ]
        return "\n".join([f"### {markdown_text(self.caption)}\n"] * bool(self.caption) + lines)

    def __rich__(self) -> RenderableType:
        table = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for at, heading in enumerate(self.headings):
            is_text = at < self.text_columns
            table.add_column(
                literal(heading), justify="left" if is_text else "right", overflow="fold"
            )
        for number, row in enumerate(self.rows, 1):
            table.add_row(*map(literal, row), end_section=number == len(self.rows) - self.totals)
        return Group(literal(f"\n{self.caption}", "bold"), table) if self.caption else table

    def __html__(self) -> str:
        # Jinja is slow to import, and a terminal does not need it.
        from crossgloss.report.pages import render

        return render("table.html", table=self)


def markdown_text(text: str) -> str:
    """Keep text from being read as Markdown, and spell out its control characters."""
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", literal(" ".join(text.split())).plain)
