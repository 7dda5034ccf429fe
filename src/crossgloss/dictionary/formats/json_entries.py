"""Dictionaries as JSON Lines: our own, with an entry a line, and Wiktionary's."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.core.results import adapter
from crossgloss.dictionary.entry import Entry
from crossgloss.dictionary.formats.base import (
    Edition,
    Equivalent,
    ExportFormat,
    Languages,
    language_code,
)
from crossgloss.dictionary.formats.kaikki import kaikki_equivalents
from crossgloss.dictionary.formats.vetting import vetted
from crossgloss.files.json_lines import json_line
from crossgloss.files.opening import FilePath, read_lines

_Row = tuple[int, dict[str, str]]


def read_json_entries(
    path: FilePath, wanted: Languages, encoding: str | None = None
) -> Iterator[Equivalent]:
    """Read entries of Wiktionary, entries with `candidates`, or rows of `source` and `target`."""
    rows: list[_Row] = []
    languages: Languages = None, None
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
            if "source" in fields and ("target" in fields or "candidates" in fields):
                rows += [
                    (number, _as_text(fields | each)) for each in fields.get("candidates", [{}])
                ]
                first, second = map(language_code, fields.get("languages", languages))
                languages = first, second
            elif "redirect" not in fields:
                yield from kaikki_equivalents(fields, wanted)
        except (AttributeError, RecursionError, TypeError, ValueError) as error:
            problem = "this is no entry of a dictionary; give JSON Lines from kaikki.org, or with"
            raise InputError(
                f"{problem} `source` and `target` on each line.", path, number
            ) from error
    for equivalent in vetted(rows, path):
        yield equivalent._replace(languages=languages)


def _as_text(fields: dict[str, Any]) -> dict[str, str]:
    return {key: str(v) if isinstance(v, str | int) else "" for key, v in fields.items()}


def _write(edition: Edition, path: Path) -> None:
    with path.open("wb") as file:
        for entry in edition.articles:
            if edition.review is None:
                fields = adapter(Entry).dump_python(entry, mode="json")
                file.write(json_line(fields | {"languages": edition.languages}))
            else:
                file.write(json_line(entry.to_dict()))


JSON_LINES = ExportFormat("JSON Lines", _write)
