"""The results of one experiment of a study, and their tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from crossgloss.report.tables import Table

ScoreRow = Mapping[str, Any]

_MOST_SCORES = 12
_SCORES_A_PART = 9
_PLAIN_NUMBERS = {"cosine": ".2f", "rho": ".3f", "seconds a pair": ".3g"}


@dataclass(frozen=True)
class Section:
    """One experiment. Each row holds its value on each of the `axes`, then its scores."""

    title: str
    note: str
    axes: Sequence[str]
    rows: Sequence[ScoreRow]
    details: Mapping[str, Sequence[ScoreRow]]
    show: Sequence[str]
    failures: Sequence[str]
    warnings: Sequence[str]

    @property
    def tables(self) -> list[Table]:
        """The main table and the further ones, with shares in per cent."""
        tables = {"": self.rows, **self.details}
        return [
            self._table(name.capitalize(), rows, columns)
            for name, rows in tables.items()
            for columns in self._parts(columns_of(rows))
            if columns
        ]

    def _parts(self, columns: list[str]) -> list[list[str]]:
        """Break a table that would not fit a page into several, each with the axes."""
        axes, scores = columns[: len(self.axes)], columns[len(self.axes) :]
        if len(scores) <= _MOST_SCORES:
            return [columns]
        starts = range(0, len(scores), _SCORES_A_PART)
        return [axes + scores[start : start + _SCORES_A_PART] for start in starts]

    def _table(self, caption: str, rows: Sequence[ScoreRow], columns: list[str]) -> Table:
        cells = [[self._text(column, row.get(column)) for column in columns] for row in rows]
        names = [c in self.axes or isinstance(rows[0].get(c), str) for c in columns]
        return Table(columns, cells, caption, [*names, False].index(False))

    def _text(self, column: str, value: Any) -> str:
        if isinstance(value, bool | str):
            return str(value)
        if isinstance(value, list):
            return " to ".join(self._text(column, float(end)) for end in value)
        if isinstance(value, int):
            return f"{value:,}"
        if value is None:
            return "-"
        if column in self.axes or column in _PLAIN_NUMBERS:
            return format(value, _PLAIN_NUMBERS.get(column, ""))
        return f"{100 * value:.1f}"


def columns_of(rows: Sequence[ScoreRow]) -> list[str]:
    """List the rows' keys in the order of their first use."""
    return list(dict.fromkeys(column for row in rows for column in row))
