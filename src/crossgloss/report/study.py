"""A study's results as CSV, as Markdown and as one HTML page."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crossgloss.report.pages import write_page
from crossgloss.text.output import replacing_file

Row = Mapping[str, Any]

_MOST_SCORES = 12
_SCORES_A_PART = 9
_PLAIN_NUMBERS = {"cosine": ".2f", "rho": ".3f", "seconds a pair": ".3g"}
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|&#~]")


@dataclass(frozen=True)
class Grid:
    """A table of finished text, whose first `text_columns` are names and not figures."""

    caption: str
    headings: Sequence[str]
    cells: Sequence[Sequence[str]]
    text_columns: int


@dataclass(frozen=True)
class Section:
    """One experiment. Each row holds its value on each of the `axes`, then its scores."""

    title: str
    note: str
    axes: Sequence[str]
    rows: Sequence[Row]
    details: Mapping[str, Sequence[Row]]
    show: Sequence[str]
    failures: Sequence[str]
    warnings: Sequence[str]

    @property
    def grids(self) -> list[Grid]:
        """The main table and the further ones, with shares in per cent."""
        tables = {"": self.rows, **self.details}
        return [
            self._grid(name.capitalize(), rows, columns)
            for name, rows in tables.items()
            for columns in self._parts(_columns(rows))
            if columns
        ]

    def _parts(self, columns: list[str]) -> list[list[str]]:
        """Break a table that would not fit a page into several, each with the axes."""
        axes, scores = columns[: len(self.axes)], columns[len(self.axes) :]
        if len(scores) <= _MOST_SCORES:
            return [columns]
        starts = range(0, len(scores), _SCORES_A_PART)
        return [axes + scores[start : start + _SCORES_A_PART] for start in starts]

    def _grid(self, caption: str, rows: Sequence[Row], columns: list[str]) -> Grid:
        cells = [[self._text(column, row.get(column)) for column in columns] for row in rows]
        names = [c in self.axes or isinstance(rows[0].get(c), str) for c in columns]
        return Grid(caption, columns, cells, [*names, False].index(False))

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


def write_study(folder: Path, title: str, sections: Sequence[Section]) -> None:
    """Write `results.csv`, `results.md` and `report.html`."""
    from crossgloss.report.study_plots import draw_plots

    _write_csv(folder / "results.csv", sections)
    with replacing_file(folder / "results.md") as draft:
        draft.write_text("\n\n".join(_markdown(title, sections)) + "\n", "utf-8")
    parts = [(section, draw_plots(section)) for section in sections]
    write_page(folder / "report.html", "study.html", title=title, parts=parts)


def _columns(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(column for row in rows for column in row))


def _write_csv(path: Path, sections: Sequence[Section]) -> None:
    rows = [
        {"experiment": section.title, **dict(_flat(row))}
        for section in sections
        for row in section.rows
    ]
    with replacing_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        columns = _columns(rows)
        writer.writerow(map(_not_a_formula, columns))
        writer.writerows([_not_a_formula(row.get(column)) for column in columns] for row in rows)


def _flat(row: Row) -> Iterator[tuple[str, Any]]:
    for column, value in row.items():
        if isinstance(value, list):
            yield from zip((f"{column} low", f"{column} high"), value, strict=True)
        elif value is not None:
            yield column, value


def _not_a_formula(cell: Any) -> Any:
    """Spreadsheets would run a label that begins like a formula; an apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell


def _markdown(title: str, sections: Sequence[Section]) -> Iterator[str]:
    def plain(text: str) -> str:
        return _MARKDOWN_MARKS.sub(r"\\\g<0>", " ".join(text.split()))

    yield f"# {plain(title)}"
    for section in sections:
        yield f"## {plain(section.title)}"
        yield from filter(None, [plain(section.note)])
        for grid in section.grids:
            rule = ["---" if at < grid.text_columns else "--:" for at in range(len(grid.headings))]
            lines = (" | ".join(map(plain, row)) for row in [grid.headings, rule, *grid.cells])
            yield from filter(None, [grid.caption and f"### {grid.caption}"])
            yield "\n".join(f"| {line} |" for line in lines)
        yield from (f"Failed: {plain(failure)}" for failure in section.failures)
