"""Write dictionaries and seed pairs, in the format that the file's suffix names."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.dictionary.entry import Decisions
from crossgloss.dictionary.formats.base import Edition, ExportFormat
from crossgloss.dictionary.formats.decisions import as_decisions, require_no_lost_review
from crossgloss.dictionary.formats.registry import EXPORT_FORMATS
from crossgloss.files.opening import FilePath
from crossgloss.files.output import replacing_file, require_output
from crossgloss.files.tables import write_table


def require_dictionary_output(
    path: FilePath, inputs: Sequence[FilePath] = (), review: Decisions | None = None
) -> tuple[Path, ...]:
    """List the files that would be written, and refuse those that must not be."""
    files = Path(path), *map(Path(path).with_suffix, _format_of(path, review).parts)
    for file in files:
        require_output(file, inputs=inputs)
    require_no_lost_review(path, as_decisions(review))
    return files


def write_edition(edition: Edition, path: FilePath) -> None:
    """Write a dictionary, and any other parts that its format has."""
    _, *parts = require_dictionary_output(path, review=edition.review)
    with replacing_file(path) as temporary:
        _format_of(path, edition.review).write(edition, temporary)
        for part in parts:
            with replacing_file(part) as temporary_part:
                temporary.with_suffix(part.suffix).replace(temporary_part)


def _format_of(path: FilePath, review: Decisions | None) -> ExportFormat:
    """Look the suffix up. A ranking may also go to a device or a pipe, as a table."""
    suffix = Path(path).suffix.lower() or ("" if review is None else ".tsv")
    if suffix[1:] not in EXPORT_FORMATS:
        problem = f"cannot write {suffix or 'a file with no suffix'}"
        raise InputError(f"{problem}; end the name in .{', .'.join(EXPORT_FORMATS)}.", path)
    return EXPORT_FORMATS[suffix[1:]]


def write_pairs(pairs: Sequence[Any], path: FilePath) -> None:
    """Write extracted or triangulated pairs as a table, which `--seeds` reads."""
    require_pairs_output(path)
    if not pairs:
        raise InputError("no pair passes the limits, so nothing was written; lower them.", path)
    write_table(path, [field.name for field in fields(pairs[0])], map(astuple, pairs))


def require_pairs_output(path: FilePath, inputs: Iterable[FilePath] = ()) -> None:
    """Refuse a path that cannot be written, or whose suffix promises another format."""
    require_output(path, inputs=inputs)
    if Path(path).suffix.lower() not in ("", ".tsv", ".txt"):
        raise InputError("pairs are written as text with tabs; end the name in .tsv.", path)
