"""Check every row of a file of texts and their evidence."""

import json
import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from crossgloss.checking.checker import Checker
from crossgloss.checking.claims import DISPUTED, VERDICTS
from crossgloss.checking.documents import gather_documents
from crossgloss.errors import InputError
from crossgloss.highlights.explanation import FailedRow
from crossgloss.progress import Progress, Step, no_progress
from crossgloss.text.files import FilePath
from crossgloss.text.output import replacing_file, require_output
from crossgloss.text.tables import Record, read_records

logger = logging.getLogger(__name__)

_TEXT = ("text", "claim", "summary", "answer")
_EVIDENCE = ("evidence", "document", "documents", "context", "contexts")


@dataclass(frozen=True)
class CheckedFile:
    """Of `rows`, `failed` could not be checked; `counts` sums the others' verdicts."""

    rows: int
    failed: int
    counts: dict[str, int]


def check_file(
    path: FilePath,
    output: FilePath,
    *,
    encoding: str | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> CheckedFile:
    """Write a line of JSON for each row, in order. `options` are those of `Checker`.

    A row has a `text`, its `evidence` (a text, a list of texts, or an object of names and texts)
    and perhaps an `id`. A row that cannot be checked gets an `error`, and the rest go on.
    """
    require_output(output, inputs=[path])
    # Read through first: a fault in the file must not surface after hours of checking.
    records = list(read_records(path, [_TEXT, _EVIDENCE], encoding=encoding))
    if not records:
        raise InputError("there are no rows in this file.", path)
    checker = Checker(**options)
    counts = Counter(dict.fromkeys([*VERDICTS, DISPUTED], 0))
    failed = 0
    with replacing_file(output) as draft, draft.open("wb") as file:
        for result in _check_records(checker, records, path, progress):
            counts.update(result.get("counts", {}))
            failed += "error" in result
            line = json.dumps(result, ensure_ascii=False) + "\n"
            file.write(line.encode("utf-8", "backslashreplace"))
    return CheckedFile(len(records), failed, dict(counts))


def _check_records(
    checker: Checker, records: list[Record], path: FilePath, progress: Progress
) -> Iterator[dict[str, Any]]:
    for done, record in enumerate(records):
        progress(Step("checking", done, len(records), "rows"))
        given = record.fields.get("id")
        row_id = str(done + 1 if given in (None, "") else given)
        try:
            if record.problem:
                raise InputError(record.problem)
            documents = gather_documents(_field(record, _EVIDENCE))
            checked = checker.check_documents(_field(record, _TEXT), documents)
        except InputError as error:
            logger.warning("%s, line %d: %s", path, record.line, error)
            yield FailedRow(row_id, f"line {record.line}: {error}").to_dict()
        else:
            yield {"id": row_id, **checked.to_dict()}


def _field(record: Record, names: tuple[str, ...]) -> Any:
    for name in names:
        if record.fields.get(name) is not None:
            return record.fields[name]
    raise InputError(f"the row has no {names[0]}; add a field called {' or '.join(names)}.")
