"""Read rows that each have a text and its evidence."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from crossgloss.batch.rows import Rows, RowSource, paths_among
from crossgloss.checking.documents import as_document, collect_documents
from crossgloss.checking.options import ClaimRowsOptions
from crossgloss.core.errors import InputError
from crossgloss.files.columns import Headings
from crossgloss.files.json_lines import as_json_value
from crossgloss.files.records import Record, as_records
from crossgloss.readers.documents.document import Document

Value = TypeVar("Value")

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

    @property
    def others(self) -> Mapping[str, Any]:
        """The columns that a result has no other key for."""
        fields = self.headings.others(["text", "evidence", "question", "id"], self.record)
        return dict(as_json_value(fields))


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
