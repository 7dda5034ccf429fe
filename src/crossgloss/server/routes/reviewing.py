"""The routes that review a draft."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import fastapi
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from crossgloss.core.results import adapter
from crossgloss.dictionary.entry import Quotation
from crossgloss.dictionary.formats.decisions import read_decisions
from crossgloss.review.draft import Draft, Undone
from crossgloss.review.events import DraftEntry
from crossgloss.review.exporting import export_dictionary
from crossgloss.review.importing import ImportedDecisions
from crossgloss.review.options import MAX_PAGE, ExportOptions
from crossgloss.review.reading import EntryPage
from crossgloss.server import example_draft
from crossgloss.server.answers import Json, file_body, with_warnings
from crossgloss.server.batching import answer_to
from crossgloss.server.review_requests import (
    AddRequest,
    BulkRequest,
    DecisionRequest,
    EditRequest,
    ExampleRequest,
    ExportRequest,
    IdsRequest,
    LabelRequest,
    ListRequest,
    MergeRequest,
    MoveRequest,
    ReviewerRequest,
    SensesRequest,
    SplitRequest,
    TargetsRequest,
)
from crossgloss.server.workbench import Bench

router = APIRouter(prefix="/api/drafts", tags=["Review"])


_NAME = fastapi.Path(
    description=f"The draft's file name without its suffix. `{example_draft.NAME}` is a small one"
    " to try things on, which is made afresh for each request.",
    openapi_examples={"example": {"value": example_draft.NAME}},
)
_Number = Annotated[
    int, fastapi.Path(description="Its `id`.", openapi_examples={"ház": {"value": 1}})
]


def _named(name: Annotated[str, _NAME], bench: Bench) -> Iterator[Draft]:
    if name in bench.drafts:
        yield bench.drafts[name]
    elif name == example_draft.NAME:
        with example_draft.example_draft() as draft:
            yield draft
    else:
        served = ", ".join(bench.drafts) or "none"
        raise HTTPException(404, f"there is no draft {name!r:.80}; this server has {served}.")


_Draft = Annotated[Draft, Depends(_named)]
_changes = partial(router.post, response_model=DraftEntry)


@router.get("", summary="List the drafts")
def drafts(bench: Bench) -> Response:
    """List the drafts, with each one's `name`, `languages` and `counts`."""
    return Json({"drafts": [_summary(draft) for draft in bench.drafts.values()]})


@router.get("/{name}", summary="Say how much of a draft is done")
def summary(draft: _Draft) -> Response:
    """Give a draft's `languages`, its `counts`, and a `version` that changes whenever it does."""
    return Json(_summary(draft))


@router.get("/{name}/entries", summary="Search, filter and sort", response_model=EntryPage)
def entries(draft: _Draft, asked: Annotated[ListRequest, Query()]) -> Response:
    """Search a draft, and give the `total` that match and one page of `entries`."""
    return Json(draft.entries(**dict(asked)).to_dict())


@router.get("/{name}/entries/{number}", summary="Give one entry", response_model=DraftEntry)
def entry(draft: _Draft, number: _Number) -> Response:
    """Give one entry. Its `history` says who changed what, and when."""
    return Json(draft.entry(number).to_dict())


@router.get("/{name}/entries/{number}/concordance", summary="Show a headword in use")
def concordance(
    draft: _Draft,
    number: _Number,
    form: Annotated[str | None, Query(description="Only this one of its forms.")] = None,
) -> Response:
    """Give sentences of the texts as `lines`, those with a translation first."""
    lines = draft.concordance(number, form=form)
    return Json({"lines": adapter(list[Quotation]).dump_python(lines, mode="json")})


@router.get("/{name}/ids", include_in_schema=False)
def ids(draft: _Draft, asked: Annotated[IdsRequest, Query()]) -> Response:
    """Give the order of the workbench's list."""
    return Json(dict(zip(("total", "ids"), draft.ids(asked), strict=True)))


@router.get("/{name}/among", include_in_schema=False)
def among(draft: _Draft, ids: Annotated[list[int], Query(max_length=MAX_PAGE)]) -> Response:
    """Give the entries that the workbench has in view."""
    return Json([entry.to_dict() for entry in draft.entries_among(ids)])


@_changes("/{name}/decisions", summary="Accept or reject a candidate")
def decide(draft: _Draft, asked: DecisionRequest) -> Response:
    """Store a decision, and answer with the entry, or with 409 and another's change."""
    decision = None if asked.decision == "undecided" else asked.decision
    entry = draft.decide(
        asked.source, asked.target, decision, reviewer=asked.reviewer, revision=asked.revision
    )
    return Json(entry.to_dict())


@_changes("/{name}/edits", summary="Change an entry")
def edit(draft: _Draft, asked: EditRequest) -> Response:
    """Add or correct a translation, write a note, or edit or reject the headword."""
    return Json(draft.edit(**dict(asked)).to_dict())


@_changes("/{name}/entries", summary="Add an entry")
def add_entry(draft: _Draft, asked: AddRequest) -> Response:
    """Answer with the new entry, whose translations are accepted."""
    return Json(draft.add_entry(**dict(asked)).to_dict())


@_changes("/{name}/merge", summary="Merge an entry into another")
def merge(draft: _Draft, asked: MergeRequest) -> Response:
    """Answer with the entry that stays, which now has all that both had."""
    return Json(draft.merge(**dict(asked)).to_dict())


@_changes("/{name}/split", summary="Split an entry")
def split(draft: _Draft, asked: SplitRequest) -> Response:
    """Answer with the entry that gets the forms and the translations."""
    return Json(draft.split(**dict(asked)).to_dict())


@_changes("/{name}/move-form", summary="Move a form to another headword")
def move_form(draft: _Draft, asked: MoveRequest) -> Response:
    """Answer with the entry that the form has left."""
    return Json(draft.move_form(**dict(asked)).to_dict())


@_changes("/{name}/order", summary="Order the translations")
def order(draft: _Draft, asked: TargetsRequest) -> Response:
    """Put `targets` first, in this order."""
    return Json(draft.order(**dict(asked)).to_dict())


@_changes("/{name}/split-sense", summary="Split a sense")
def split_sense(draft: _Draft, asked: TargetsRequest) -> Response:
    """Give `targets` a sense of their own."""
    return Json(draft.split_sense(**dict(asked)).to_dict())


@_changes("/{name}/join-senses", summary="Join senses")
def join_senses(draft: _Draft, asked: SensesRequest) -> Response:
    """Make one sense of several."""
    return Json(draft.join_senses(**dict(asked)).to_dict())


@_changes("/{name}/labels", summary="Set usage labels")
def label(draft: _Draft, asked: LabelRequest) -> Response:
    """Label the headword, or one translation."""
    return Json(draft.label(**dict(asked)).to_dict())


@_changes("/{name}/example", summary="Choose the example")
def set_example(draft: _Draft, asked: ExampleRequest) -> Response:
    """Make a line of the concordance the example."""
    return Json(draft.set_example(**dict(asked)).to_dict())


@router.post("/{name}/accept-above", summary="Accept all above a confidence")
def accept_above(draft: _Draft, asked: BulkRequest) -> Response:
    """Accept the confident candidates of open entries, and give the number of `entries`."""
    return Json({"entries": draft.accept_above(**dict(asked))})


@router.post("/{name}/undo", summary="Take back a reviewer's last action", response_model=Undone)
def undo(draft: _Draft, asked: ReviewerRequest) -> Response:
    """Take back a reviewer's last change. What others have done since stays."""
    return Json(draft.undo(**dict(asked)).to_dict())


@router.post("/{name}/learn", summary="Rank the open entries again by the decisions")
async def learn(draft: _Draft, request: Request, bench: Bench) -> Response:
    """Gives the number of `decisions` used, and of `entries` ranked again."""
    return Json((await answer_to(request, bench.file_queue.call(draft.learn))).to_dict())


@router.put(
    "/{name}/imports",
    summary="Import a decision file",
    response_model=ImportedDecisions,
    openapi_extra=file_body("source,target,decision\nház,house,accept"),
)
async def import_decisions(
    draft: _Draft, asked: Annotated[ReviewerRequest, Query()], request: Request, bench: Bench
) -> Response:
    """The body is a review page's file of decisions, or a reviewed workbook."""
    decisions, warnings = await bench.uploads.read(request, "the file", read_decisions)
    job = bench.file_queue.call(partial(draft.import_decisions, decisions, **dict(asked)))
    return Json(with_warnings((await answer_to(request, job)).to_dict(), warnings))


@router.get("/{name}/export", summary="Download the dictionary")
async def export(
    draft: _Draft, asked: Annotated[ExportRequest, Query()], request: Request, bench: Bench
) -> Response:
    """Answers with what `dictionary export` writes; a format of several files comes as a zip."""

    def write() -> tuple[bytes, str]:
        options = ExportOptions.among(asked.given()).given()
        with TemporaryDirectory() as folder:
            (inner := Path(folder, "dictionary")).mkdir()
            output = inner / f"{draft.path.stem}.{asked.format.partition('-')[0]}"
            if len(export_dictionary(draft, output, format=asked.format, **options).files) > 1:
                output = Path(shutil.make_archive(str(inner), "zip", inner))
            return output.read_bytes(), output.suffix

    data, suffix = await answer_to(request, bench.file_queue.call(write))
    headers = {"Content-Disposition": f'attachment; filename="dictionary{suffix}"'}
    return Response(data, headers=headers, media_type="application/octet-stream")


def _summary(draft: Draft) -> dict[str, Any]:
    return {
        "name": draft.path.stem,
        "version": draft.version,
        "languages": draft.languages,
        "counts": draft.counts().to_dict(),
    }
