"""Check every row of a file of texts and their evidence."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from crossgloss.checking.checker import Checker
from crossgloss.checking.claims import DISPUTED, VERDICTS
from crossgloss.checking.documents import as_text, gather_documents
from crossgloss.errors import InputError, require_choice
from crossgloss.highlights.explanation import FailedRow
from crossgloss.progress import Progress, Step, no_progress
from crossgloss.text.files import FilePath
from crossgloss.text.journal import open_journal, require_journaled_output
from crossgloss.text.records import Record, read_records, require_a_usable_row
from crossgloss.text.tables import column_key

logger = logging.getLogger(__name__)

_Value = TypeVar("_Value")

_HEADINGS: dict[str, tuple[str, ...]] = {
    "text": ("text", "claim", "summary", "answer"),
    "evidence": ("evidence", "document", "documents", "context", "contexts"),
    "id": ("id",),
}


@dataclass(frozen=True)
class CheckedFile:
    """Of `rows`, `failed` could not be checked; `counts` sums the others' verdicts.

    `resumed` of the rows came from an earlier run.
    """

    rows: int
    failed: int
    counts: dict[str, int]
    resumed: int = 0


def check_file(
    path: FilePath,
    output: FilePath,
    *,
    resume: bool = False,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> CheckedFile:
    """Write a line of JSON for each row, in order. `options` are those of `Checker`.

    A row has a `text`, its `evidence` (a text, a list of texts, or an object of names and texts)
    and perhaps an `id`; `columns` maps these to other headings. A row that cannot be checked gets
    an `error`, and the rest go on. Lines collect in `OUTPUT.partial` until the last is done, and
    `resume` keeps them if the rows and options are the same.
    """
    require_journaled_output(output, [path])
    headings = dict(_HEADINGS)
    for role, heading in (columns or {}).items():
        require_choice("--column", role, headings)
        headings[role] = (heading,)
    # Read through first: a fault in the file must not surface after hours of checking.
    required = [headings[role] for role in dict.fromkeys(["text", "evidence", *(columns or {})])]
    advice = "Add one, or for other headings give --column text=NAME --column evidence=NAME."
    records = list(read_records(path, required, encoding=encoding, advice=advice))
    if not records:
        raise InputError("there are no rows in this file.", path)
    checker = Checker(**options)
    signature = checker.signature | {"columns": dict(columns or {}), "rows": _digest(records)}
    counts = Counter(dict.fromkeys([*VERDICTS, DISPUTED], 0))
    failed = resumed = 0
    with open_journal(output, signature, resume=resume) as journal:
        for done, record in enumerate(records):
            progress(Step("Checking", done, len(records), "rows"))
            if resumed == done and (kept := journal.take(1)):
                result = _parse(journal.source, *kept[0])
                resumed += 1
            else:
                result = _check_record(checker, record, done + 1, headings, path)
                journal.add([result])
            counts.update(result.get("counts", {}))
            failed += "error" in result
        require_a_usable_row(path, len(records), failed)
    return CheckedFile(len(records), failed, dict(counts), resumed)


def _check_record(
    checker: Checker,
    record: Record,
    number: int,
    headings: dict[str, tuple[str, ...]],
    path: FilePath,
) -> dict[str, Any]:
    given = record.fields.get(column_key(headings["id"][0]))
    row_id = str(number if given in (None, "") else given)
    try:
        if record.problem:
            raise InputError(record.problem)
        documents = _field(record, headings["evidence"], gather_documents)
        checked = checker.check_documents(_field(record, headings["text"], as_text), documents)
    except InputError as error:
        logger.warning("%s, line %d: %s", path, record.line, error)
        return FailedRow(row_id, f"line {record.line}: {error}").to_dict()
    return {"id": row_id, **checked.to_dict()}


def _digest(records: Iterable[Record]) -> str:
    """A result does not repeat its evidence, so only this shows that the input is the same."""
    digest = hashlib.sha256()
    for record in records:
        digest.update(json.dumps([record.line, record.fields], sort_keys=True).encode())
    return digest.hexdigest()[:16]


def _parse(journal: FilePath, number: int, line: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        match result := json.loads(line):
            case {"error": str()} | {"counts": dict()}:
                return dict(result)
    raise InputError("this is not a line that `check` wrote; leave out --resume.", journal, number)


def _field(record: Record, names: tuple[str, ...], read: Callable[[Any], _Value]) -> _Value:
    for key in map(column_key, names):
        if record.fields.get(key) is not None:
            try:
                return read(record.fields[key])
            except InputError as error:
                raise InputError(f"in the {names[0]}, {error}") from error
    raise InputError(f"the row has no {names[0]}; add it, or name its field with --column.")
