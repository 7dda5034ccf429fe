"""Corpora of records with a field of text: JSON Lines, JSON, Parquet and tables."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.files.formats import inner_suffix
from crossgloss.files.opening import FilePath, join_within_limit
from crossgloss.files.tables import Row, column_key, split_cells
from crossgloss.files.text_file import TextFile
from crossgloss.readers.corpora.base import CorpusFormat, Wanted

logger = logging.getLogger(__name__)

_USUAL_FIELDS = ("text", "content", "rawcontent", "sentence", "body", "article", "paragraph")
_AROUND_JSON = re.compile(r"\s*(?:```|#|//).*\n?")
_JSON_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^\n]*",\s*"')
_NUMBERED = re.compile(r"\d+\t[^\t]*[ \xa0][^\t]*")
_ROWS_A_BATCH = 256
_ROWS_TO_THE_HEADER = 6


def _find_field(names: Sequence[str], named: str | None) -> int | None:
    keys = list(map(column_key, names))
    wanted = [column_key(named)] if named else _USUAL_FIELDS
    return next((keys.index(key) for key in wanted if key in keys), None)


def _require_field(names: Sequence[str], named: str | None, path: FilePath) -> int:
    if (found := _find_field(names, named)) is None:
        problem = f"found no field {named or 'text'!r}, only {', '.join(names[:12]):.200}"
        raise InputError(f"{problem}; if one of those is running text, give it as `field`.", path)
    return found


def _paragraphs(values: Iterable[Any], path: FilePath) -> Iterator[str]:
    """Cut each value into lines. It is a text, a list of texts, or a list of tokens."""
    without_text = 0
    for value in values:
        if isinstance(value, list) and all(isinstance(each, str) for each in value):
            value = ("\n" if any(" " in each for each in value) else " ").join(value)
        if isinstance(value, str):
            # JSON can escape half of a character, which UTF-8 cannot hold.
            yield from filter(str.strip, value.encode(errors="replace").decode().splitlines())
        else:
            without_text += 1
    if without_text:
        logger.warning("%s: skipped records that hold no text: %s.", path, f"{without_text:,}")


def _parse(text: str, path: FilePath, line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        problem = f"this is not JSON ({getattr(error, 'msg', 'nested too deeply')}); mend it."
        raise InputError(problem, path, line + getattr(error, "lineno", 1) - 1) from error


def _from_the_json_on(file: TextFile) -> str:
    """Return the start of a file without a first line that is a comment or opens a code block."""
    before = _AROUND_JSON.match(file.head, 0, 1000)
    return file.head[before.end() if before else 0 : 20_000]


def _json_values(file: TextFile, named: str | None) -> Iterator[Any]:
    first_line = _from_the_json_on(file).lstrip().partition("\n")[0].strip()
    texts = ("" if _AROUND_JSON.match(line) else line for line in file.lines())
    if first_line.startswith("{") and len(first_line) > 1:
        lines = enumerate(texts, 1)
        records = (_parse(line, file.path, number) for number, line in lines if line.strip())
    else:
        whole = _parse(join_within_limit((line + "\n" for line in texts), file.path), file.path, 1)
        records = (record for record in (whole if isinstance(whole, list) else [whole]))
    field = None
    for record in records:
        if isinstance(record, dict):
            field = field or list(record)[_require_field(list(record), named, file.path)]
            record = record.get(field)
        yield record


def read_parquet(path: FilePath, wanted: Wanted) -> Iterator[str]:
    """Read one column of a Parquet file, a batch at a time."""
    try:
        from pyarrow import ArrowException, parquet
    except ImportError as error:
        raise InputError("for Parquet, run: pip install 'crossgloss[parquet]'", path) from error
    try:
        with parquet.ParquetFile(Path(path), buffer_size=1 << 20, pre_buffer=False) as table:
            names = table.schema_arrow.names
            column = names[_require_field(names, wanted.field, path)]
            batches = table.iter_batches(_ROWS_A_BATCH, columns=[column], use_threads=False)
            yield from _paragraphs((x for each in batches for x in each[0].to_pylist()), path)
    except (ArrowException, OSError) as error:
        raise InputError(f"the file is damaged ({error}); fetch it again.", path) from error


def read_rows(rows: Iterator[Row], wanted: Wanted, path: FilePath) -> Iterator[str]:
    """Read the column of text below a header, above which a title may stand."""
    head = list(islice(rows, _ROWS_TO_THE_HEADER)) or [Row(1, ())]
    headers = (
        at for at, row in enumerate(head) if _find_field(row.cells, wanted.field) is not None
    )
    at = next(headers, 0)
    column = _require_field(head[at].cells, wanted.field, path)
    return _paragraphs((row.cell(column) for row in chain(head[at + 1 :], rows)), path)


def _separator(file: TextFile, field: str | None) -> str | None:
    """Find the separator by which one of the first lines is a header that names the text."""
    for line in file.first_lines[:_ROWS_TO_THE_HEADER]:
        separator = max("\t,;|", key=line.count)
        if _find_field(line.split(separator), field) is not None:
            return separator
    return None


def _is_numbered(file: TextFile) -> bool:
    """Tell the Leipzig corpora, where each sentence follows its number and a tab."""
    lines = list(filter(None, map(str.strip, file.first_lines)))
    return sum(bool(_NUMBERED.fullmatch(line)) for line in lines) > 0.9 * max(len(lines), 1)


def is_named_as_table(file: TextFile) -> bool:
    """Go by the suffix, since a line of plain text may hold commas too."""
    return inner_suffix(Path(file.path)) in (".csv", ".tsv")


def _is_table(file: TextFile) -> bool:
    return (is_named_as_table(file) and bool(_separator(file, None))) or _is_numbered(file)


def _read_table(file: TextFile, wanted: Wanted) -> Iterator[str]:
    lines = file.lines()
    if _is_numbered(file):
        return (line.strip().rpartition("\t")[2] for line in lines)
    rows = split_cells(lines, file.path, _separator(file, wanted.field)).rows
    return read_rows(rows, wanted, file.path)


JSON = CorpusFormat(
    "JSON",
    lambda file: bool(_JSON_OPENING.match(_from_the_json_on(file))),
    lambda file, wanted: _paragraphs(_json_values(file, wanted.field), file.path),
)
TABLE = CorpusFormat("a table", _is_table, _read_table)
