"""A study's results as CSV, as Markdown and as one HTML page."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from crossgloss.files.output import replacing_file
from crossgloss.report.pages import write_page
from crossgloss.report.sections import ScoreRow, Section, columns_of
from crossgloss.report.tables import markdown_text


def write_study(folder: Path, title: str, sections: Sequence[Section]) -> None:
    """Write `results.csv`, `results.md` and `report.html`."""
    # Matplotlib is slow to import, and a worker that runs steps does not need it.
    from crossgloss.report.study_plots import draw_plots

    _write_csv(folder / "results.csv", sections)
    with replacing_file(folder / "results.md") as temporary:
        temporary.write_text("\n\n".join(_markdown(title, sections)) + "\n", "utf-8")
    parts = [(section, draw_plots(section)) for section in sections]
    write_page(folder / "report.html", "study.html", title=title, parts=parts)


def _write_csv(path: Path, sections: Sequence[Section]) -> None:
    rows = [
        {"experiment": section.title, **dict(_flat(row))}
        for section in sections
        for row in section.rows
    ]
    with (
        replacing_file(path) as temporary,
        temporary.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.writer(file)
        columns = columns_of(rows)
        writer.writerow(map(_not_a_formula, columns))
        writer.writerows([_not_a_formula(row.get(column)) for column in columns] for row in rows)


def _flat(row: ScoreRow) -> Iterator[tuple[str, Any]]:
    for column, value in row.items():
        if isinstance(value, list):
            yield from zip((f"{column} low", f"{column} high"), value, strict=True)
        elif value is not None:
            yield column, value


def _not_a_formula(cell: Any) -> Any:
    """Put an apostrophe before a label that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell


def _markdown(title: str, sections: Sequence[Section]) -> Iterator[str]:
    yield f"# {markdown_text(title)}"
    for section in sections:
        yield f"## {markdown_text(section.title)}"
        yield from filter(None, [markdown_text(section.note)])
        yield from (table.markdown() for table in section.tables)
        yield from (f"Failed: {markdown_text(failure)}" for failure in section.failures)
