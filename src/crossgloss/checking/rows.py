"""Check every row of a file of texts and their evidence."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from crossgloss.checking.checker import Checker
from crossgloss.checking.claims import DISPUTED, VERDICTS
from crossgloss.checking.documents import gather_documents
from crossgloss.errors import InputError, require_choice
from crossgloss.highlights.explanation import FailedRow
from crossgloss.progress import Progress, Step, no_progress
from crossgloss.text.files import FilePath
from crossgloss.text.json_lines import json_line, require_json_lines_name
from crossgloss.text.output import replacing_file, require_output
from crossgloss.text.records import Record, read_records
from crossgloss.text.tables import column_key

logger = logging.getLogger(__name__)

_HEADINGS: dict[str, tuple[str, ...]] = {
    "text": ("text", "claim", "summary", "answer"),
    "evidence": ("evidence", "document", "documents", "context", "contexts"),
    "id": ("id",),
}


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
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> CheckedFile:
    """Write a line of JSON for each row, in order. `options` are those of `Checker`.

    A row has a `text`, its `evidence` (a text, a list of texts, or an object of names and texts)
    and perhaps an `id`; `columns` maps these to other headings. A row that cannot be checked gets
    an `error`, and the rest go on.
    """
    require_output(output, inputs=[path])
    require_json_lines_name(output)
    headings = dict(_HEADINGS)
    for role, heading in (columns or {}).items():
        require_choice("--column", role, headings)
        headings[role] = (heading,)
    # Read through first: a fault in the file must not surface after hours of checking.
    required = headings["text"], headings["evidence"]
    advice = "Add one, or for other headings give --column text=NAME --column evidence=NAME."
    records = list(read_records(path, required, encoding=encoding, advice=advice))
    if not records:
        raise InputError("there are no rows in this file.", path)
    checker = Checker(**options)
    counts = Counter(dict.fromkeys([*VERDICTS, DISPUTED], 0))
    failed = 0
    with replacing_file(output) as draft, draft.open("wb") as file:
        for result in _check_records(checker, records, headings, path, progress):
            counts.update(result.get("counts", {}))
            failed += "error" in result
            file.write(json_line(result))
    return CheckedFile(len(records), failed, dict(counts))


def _check_records(
    checker: Checker,
    records: list[Record],
    headings: dict[str, tuple[str, ...]],
    path: FilePath,
    progress: Progress,
) -> Iterator[dict[str, Any]]:
    for done, record in enumerate(records):
        progress(Step("Checking", done, len(records), "rows"))
        given = record.fields.get(column_key(headings["id"][0]))
        row_id = str(done + 1 if given in (None, "") else given)
        try:
            if record.problem:
                raise InputError(record.problem)
            documents = gather_documents(_field(record, headings["evidence"]))
            checked = checker.check_documents(_field(record, headings["text"]), documents)
        except InputError as error:
            logger.warning("%s, line %d: %s", path, record.line, error)
            yield FailedRow(row_id, f"line {record.line}: {error}").to_dict()
        else:
            yield {"id": row_id, **checked.to_dict()}


def _field(record: Record, names: tuple[str, ...]) -> Any:
    for key in map(column_key, names):
        if record.fields.get(key) is not None:
            return record.fields[key]
    raise InputError(f"the row has no {names[0]}; add it, or name its field with --column.")
