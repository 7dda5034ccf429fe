"""Ask an LLM about the doubtful claims, and count its answer as one more piece of evidence."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from crossgloss.checking.marking import overlap_explanation
from crossgloss.checking.options import NOT_FOUND, SUPPORTED
from crossgloss.checking.terms import Terms
from crossgloss.checking.verdicts import CheckedText, Claim, Quote, SecondOpinion, Span
from crossgloss.core.progress import Progress
from crossgloss.models.llm import LOG_ODDS, Llm

Outcome = TypeVar("Outcome")

_TASK = (
    "Judge whether the passages back the claim. Go by the passages alone, and not by what you "
    "know. The verdict is supported if they state or imply all of the claim, contradicted if they "
    "conflict with any of it, and else not_found. Give your reason in one sentence. List the "
    "numbers of the passages that the verdict rests on. Under unsupported, copy the words of the "
    "claim that they do not back, if there are any."
)
_CONTENTS = "one doubtful claim, the passages that were read for it, and any question"


class Judgement(BaseModel):  # noqa: D101 (a docstring would be sent as a part of the schema)
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})

    reason: str = Field(json_schema_extra={"maxLength": 300})
    verdict: Literal["supported", "contradicted", "not_found"]
    passages: list[int] = Field(json_schema_extra={"maxItems": 8})
    unsupported: str = Field(json_schema_extra={"maxLength": 200})


def with_second_opinions(results: Sequence[Outcome], llm: Llm, progress: Progress) -> list[Outcome]:
    """Ask about all the texts at once. A result that is no `CheckedText` is left as it is."""
    texts = [each for each in results if isinstance(each, CheckedText)]
    cases = [
        _case(t, claim) for t in texts for claim in t.claims if is_doubtful(claim, t.threshold)
    ]
    answers = iter(llm.ask(_TASK, cases, Judgement, _CONTENTS, progress))

    def claims(text: CheckedText) -> Iterator[Claim]:
        for claim in text.claims:
            is_asked = is_doubtful(claim, text.threshold)
            yield _revised(text, claim, next(answers), llm.model) if is_asked else claim

    return [
        replace(each, claims=tuple(claims(each))) if isinstance(each, CheckedText) else each
        for each in results
    ]


def is_doubtful(claim: Claim, threshold: float) -> bool:
    """Say whether an opinion could turn the verdict. No other claim is worth sending."""
    return _moved(claim.support, -LOG_ODDS) < threshold <= _moved(claim.support, LOG_ODDS)


def _moved(support: float, log_odds: float) -> float:
    return support / (support + (1 - support) * math.exp(-log_odds))


def _case(text: CheckedText, claim: Claim) -> dict[str, Any]:
    passages = [
        {"number": number, "headings": quote.headings, "text": quote.wording}
        for number, quote in enumerate(claim.passages, 1)
    ]
    asked = {"question": text.question} if text.question else {}
    return {"passages": passages, **asked, "claim": claim.hypothesis}


def _revised(text: CheckedText, claim: Claim, answer: Judgement | str, model: str) -> Claim:
    opinion = SecondOpinion(model, claim.support, claim.verdict)
    if isinstance(answer, str):
        return replace(claim, llm=replace(opinion, error=answer))
    is_supported = answer.verdict == SUPPORTED
    claim = replace(
        claim,
        support=_moved(claim.support, LOG_ODDS if is_supported else -LOG_ODDS),
        llm=replace(opinion, verdict=answer.verdict, reason=answer.reason),
    )
    if answer.verdict == claim.verdict:
        return claim
    named = [quote for number, quote in enumerate(claim.passages, 1) if number in answer.passages]
    passage = _deciding(claim, named or claim.passages)
    claim = replace(claim, verdict=answer.verdict, dispute=None)
    claim = replace(claim, unsupported=() if is_supported else _blamed(claim, answer.unsupported))
    if answer.verdict == NOT_FOUND:
        return replace(claim, passage=None, explanation=None, closest=passage)
    sources = {quote.document.source for quote in named or claim.passages}
    citations = tuple(
        replace(each, supported=True, instead=None)
        if is_supported and sources == {each.source}
        else each
        for each in claim.citations
    )
    explanation = overlap_explanation(
        *(passage.text, claim.text, Terms(text.language), claim.probabilities or {}),
        shared=is_supported,
    )
    return replace(
        claim, passage=passage, explanation=explanation, closest=None, citations=citations
    )


def _deciding(claim: Claim, named: Sequence[Quote]) -> Quote:
    """Keep the sentence that was cited if it lies in a passage that the LLM named."""
    own = claim.passage or claim.closest
    if own and any(q.document is own.document and q.start <= own.start < q.end for q in named):
        return own
    return named[0]


def _blamed(claim: Claim, words: str) -> tuple[Span, ...]:
    """Mark the words that the LLM copied. Failing that, those marked before, or else all."""
    score = 1 - claim.support
    if (words := words.strip()) and (at := claim.text.find(words)) >= 0:
        return (Span(claim.start + at, claim.start + at + len(words), score),)
    return claim.unsupported or (Span(claim.start, claim.end, score),)
