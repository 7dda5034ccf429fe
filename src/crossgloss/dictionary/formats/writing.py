"""Write dictionaries and seed pairs, in the format that the file's suffix names."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields, replace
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


def find_format(
    path: FilePath, name: str | None = None, *, is_ranking: bool = False
) -> ExportFormat:
    """Look up a name, or else the suffix. A ranking may go to a device or a pipe, as a table."""
    name = name or Path(path).suffix.lower()[1:] or ("tsv" if is_ranking else "")
    if name not in EXPORT_FORMATS:
        problem = f"cannot write {f'.{name}' if name else 'a file with no suffix'}"
        suffixes = ", .".join(each for each in EXPORT_FORMATS if "-" not in each)
        raise InputError(f"{problem}; end the name in .{suffixes}.", path)
    return EXPORT_FORMATS[name]


def require_dictionary_output(
    path: FilePath,
    inputs: Sequence[FilePath] = (),
    review: Decisions | None = None,
    name: str | None = None,
) -> tuple[Path, ...]:
    """List the files that would be written, and refuse those that must not be."""
    parts = find_format(path, name, is_ranking=review is not None).parts
    files = Path(path), *map(Path(path).with_suffix, parts)
    for file in files:
        require_output(file, inputs=inputs)
    require_no_lost_review(path, as_decisions(review))
    return files


def write_edition(edition: Edition, path: FilePath, name: str | None = None) -> None:
    """Write a dictionary, and any other parts that its format has."""
    require_dictionary_output(path, review=edition.review, name=name)
    chosen = find_format(path, name, is_ranking=edition.review is not None)
    if not chosen.streams:
        edition = replace(edition, articles=list(edition.articles))
    with replacing_file(path, chosen.parts) as temporary:
        chosen.write(edition, temporary)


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
