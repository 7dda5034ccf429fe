"""The routes that review a draft."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import fastapi
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from crossgloss.core.errors import InputError
from crossgloss.dictionary.formats.decisions import read_decisions
from crossgloss.review.draft import Draft, EntryPage, Undone
from crossgloss.review.events import DraftEntry
from crossgloss.review.exporting import export_dictionary
from crossgloss.review.importing import ImportedDecisions
from crossgloss.review.options import ExportOptions
from crossgloss.server.answers import Json
from crossgloss.server.batching import answer_to
from crossgloss.server.requests import (
    BulkRequest,
    DecisionRequest,
    EditRequest,
    ExportRequest,
    ListRequest,
    ReviewerRequest,
)
from crossgloss.server.workbench import Bench

router = APIRouter(prefix="/api/drafts", tags=["Review"])


async def _named(
    name: Annotated[str, fastapi.Path(description="The draft's file name without its suffix.")],
    bench: Bench,
) -> Draft:
    if name not in bench.drafts:
        served = ", ".join(bench.drafts) or "none"
        raise HTTPException(404, f"there is no draft {name!r:.80}; this server has {served}.")
    return bench.drafts[name]


_Draft = Annotated[Draft, Depends(_named)]


@router.get("", summary="List the drafts")
def drafts(bench: Bench) -> Response:
    """List the drafts, with each one's `name`, `languages` and `counts`."""
    return Json({"drafts": [_summary(draft) for draft in bench.drafts.values()]})


@router.get("/{name}", summary="Say how much of a draft is done")
def summary(draft: _Draft) -> Response:
    """Give a draft's `languages` and `counts`."""
    return Json(_summary(draft))


@router.get("/{name}/entries", summary="Search, filter and sort", response_model=EntryPage)
def entries(draft: _Draft, asked: Annotated[ListRequest, Query()]) -> Response:
    """Search a draft, and give the `total` that match and one page of `entries`."""
    return Json(draft.entries(**dict(asked)).to_dict())


@router.get("/{name}/entries/{number}", summary="Give one entry", response_model=DraftEntry)
def entry(draft: _Draft, number: Annotated[int, fastapi.Path(description="Its `id`.")]) -> Response:
    """Give one entry. Its `history` says who changed what, and when."""
    return Json(draft.entry(number).to_dict())


@router.post("/{name}/decisions", summary="Accept or reject a candidate", response_model=DraftEntry)
def decide(draft: _Draft, asked: DecisionRequest) -> Response:
    """Store a decision, and answer with the entry, or with 409 and another's change."""
    decision = None if asked.decision == "undecided" else asked.decision
    entry = draft.decide(
        asked.source, asked.target, decision, reviewer=asked.reviewer, revision=asked.revision
    )
    return Json(entry.to_dict())


@router.post("/{name}/edits", summary="Change an entry", response_model=DraftEntry)
def edit(draft: _Draft, asked: EditRequest) -> Response:
    """Add or correct a translation, write a note, or edit or reject the headword."""
    return Json(draft.edit(**dict(asked)).to_dict())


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


@router.put("/{name}/imports", summary="Import a decision file", response_model=ImportedDecisions)
async def import_decisions(
    draft: _Draft, asked: Annotated[ReviewerRequest, Query()], request: Request, bench: Bench
) -> Response:
    """The body is a review page's file of decisions, or a reviewed workbook."""
    data = await request.body()

    def read() -> ImportedDecisions:
        with TemporaryDirectory() as folder:
            (path := Path(folder, "decisions")).write_bytes(data)
            try:
                decisions = read_decisions(path)
            except InputError as error:
                raise InputError(error.problem, "the file", error.line) from error
        return draft.import_decisions(decisions, **dict(asked))

    return Json((await answer_to(request, bench.file_queue.call(read))).to_dict())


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
        "languages": draft.languages,
        "counts": draft.counts().to_dict(),
    }
