"""The routes that check a text against its sources."""

import asyncio
import secrets
import threading
from collections.abc import AsyncIterator, Callable, Hashable
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from crossgloss.checking.documents import collect_documents, independent_of
from crossgloss.checking.verdicts import CheckedText, Claim
from crossgloss.core.errors import InputError
from crossgloss.core.logs import collected_warnings
from crossgloss.core.progress import Step
from crossgloss.files.json_lines import json_line
from crossgloss.readers.documents.document import Document
from crossgloss.readers.documents.reading import parse_document
from crossgloss.report.checked_text import checked_text_page
from crossgloss.server.answers import Json, describe, with_warnings
from crossgloss.server.batching import answer_to
from crossgloss.server.requests import CheckRequest, StreamRequest
from crossgloss.server.workbench import Bench, Workbench

router = APIRouter(prefix="/api", tags=["Check"])

_Line = dict[str, Any]


@router.post("/check", summary="Check a text against its evidence")
async def check(asked: CheckRequest, request: Request, bench: Bench) -> Response:
    """Answers as `check --json` does, with `warnings` if there are any."""
    job = _Check(bench, asked)
    try:
        return Json(await answer_to(request, bench.model_queue.call(job.result)))
    finally:
        job.abandoned.set()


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


@router.get("/checks/{check}/report", summary="Download the report of a streamed check")
def report(
    check: Annotated[str, Path(description="Its `id`.")],
    bench: Bench,
    whole_sources: Annotated[bool, Query(description="Hold all of each cited document.")] = False,
) -> Response:
    """Answer with the page that `check --html` writes."""
    if (kept := bench.checks.get(check)) is None:
        raise HTTPException(404, "the server no longer has that check; check the text again.")
    headers = {"Content-Disposition": 'attachment; filename="report.html"'}
    page = checked_text_page(kept[1], whole_sources=whole_sources).encode(errors="replace")
    return Response(page, headers=headers, media_type="text/html")


@router.put("/documents", summary="Upload a PDF, Word or other file as evidence")
async def upload(
    name: Annotated[str, Query(description="Tells the format, and is cited.", max_length=255)],
    request: Request,
    bench: Bench,
    encoding: Annotated[str | None, Query(description="Of text that is not UTF-8.")] = None,
) -> Response:
    """The body is the file. Answers with an `id`, `unread`, and the `text` of offsets."""
    data = await request.body()

    def read() -> _Line:
        with collected_warnings() as warnings:
            document = parse_document(data, name, encoding=encoding)
        bench.documents.put(key := secrets.token_urlsafe(), document, len(document.text))
        unread = [part.to_dict() for part in document.unread]
        answer = {"id": key, "name": name, "text": document.text, "unread": unread}
        return with_warnings(answer, warnings)

    return Json(await answer_to(request, bench.file_queue.call(read)))


class _Check:
    """One request's work on the model's thread. It stops at the next step once `abandoned`."""

    def __init__(
        self, bench: Workbench, asked: CheckRequest, tell: Callable[[_Line], Any] | None = None
    ) -> None:
        self.abandoned = threading.Event()
        self._bench, self._asked, self._tell = bench, asked, tell
        self._documents = [*collect_documents(asked.evidence), *map(self._upload, asked.documents)]
        if not self._documents and "evidence" not in asked.model_fields_set:
            raise InputError("`evidence` is missing; give the texts to check against.")

    def result(self) -> _Line:
        with collected_warnings() as warnings:
            return with_warnings(self._checked(None).to_dict(), warnings)

    def kept_result(self, earlier: str | None) -> _Line:
        asked = self._asked
        basis: Hashable = asked.settings(), asked.question, asked.threshold, *self._documents
        kept = self._bench.checks.get(earlier)
        with collected_warnings() as warnings:
            checked = self._checked(kept[1] if kept and kept[0] == basis else None)
        size = len(asked.text) + sum(len(document.text) for document in self._documents)
        self._bench.checks.put(key := secrets.token_urlsafe(), (basis, checked), size)
        return with_warnings({"id": key, "checked": checked.to_dict()}, warnings)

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

    def _upload(self, key: str) -> Document:
        if (document := self._bench.documents.get(key)) is None:
            raise HTTPException(404, "the server no longer has an upload; upload it again.")
        return document
