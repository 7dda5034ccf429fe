"""A dictionary as a table, with one candidate a row."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crossgloss.dictionary.formats.base import OFFENSIVE, Edition, ExportFormat, numbered_senses
from crossgloss.files.tables import write_table

EXPORT_COLUMNS = (
    *("source", "target", "rank", "confidence", "known", "accepted", "pos", "sense", "frequency"),
    *("forms", "evidence", "example", "example_translation", "example_source", "note"),
    "usage",
)


def export_rows(edition: Edition) -> Iterator[list[Any]]:
    """Return the cells under `EXPORT_COLUMNS`. Each row has its headword's first example."""
    for article in edition.articles:
        senses = {c.target: (pos, n) for n, pos, group in numbered_senses(article) for c in group}
        first = article.examples[0] if article.examples else None
        example = (first.text, first.translation, first.source) if first else (None,) * 3
        for rank, each in enumerate(article.candidates, 1):
            yield [
                *(article.source, each.target, rank, round(each.confidence, 4)),
                *(str(flag).lower() for flag in (each.known, each.decision == "accepted")),
                *(*senses[each.target], article.frequency),
                *(", ".join(article.forms), ", ".join(each.evidence), *example, article.note),
                OFFENSIVE if article.offensive or each.offensive else "",
            ]


def _write(edition: Edition, path: Path) -> None:
    write_table(path, EXPORT_COLUMNS, export_rows(edition))


CSV = ExportFormat("CSV", _write)
TSV = ExportFormat("Tab-separated text", _write)
