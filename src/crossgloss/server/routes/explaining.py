"""The routes that explain a verdict."""

from threading import Event
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.requests import ClientDisconnect

from crossgloss.core.progress import Step
from crossgloss.explainers.registry import METHODS
from crossgloss.explainers.striking import verdict_without
from crossgloss.nli.highlights.explanation import Explanation
from crossgloss.nli.pairs import Pair
from crossgloss.report.explanations import card_fields
from crossgloss.server.answers import Json, with_warnings
from crossgloss.server.batching import answer_to
from crossgloss.server.models import Explaining
from crossgloss.server.requests import ExplainRequest, VerdictRequest
from crossgloss.server.workbench import Bench, Workbench

router = APIRouter(prefix="/api/explain", tags=["Explain"])


@router.post("", summary="Judge a pair, and score its words", response_model=Explanation)
async def explain(asked: ExplainRequest, request: Request, bench: Bench) -> Response:
    """Answers as `explain --json` does. Requests that wait together are one batch for the model."""
    explanation, warnings = await _explained(asked, request, bench)
    return Json(with_warnings(explanation.to_dict(), warnings))


@router.post("/card", include_in_schema=False)
async def card(asked: ExplainRequest, request: Request, bench: Bench) -> Response:
    """Answers with what the workbench draws."""
    explanation, warnings = await _explained(asked, request, bench)
    return Json(with_warnings(card_fields(explanation), warnings))


@router.post("/verdict", summary="Judge a pair without some of its words")
async def verdict(asked: VerdictRequest, request: Request, bench: Bench) -> Response:
    """Answers with the `label` and the `probabilities`."""

    def judge() -> dict[str, Any]:
        task = bench.models.explainer(()).task(Pair(asked.premise, asked.hypothesis))
        return verdict_without(task.explainer.classifier, **dict(asked)).to_dict()

    return Json(await answer_to(request, bench.model_queue.call(judge)))


@router.get("/methods", summary="List the methods that work with the model")
async def methods(request: Request, bench: Bench) -> Response:
    """The first is the default. This loads the model, if nothing has yet."""
    return Json(await answer_to(request, bench.model_queue.call(bench.models.methods)))


async def _explained(
    asked: ExplainRequest, request: Request, bench: Workbench
) -> tuple[Explanation, list[str]]:
    pair, abandoned = Pair(asked.premise, asked.hypothesis).texts, Event()
    work = Explaining(bench.models, asked.settings())

    def go_on(step: Step) -> None:
        if abandoned.is_set():
            raise ClientDisconnect

    if asked.method and not METHODS[asked.method].batched:
        job = bench.model_queue.call(lambda: work([pair], go_on)[0])
    else:
        job = bench.model_queue.submit(work, pair)
    return await answer_to(request, job, abandoned)
