"""Write dictionaries and seed pairs, in the format that the file's suffix names."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.dictionary.decisions import require_no_lost_review
from crossgloss.dictionary.entries import Dictionary
from crossgloss.dictionary.extraction import ExtractedPair
from crossgloss.dictionary.triangulation import PivotedPair
from crossgloss.files.json_lines import json_line
from crossgloss.files.opening import FilePath
from crossgloss.files.output import replacing_file, require_output
from crossgloss.files.tables import write_table
from crossgloss.report.pages import write_page

COLUMNS = (
    "source",
    "target",
    "rank",
    "cosine",
    "confidence",
    "frequency",
    "status",
    "forms",
    "known",
    "evidence",
)


def write_dictionary(dictionary: Dictionary, path: FilePath) -> None:
    """Write `.tsv` or `.jsonl` for programs, or `.xlsx` or `.html` to review in."""
    dictionary_writer(path)(dictionary, path)


def dictionary_writer(path: FilePath) -> Callable[[Dictionary, FilePath], None]:
    """Find the writer for a path, refusing a suffix that names no format."""
    writers = {".tsv": _tsv, ".jsonl": _jsonl, ".xlsx": _workbook, ".html": _page}
    suffix = Path(path).suffix.lower() or ".tsv"
    if suffix not in writers:
        raise InputError(f"cannot write {suffix}; end the name in {', '.join(writers)}.", path)
    return writers[suffix]


def write_pairs(pairs: Sequence[ExtractedPair] | Sequence[PivotedPair], path: FilePath) -> None:
    """Write pairs as a tab-separated table with a header, which `--seeds` reads."""
    require_pairs_output(path)
    if not pairs:
        raise InputError("no pair passes the limits, so nothing was written; lower them.", path)
    write_table(path, [field.name for field in fields(pairs[0])], map(astuple, pairs))


def require_pairs_output(path: FilePath, inputs: Iterable[FilePath] = ()) -> None:
    """Refuse a path that cannot be written, or whose suffix promises another format."""
    require_output(path, inputs=inputs)
    if Path(path).suffix.lower() not in ("", ".tsv", ".txt"):
        raise InputError("pairs are written as text with tabs; end the name in .tsv.", path)


def _rows(dictionary: Dictionary) -> Iterator[list[Any]]:
    for entry in dictionary.entries:
        described = entry.to_dict()
        for candidate in described["candidates"]:
            forms = ", ".join(entry.forms) if candidate["rank"] == 1 else ""
            row = (
                described
                | candidate
                | {"forms": forms, "evidence": ", ".join(candidate["evidence"])}
            )
            yield [row[column] for column in COLUMNS]


def _tsv(dictionary: Dictionary, path: FilePath) -> None:
    write_table(path, COLUMNS, _rows(dictionary))


def _jsonl(dictionary: Dictionary, path: FilePath) -> None:
    with replacing_file(path) as draft, draft.open("wb") as file:
        file.writelines(json_line(entry.to_dict()) for entry in dictionary.entries)


def _workbook(dictionary: Dictionary, path: FilePath) -> None:
    from crossgloss.report.review_workbook import write_review_workbook

    require_no_lost_review(path, dictionary.decisions)
    write_review_workbook(path, COLUMNS, list(_rows(dictionary)), dictionary.decisions)


def _page(dictionary: Dictionary, path: FilePath) -> None:
    # Lists in place of objects keep a page of 50,000 entries at a few megabytes.
    entries = [
        [
            entry.source,
            entry.frequency,
            int(entry.seed),
            entry.forms,
            [[c.target, round(c.confidence, 3), c.status] for c in entry.candidates],
        ]
        for entry in dictionary.entries
    ]
    decisions = [[*pair, right] for pair, right in dictionary.decisions.items()]
    key = hashlib.sha256(json.dumps([entries, decisions]).encode()).hexdigest()[:16]
    data = {"key": key, "entries": entries, "decisions": decisions}
    write_page(path, "dictionary.html", name=Path(path).stem, data=data)
