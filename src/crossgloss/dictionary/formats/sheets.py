"""A dictionary as a table, with one candidate a row."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crossgloss.dictionary.entry import labels_of
from crossgloss.dictionary.formats.base import (
    Edition,
    ExportFormat,
    general_examples,
    numbered_senses,
)
from crossgloss.files.tables import write_table

RANKING_COLUMNS = (
    *("source", "target", "rank", "cosine", "confidence", "frequency", "status", "forms", "known"),
    "evidence",
)
EXPORT_COLUMNS = (
    *("source", "target", "rank", "confidence", "known", "accepted", "pos", "sense", "frequency"),
    *("forms", "evidence", "example", "example_translation", "example_source", "note"),
    *("usage", "homograph"),
)
_FLAGS = "false", "true"


def as_table(edition: Edition) -> tuple[tuple[str, ...], Iterator[list[Any]]]:
    """Return the headings and the rows."""
    if edition.review is None:
        return EXPORT_COLUMNS, _export_rows(edition)
    return RANKING_COLUMNS, _ranking_rows(edition)


def _ranking_rows(edition: Edition) -> Iterator[list[Any]]:
    for entry in (each.to_dict() for each in edition.articles):
        for candidate in entry["candidates"]:
            forms = ", ".join(entry["forms"]) if candidate["rank"] == 1 else ""
            row = entry | candidate | {"forms": forms, "evidence": ", ".join(candidate["evidence"])}
            yield [row[column] for column in RANKING_COLUMNS]


def _export_rows(edition: Edition) -> Iterator[list[Any]]:
    for entry in edition.articles:
        general, forms = general_examples(entry), ", ".join(entry.forms)
        of_sense: dict[str, tuple[Any, ...]] = {}
        for number, pos, candidates, examples in numbered_senses(entry):
            first = next(iter(examples or general), None)
            example = (first.text, first.translation, first.source) if first else (None,) * 3
            of_sense |= {each.target: (pos, number, example) for each in candidates}
        for rank, each in enumerate(entry.candidates, 1):
            pos, number, example = of_sense[each.target]
            yield [
                *(entry.source, each.target, rank, round(each.confidence, 4)),
                *(_FLAGS[each.known], _FLAGS[each.decision == "accepted"]),
                *(pos, number, entry.frequency, forms, ", ".join(each.evidence), *example),
                *(entry.note, ", ".join(labels_of(entry, each)), entry.homograph),
            ]


def _write(edition: Edition, path: Path) -> None:
    write_table(path, *as_table(edition))


CSV = ExportFormat("CSV", _write, streams=True)
TSV = ExportFormat("Tab-separated text", _write, streams=True)
