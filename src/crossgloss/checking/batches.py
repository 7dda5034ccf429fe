"""Check every row of a file of texts and their evidence."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Annotated, Any, TypeAlias, TypeVar

import numpy as np

from crossgloss.batch.rows import Fields, RowJob, Rows, RowSource, paths_among
from crossgloss.checking.calibration import Calibration
from crossgloss.checking.checker import Checker
from crossgloss.checking.documents import as_document, collect_documents
from crossgloss.checking.options import (
    FLAWS,
    VERDICTS,
    CheckerOptions,
    CheckFileOptions,
    ClaimRowsOptions,
    GateOptions,
)
from crossgloss.checking.passages import PassageIndex
from crossgloss.checking.verdicts import CheckedText
from crossgloss.core.errors import InputError, ModelUnavailableError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.core.results import OMIT, Result
from crossgloss.explainers.options import Perturbation, SelectionName
from crossgloss.files.columns import Headings
from crossgloss.files.opening import FilePath
from crossgloss.files.partial import require_lines_output
from crossgloss.files.records import Record, as_records
from crossgloss.models.encoder import EncoderSource
from crossgloss.nli.highlights.explanation import FailedRow
from crossgloss.nli.loading import Model
from crossgloss.readers.documents.document import Document
from crossgloss.vectors.vectors import VectorSource

Value = TypeVar("Value")
Checked: TypeAlias = CheckedText | FailedRow

# Ours first; among the others are those of Ragas and DeepEval.
_HEADINGS = {
    "text": ("text", "claim", "summary", "answer", "response", "actual_output"),
    "evidence": (
        *("evidence", "document", "documents", "context", "contexts"),
        *("retrieved_contexts", "retrieval_context"),
    ),
    "question": ("question", "user_input", "query", "input"),
    "id": ("id",),
    "label": ("label",),
    "spans": ("spans",),
    "dataset": ("dataset",),
}


@dataclass(frozen=True)
class CheckedFile(Result):
    """Of `rows`, `failed` could not be checked; `counts` sums the others' verdicts.

    `without_claims` of the rows had nothing to check, and `resumed` came from an earlier run.
    `fails_gate` says whether the run failed by `fail_on`.
    """

    rows: int
    failed: int
    counts: dict[str, int]
    resumed: int = 0
    without_claims: int = 0
    fails_gate: Annotated[bool, OMIT] = False


@dataclass(frozen=True)
class TextRow:
    """A row of the input, whose fields are read when they are needed."""

    id: str
    record: Record
    headings: Headings

    def get(self, role: str) -> Any:
        """Take a field as it is, or None."""
        return self.headings.pick(role, self.record.fields)

    def read(self, role: str, parse: Callable[[Any], Value]) -> Value:
        """Take a field that must be there."""
        if self.record.problem:
            raise InputError(self.record.problem)
        if self.get(role) is None:
            raise InputError(f"the row has no {role}; add it, or name its field with `columns`.")
        try:
            return parse(self.get(role))
        except InputError as error:
            raise InputError(f"in the {role}, {error}") from error

    @property
    def text(self) -> Document:
        """The text to check."""
        return self.read("text", partial(as_document, name="text"))

    @property
    def documents(self) -> list[Document]:
        """The evidence."""
        return self.read("evidence", collect_documents)


def open_rows(
    path: Rows, options: ClaimRowsOptions, *also: str, preview: Callable[[TextRow], object]
) -> RowSource[TextRow]:
    """Open rows that have a text, its evidence, and the roles `also`, and `preview` each."""
    headings = Headings(_HEADINGS, options.columns or {})
    advice = "Add one, or give `columns={'text': 'NAME', 'evidence': 'NAME'}`."
    required = headings.required("text", "evidence", *also)
    name = next(iter(paths_among(path)), None)

    def read(source: Rows) -> Iterator[TextRow]:
        records = as_records(source, required, encoding=options.encoding, advice=advice)
        for number, record in enumerate(records, 1):
            headings.require_one_each(["text", "evidence", "question"], record, name)
            yield TextRow(headings.row_id(record.fields, number), record, headings)

    return RowSource.open(path, read, preview)


def checking_job(
    source: RowSource[TextRow], checker: Checker, cluster: str | None, progress: Progress
) -> RowJob[Checker, TextRow, Checked]:
    """Set up a run over rows, here or on a cluster."""
    options, step = checker.options.given(), ("Checking", "rows")
    return RowJob(source, checker, options, _check_rows, 1, cluster, step, progress)


@takes(CheckFileOptions, GateOptions, CheckerOptions)
def check_file(
    path: Rows,
    output: FilePath,
    *,
    resume: bool = False,
    fail_on: Sequence[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
    model: Model | None = None,
    language: str | None = None,
    threshold: float | None = None,
    calibration: Calibration | FilePath | None = None,
    encoder: EncoderSource | None = None,
    labels: Sequence[str] | None = None,
    vectors: VectorSource | None = None,
    method: str | None = None,
    perturbation: Perturbation | None = None,
    max_calls: int | None = None,
    seed: int = 0,
    selection: SelectionName = "tuned",
    edit: bool = False,
    device: str = "cpu",
) -> CheckedFile:
    """Write a line of JSON for each row, in order. A row that cannot be checked gets an `error`.

    Args:
        path: A file, or rows in memory. A row has a `text`, its `evidence` (a text, a list of
            texts, or an object of names and texts), and perhaps a `question` and an `id`.
        output: Lines collect in `OUTPUT.partial` until the last is done. A stopped run goes on
            from there if the rows, the model and the options are the same, and is else refused.

    Returns:
        How many rows there were, and the sum of their verdicts.

    Example:
        ```python
        crossgloss.check_file("answers.jsonl", "checked.jsonl", resume=True).counts
        ```
    """
    reading, gate = CheckFileOptions.among(given := locals()), GateOptions.among(given)
    require_lines_output(output, paths_among(path, model, calibration))
    # A result does not repeat its evidence, so only this shows that the input is the same.
    digest = hashlib.sha256()
    source = open_rows(path, reading, preview=lambda row: digest.update(_as_bytes(row.record)))
    checker = Checker(**CheckerOptions.keywords(given))
    gate.require_possible(checker.labels, checker.threshold)
    job = checking_job(source, checker, cluster, progress)
    signature = checker.signature | {
        "columns": dict(columns or {}),
        "rows": digest.hexdigest()[:16],
    }
    counts = Counter(dict.fromkeys([*VERDICTS, *FLAWS], 0))
    rows = failed = resumed = without_claims = 0
    for fields, kept in job.write(
        output, signature, partial(_require_kept, checker), resume=resume
    ):
        counts.update(fields.get("counts", {}))
        rows, failed, resumed = rows + 1, failed + ("error" in fields), resumed + kept
        without_claims += fields.get("claims") == []
    fails = gate.fails(counts, unchecked=failed)
    return CheckedFile(rows, failed, dict(counts), resumed, without_claims, fails)


def _check_rows(checker: Checker, rows: Sequence[TextRow]) -> list[Checked]:
    results: list[Checked] = []
    for row in rows:
        try:
            index = _index(checker, tuple(row.documents))
            question = str(row.get("question") or "") or None
            checked = checker.check_documents(row.text, index, question=question)
            results.append(replace(checked, id=row.id))
        except ModelUnavailableError:
            raise
        except InputError as error:
            results.append(FailedRow(row.id, f"line {row.record.line}: {error}"))
    return results


@lru_cache(maxsize=1)
def _index(checker: Checker, documents: tuple[Document, ...]) -> PassageIndex:
    """Open the evidence, unless the row before had the same."""
    return checker.open_index(documents)


def _as_bytes(record: Record) -> bytes:
    return json.dumps([record.line, record.fields], sort_keys=True, default=str).encode()


def _require_kept(checker: Checker, row: TextRow, fields: Fields, needs_proof: bool) -> bool:
    match fields:
        case {"counts": dict(), "claims": [_, *_] as claims} if needs_proof:
            (again,) = _check_rows(checker, [row])
            supports = [claim["support"] for claim in again.to_dict().get("claims", ())]
            kept = [claim["support"] for claim in claims]
            if len(kept) != len(supports) or not np.allclose(kept, supports, atol=1e-3):
                raise InputError("this result is of another model")
            return True
        case {"error": str()} | {"counts": dict()}:
            return False
    raise InputError("this is not a line that `check` wrote")
