"""The routes that check a text against its sources."""

import asyncio
import secrets
import threading
from collections.abc import AsyncIterator, Callable
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from crossgloss.checking.documents import collect_documents, independent_of
from crossgloss.checking.editor_decisions import by_claim, labelled_rows
from crossgloss.checking.verdicts import CheckedText, Claim
from crossgloss.core.errors import InputError
from crossgloss.core.logs import collected_warnings
from crossgloss.core.progress import Step
from crossgloss.files.json_lines import json_line
from crossgloss.readers.documents.document import Document
from crossgloss.readers.documents.reading import read_document
from crossgloss.report.checked_text import checked_text_page
from crossgloss.report.layout import layout
from crossgloss.server.answers import Json, describe, file_body, with_warnings
from crossgloss.server.batching import answer_to
from crossgloss.server.requests import (
    EXAMPLE_CHECK,
    CheckRequest,
    EditorRequest,
    LayoutRequest,
    StreamRequest,
)
from crossgloss.server.workbench import Bench, KeptCheck, Workbench

router = APIRouter(prefix="/api", tags=["Check"])

_Line = dict[str, Any]
_EXAMPLE = "_example"
_ID = Path(
    description=f"The `id` of a streamed check, or `{_EXAMPLE}` to check the example.",
    openapi_examples={"example": {"value": _EXAMPLE}},
)
_FILE_NAME = Query(
    description="Tells the format, and is cited.",
    max_length=255,
    openapi_examples={"text": {"value": "dam.txt"}},
)


@router.post("/check", summary="Check a text against its evidence")
async def check(asked: CheckRequest, request: Request, bench: Bench) -> Response:
    """Answers as `check --json` does, with `warnings` if there are any."""
    job = _Check(bench, asked)
    return Json(await answer_to(request, bench.model_queue.call(job.result), job.abandoned))


@router.post("/check/stream", summary="The same, a claim at a time")
async def stream(asked: StreamRequest, bench: Bench) -> Response:
    """Answers in JSON Lines, each with a `step` or a `claim`, and at last `checked` or `error`."""
    lines: asyncio.Queue[_Line | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()
    job = _Check(bench, asked, lambda line: loop.call_soon_threadsafe(lines.put_nowait, line))
    answer = asyncio.wrap_future(bench.model_queue.call(partial(job.kept_result, asked.earlier)))
    answer.add_done_callback(lambda _: lines.put_nowait(None))

    async def written() -> AsyncIterator[bytes]:
        try:
            while line := await lines.get():
                yield json_line(line)
            yield json_line(answer.result())
        except Exception as error:
            yield json_line({"error": describe(error)[1]})
        finally:
            job.abandoned.set()
            answer.cancel()

    return StreamingResponse(written(), media_type="application/x-ndjson")


async def _kept(check: Annotated[str, _ID], bench: Bench) -> KeptCheck:
    if check == _EXAMPLE:
        job = _Check(bench, CheckRequest(**EXAMPLE_CHECK))
        return await asyncio.wrap_future(bench.model_queue.call(partial(job.kept, None)))
    if (kept := bench.checks.get(check)) is None:
        raise HTTPException(404, "the server no longer has that check; check the text again.")
    return kept


_Kept = Annotated[KeptCheck, Depends(_kept)]
_Whole = Annotated[bool, Query(description="Hold all of each cited document.")]


@router.get("/checks/{check}/report", summary="Download the report of a streamed check")
def report(kept: _Kept, whole_sources: _Whole = False) -> Response:
    """Answer with the page that `check --html` writes."""
    return decided_report(kept, EditorRequest(), whole_sources)


@router.post("/checks/{check}/report", summary="The same, with an editor's decisions")
def decided_report(kept: _Kept, asked: EditorRequest, whole_sources: _Whole = False) -> Response:
    """Answer with a page that shows which findings were confirmed or dismissed, and why."""
    decisions = by_claim(kept.checked, asked.decisions)
    page = checked_text_page(kept.checked, whole_sources=whole_sources, decisions=decisions)
    headers = {"Content-Disposition": 'attachment; filename="report.html"'}
    return Response(page.encode(errors="replace"), headers=headers, media_type="text/html")


@router.post("/checks/{check}/labels", summary="Download an editor's decisions as labelled rows")
def labels(kept: _Kept, asked: EditorRequest) -> Response:
    """Answer with JSON Lines for `claims calibrate`. Each row holds all of the evidence."""
    rows = labelled_rows(kept.checked, kept.evidence, by_claim(kept.checked, asked.decisions))
    headers = {"Content-Disposition": 'attachment; filename="labels.jsonl"'}
    return StreamingResponse(map(json_line, rows), 200, headers, "application/x-ndjson")


@router.put(
    "/documents",
    summary="Upload a PDF, Word or other file as evidence",
    openapi_extra=file_body("The Wend dam opened in 1931."),
)
async def upload(
    name: Annotated[str, _FILE_NAME],
    request: Request,
    bench: Bench,
    encoding: Annotated[str | None, Query(description="Of text that is not UTF-8.")] = None,
) -> Response:
    """The body is the file. Answers with an `id`, `unread`, and the `text` of offsets."""
    read, warnings = await bench.uploads.read(
        request, name, partial(read_document, encoding=encoding)
    )
    if not (read.text.strip() or read.unread):
        raise InputError("there is no text in this file; check how it was saved.", name)
    document = read.named(name)
    bench.documents.put(key := secrets.token_urlsafe(), document, len(document.text))
    unread = [part.to_dict() for part in document.unread]
    answer = {"id": key, "name": name, "text": document.text, "unread": unread}
    return Json(with_warnings(answer, warnings))


@router.post("/layout", include_in_schema=False)
def laid_out(asked: LayoutRequest, bench: Bench) -> Response:
    """Give the blocks that the workbench draws."""
    document = _upload(bench, asked.document) if asked.document else Document("", asked.text)
    return Json(layout(document, asked.around))


def _upload(bench: Workbench, key: str) -> Document:
    if (document := bench.documents.get(key)) is None:
        raise HTTPException(404, "the server no longer has an upload; upload it again.")
    return document


class _Check:
    """One request's work on the model's thread. It stops at the next step once `abandoned`."""

    def __init__(
        self, bench: Workbench, asked: CheckRequest, tell: Callable[[_Line], Any] | None = None
    ) -> None:
        self.abandoned = threading.Event()
        self._bench, self._asked, self._tell = bench, asked, tell
        uploads = (_upload(bench, key) for key in asked.documents)
        self._documents = *collect_documents(asked.evidence), *uploads
        if not self._documents and "evidence" not in asked.model_fields_set:
            raise InputError("`evidence` is missing; give the texts to check against.")

    def result(self) -> _Line:
        with collected_warnings() as warnings:
            return with_warnings(self._checked(None).to_dict(), warnings)

    def kept(self, earlier: str | None) -> KeptCheck:
        settings = self._asked.settings(), self._asked.question, self._asked.threshold
        kept = self._bench.checks.get(earlier)
        is_alike = kept and (kept.evidence, kept.settings) == (self._documents, settings)
        checked = self._checked(kept.checked if kept and is_alike else None)
        return KeptCheck(checked, self._documents, settings)

    def kept_result(self, earlier: str | None) -> _Line:
        with collected_warnings() as warnings:
            kept = self.kept(earlier)
        size = len(self._asked.text) + sum(len(document.text) for document in self._documents)
        self._bench.checks.put(key := secrets.token_urlsafe(), kept, size)
        return with_warnings({"id": key, "checked": kept.checked.to_dict()}, warnings)

    def _checked(self, earlier: CheckedText | None) -> CheckedText:
        asked, models = self._asked, self._bench.models
        self._step(Step("Loading the model", 0, None, "models"))
        documents = independent_of(Document("text", asked.text), self._documents)
        checker = models.checker(asked.settings())
        return checker.check_documents(
            asked.text,
            models.index(checker, documents),
            self._step,
            question=asked.question,
            threshold=asked.threshold,
            earlier=earlier,
            on_claim=self._claim,
        )

    def _step(self, step: Step) -> None:
        if self.abandoned.is_set():
            raise ClientDisconnect
        if self._tell:
            self._tell({"step": asdict(step)})

    def _claim(self, claim: Claim) -> None:
        if self._tell:
            self._tell({"claim": claim.to_dict()})
