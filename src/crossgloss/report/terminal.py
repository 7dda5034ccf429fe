"""What all terminal output shares: users' text stays text, and tables look alike."""

import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")


def literal(text: str, style: str = "") -> Text:
    """Show text as it is: brackets are not markup, and control characters are spelt out."""
    return Text(_UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text), style=style)


def percent(share: float | None) -> str:
    """Write a fraction as a percentage, or a dash where nothing could be measured."""
    return "-" if share is None else f"{share:.1%}"


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str | Text]], *, text_columns: int = 1
) -> Table:
    """Lay out rows: the first `text_columns` to the left, the figures after them to the right."""
    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, heading in enumerate(headings):
        result.add_column(
            literal(heading), justify="left" if column < text_columns else "right", overflow="fold"
        )
    for row in rows:
        result.add_row(*(literal(cell) if isinstance(cell, str) else cell for cell in row))
    return result
