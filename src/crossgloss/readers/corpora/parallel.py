"""`read_parallel`: pairs of sentences from a file that holds both sides, or from two files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from statistics import mode

from crossgloss.core.errors import InputError
from crossgloss.files.formats import format_of, members_of, open_zip
from crossgloss.files.opening import (
    FilePath,
    decode_blocks,
    open_bytes,
    read_lines,
    require_file,
    split_lines,
)
from crossgloss.files.tables import SAMPLE_LINES, RowStream, read_table, warn_of_lines
from crossgloss.files.text_file import open_text
from crossgloss.files.workbooks import is_workbook
from crossgloss.readers.columns import Columns, find_columns
from crossgloss.readers.corpora import translations
from crossgloss.readers.corpora.translations import Unit
from crossgloss.text.language_id import STREAM_SAMPLE, runs_backwards

_SIDE = re.compile(r"(?:.*\.)?(\w+)-(\w+)\.(\1|\2)")


def read_parallel(
    path: FilePath,
    *,
    languages: Sequence[str] | None = None,
    columns: Columns = None,
    encoding: str | None = None,
) -> Iterator[tuple[int, str, str]]:
    """Read a table, a TMX file, a gettext catalogue or one of OPUS's zips, as a stream.

    Args:
        path: The file. Its format and its compression are told from the content.
        languages: The codes of the source and the target. They choose the sides of a file that
            names its languages: in its markup, in a header, or in a name such as
            `flores-en-hu-sl.tsv`. Any other table has the source in its first column of text.
            Text that plainly runs the other way is turned round, and other languages are refused.
        columns: For a table, the headings of `source` and `target`, or their numbers from 1.
        encoding: Of a file that is not UTF-8.

    Returns:
        The line, the source and the target of each pair.

    Example:
        ```python
        for line, hungarian, english in read_parallel("memory.tmx", languages=("hu", "en")):
            print(hungarian, english)
        ```
    """
    require_file(path)
    if languages is not None and (isinstance(languages, str) or len(languages) != 2):
        raise InputError(f"`languages` is {languages!r}; give two codes, such as hu and en.")
    pairs = _read(path, languages, columns, encoding)
    head = list(islice(pairs, STREAM_SAMPLE)) if languages else []
    turn = languages and runs_backwards([texts for _, *texts in head], languages, path)
    for line, left, right in chain(head, pairs):
        yield (line, right, left) if turn else (line, left, right)


def _read(
    path: FilePath, languages: Sequence[str] | None, columns: Columns, encoding: str | None
) -> Iterator[tuple[int, str, str]]:
    if (units := packed_units(path, encoding)) is not None:
        yield from _pairs(units, languages, columns, path)
        return
    # Standard input and pipes can be read only once, so they are taken for tables.
    if Path(path).is_file() and not is_workbook(path):
        with open_text(path, encoding) as file:
            if translations.TMX.recognises(file):
                yield from _pairs(translations.tmx_units(file), languages, columns, path)
                return
            if translations.GETTEXT.recognises(file):
                yield from _pairs(translations.catalogue_units(file), languages, columns, path)
                return
            if file.head.lstrip().startswith("<?xml"):
                problem = f"this is XML of another kind, <{file.root}>; export it as TMX."
                raise InputError(problem, path)
    yield from _from_table(path, languages, columns, encoding)


def packed_units(path: FilePath, encoding: str | None) -> Iterator[Unit] | None:
    """Read the parallel formats that are not text, or give None for any other file."""
    found = format_of(path)
    if found == ".zip" and (sides := opus_sides(path)):
        return opus_units(path, sides, encoding)
    return translations.catalogue_units(Path(path)) if found == ".mo" else None


def _pairs(
    units: Iterable[Unit], languages: Sequence[str] | None, columns: Columns, path: FilePath
) -> Iterator[tuple[int, str, str]]:
    if columns:
        raise InputError("this is no table, so it has no `columns`; leave that out.", path)
    for line, (source, target) in translations.in_languages(units, languages, path):
        yield line, source, target


def _from_table(
    path: FilePath, languages: Sequence[str] | None, columns: Columns, encoding: str | None
) -> Iterator[tuple[int, str, str]]:
    if isinstance(columns, tuple | list) and (min(columns) < 1 or columns[0] == columns[1]):
        raise InputError(f"`columns` is {columns}; give two different columns, counted from 1.")
    table = read_table(path, encoding=encoding)
    if table.separator == " ":
        raise InputError("found no columns; separate the languages by a tab, or by file.", path)
    head = list(islice(table.rows, SAMPLE_LINES))
    width = mode([len(row.cells) for row in head] or [0])
    whole = RowStream(table.separator, chain(head, table.rows))
    indices, rows, _ = find_columns(whole, columns, path, languages or (None, None))
    split = []
    for row in rows:
        if table.separator in (",", ";") and any(row.cells[width:]):
            split.append(row.line)
            continue
        left, right = map(row.cell, indices)
        yield row.line, left, right
    warn_of_lines(path, split, f"too many cells; quote a sentence that holds {table.separator!r}")


def read_aligned_files(
    first: FilePath, second: FilePath, encoding: str | None = None
) -> Iterator[tuple[int, str, str]]:
    """Return each line's number and its text in both files, which must be equally long."""
    return _side_by_side(read_lines(first, encoding), read_lines(second, encoding), first, second)


def opus_sides(path: FilePath) -> dict[str, str]:
    """Return the two members of a zip in Moses's format by their languages, or nothing."""
    with open_zip(path) as archive:
        names = list(members_of(archive))
    sides = [match for name in names if (match := _SIDE.fullmatch(Path(name).name))]
    members = {side[3]: next(name for name in names if name.endswith(side[0])) for side in sides}
    if len(sides) != 2 or len(members) != 2:
        return {}
    return {language: members[language] for language in sides[0].groups()[:2]}


def opus_units(path: FilePath, sides: dict[str, str], encoding: str | None) -> Iterator[Unit]:
    """Read both sides of one of OPUS's zips, without unpacking them."""
    first, second = sides.values()

    def lines(member: str) -> Iterator[str]:
        with open_bytes(path, member) as stream:
            name = f"{path}/{member}"
            yield from split_lines(decode_blocks(stream, name, encoding), name)

    for line, *texts in _side_by_side(lines(first), lines(second), first, second):
        yield line, dict(zip(sides, texts, strict=True))


def _side_by_side(
    lefts: Iterable[str], rights: Iterable[str], first: FilePath, second: FilePath
) -> Iterator[tuple[int, str, str]]:
    for number, (left, right) in enumerate(zip_longest(lefts, rights), 1):
        if None in (left, right) and (left or right or "").strip():
            shorter, longer = (first, second) if left is None else (second, first)
            raise InputError(f"{shorter} has no such line; the files must align.", longer, number)
        yield number, left or "", right or ""
