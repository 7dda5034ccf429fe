"""Read rows by the names of their columns, from JSON or from a table with a header."""

import json
import logging
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath, join_within_limit, read_lines
from crossgloss.files.tables import (
    SAMPLE_LINES,
    Row,
    column_key,
    sample_lines,
    split_cells,
    workbook_rows,
)
from crossgloss.files.workbooks import is_workbook

logger = logging.getLogger(__name__)

_ARRAY_OF_OBJECTS = re.compile(r"\s*\[\s*(?=\{)")
_LONGEST_HEADING = 1000
_AFTER_AN_ITEM = re.compile(r"\s*(?:,\s*(?=\S)|\]\s*\Z)")


@dataclass(frozen=True, slots=True)
class Record:
    """One row by column name, or the reason why it could not be read.

    `repeated` has the names that several fields of a JSON object share, but for their spelling.
    `headings` and `values` are the row as it was written.
    """

    line: int
    fields: Mapping[str, Any]
    problem: str | None = None
    repeated: frozenset[str] = frozenset()
    headings: Sequence[str] = ()
    values: Sequence[Any] = ()


def read_records(
    path: FilePath,
    required: Sequence[Collection[str]],
    *,
    encoding: str | None = None,
    advice: str = "",
) -> Iterator[Record]:
    """Read JSON Lines, a JSON array, or a table with a header. Fields are under `column_key`.

    `required` gives the accepted names of each column that must be there. The header is the first
    row that has them all, so a title may stand above it; `advice` says what to do if none has.
    Cells are kept as they are.
    """
    if is_workbook(path):
        rows = workbook_rows(path)
    else:
        rest = read_lines(path, encoding)
        head = sample_lines(rest)
        lines = chain(head, rest)
        if not head:
            raise InputError("the file is empty; check how it was made.", path)
        if _ARRAY_OF_OBJECTS.match("".join(line[:1000] for line in head)):
            text = join_within_limit((f"{line}\n" for line in lines), path)
            return _with_fields(_array_records(text, path), required, advice, path)
        if _is_json_lines(head):
            return _with_fields(_line_records(lines), required, advice, path)
        if head[0].strip() == "{":
            raise InputError("this is one JSON object; give a list of rows, or one a line.", path)
        rows = split_cells(lines, path, is_header=lambda cells: _is_header(cells, required)).rows
    for titles, row in enumerate(islice(rows, SAMPLE_LINES)):
        if _is_header(row.cells, required):
            if titles:
                logger.info("%s: the table begins at line %d.", path, row.line)
            _require_no_repeats(row, required, path)
            return _named_records(row, rows)
    raise InputError(f"found no header row that names {_listed(required)}. {advice}".strip(), path)


def as_records(
    rows: FilePath | Iterable[Any],
    required: Sequence[Collection[str]],
    *,
    encoding: str | None = None,
    advice: str = "",
) -> Iterator[Record]:
    """Read a file, or take rows from memory: mappings, or the required values in their order."""
    if isinstance(rows, str | PathLike):
        return read_records(rows, required, encoding=encoding, advice=advice)
    names = [next(iter(headings)) for headings in required]
    return (
        _json_record(number, dict(zip(names, row, strict=False) if is_list else row))
        if (is_list := isinstance(row, list | tuple)) or isinstance(row, Mapping)
        else Record(number, {}, f"found {type(row).__name__}; give a mapping for each row.")
        for number, row in enumerate(rows, 1)
    )


def _listed(columns: Iterable[Collection[str]]) -> str:
    return " and ".join("/".join(names) for names in columns)


def _with_fields(
    records: Iterator[Record], required: Sequence[Collection[str]], advice: str, path: FilePath
) -> Iterator[Record]:
    """JSON has no header, so the fields of its first rows stand for one."""
    head, keys = [], set[str]()
    for record in islice(records, SAMPLE_LINES):
        head.append(record)
        keys.update(record.fields)
        if _is_header(keys, required):
            break
    if keys and (missing := [names for names in required if not _is_header(keys, [names])]):
        problem = f"the first rows have no field {_listed(missing)}. {advice}"
        raise InputError(problem.strip(), path)
    return chain(head, records)


def _require_no_repeats(header: Row, required: Sequence[Collection[str]], path: FilePath) -> None:
    keys = [column_key(cell) for cell in header.cells]
    for name in chain.from_iterable(required):
        if (count := keys.count(column_key(name))) > 1:
            problem = f"{count} columns are named {name}; rename all but the one to be read."
            raise InputError(problem, path, header.line)


def _is_header(cells: Iterable[str], required: Sequence[Collection[str]]) -> bool:
    keys = {column_key(cell) for cell in cells if len(cell) <= _LONGEST_HEADING}
    return all(keys.intersection(map(column_key, names)) for names in required)


def _named_records(header: Row, rows: Iterator[Row]) -> Iterator[Record]:
    keys = [column_key(cell) for cell in header.cells]
    for row in rows:
        problem = None
        if any(cell.strip() for cell in row.cells[len(keys) :]):
            problem = (
                f"{len(row.cells)} cells under {len(keys)} headings; "
                "put quotes around a cell that holds the separator."
            )
        # Reversed, so that the first of two columns with one name wins.
        fields = dict(reversed(list(zip(keys, row.cells, strict=False))))
        yield Record(row.line, fields, problem, headings=header.cells, values=row.cells)


def _is_json_lines(head: Sequence[str]) -> bool:
    filled = [line.lstrip() for line in head if line.strip()]
    return 2 * sum(line.startswith("{") for line in filled) >= len(filled) > 0


def _line_records(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            yield _json_record(number, json.loads(line))
        except (ValueError, RecursionError) as error:
            yield Record(number, {}, f"not JSON ({_reason(error)}); write one object a line.")


def _array_records(text: str, path: FilePath) -> Iterator[Record]:
    """Decode one item at a time, which is the only way to learn the line of each."""
    decoder = json.JSONDecoder()
    line, start, at = 1, 0, text.index("{")
    while at < len(text):
        line, start = line + text.count("\n", start, at), at
        try:
            value, end = decoder.raw_decode(text, start)
            if not (gap := _AFTER_AN_ITEM.match(text, end)):
                raise json.JSONDecodeError("Expecting a comma or the closing bracket", text, end)
        except (ValueError, RecursionError) as error:
            place = getattr(error, "lineno", line)
            raise InputError(f"not JSON ({_reason(error)}); mend it.", path, place) from error
        yield _json_record(line, value)
        at = gap.end()


def _json_record(line: int, value: Any) -> Record:
    if not isinstance(value, dict):
        return Record(line, {}, "not a JSON object; write one object for each row.")
    keyed = [(column_key(str(key)), item) for key, item in value.items()]
    fields = dict(reversed(keyed))
    repeated = (key for key, item in keyed if item is not fields[key] and item != fields[key])
    return Record(line, fields, None, frozenset(repeated), [*map(str, value)], [*value.values()])


def _reason(error: Exception) -> str:
    return error.msg if isinstance(error, json.JSONDecodeError) else "too large"
