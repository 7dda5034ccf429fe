"""An entry as it stands: the drafted article, with what reviewers did to it played back."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, cast

from crossgloss.core.results import Result
from crossgloss.dictionary.entry import Candidate, Decision, Entry

Status = Literal["open", "accepted", "rejected"]
ActionKind = Literal["decide", "edit", "accept_above", "import"]
EventField = Literal["decision", "correction", "headword", "headword_decision", "pos", "note"]

ADDED = ("reviewer",)
"""The evidence of a translation that a reviewer typed."""


@dataclass(frozen=True, slots=True)
class Event:
    """One change that a reviewer made.

    Attributes:
        field: What was changed. A `correction` accepts `target` in place of `value`.
        target: The translation concerned, if one is.
        value: What the field became.
        action: The kind of step that it was a part of.
        reviewer: Who did it.
        time: When, in ISO 8601.
        undone: When it was taken back, if it was.
    """

    field: EventField
    target: str | None
    value: str | None
    action: ActionKind
    reviewer: str
    time: str
    undone: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class DraftEntry(Entry):
    """An entry under review.

    Attributes:
        id: Its number in the draft, which outlasts edits and reruns.
        revision: Grows with every change by a reviewer.
        status: `accepted` if a translation is; `rejected` if the headword or every translation is.
        confidence: That of the best translation that is not rejected.
        drafted_as: The headword before any edit.
        headword_rejected: The word does not belong in the dictionary.
        history: Every change, oldest first.
    """

    id: int
    revision: int
    status: Status
    confidence: float
    drafted_as: str
    headword_rejected: bool
    history: tuple[Event, ...]

    def to_dict(self) -> dict[str, Any]:
        """Convert every field to JSON values."""
        return Result.to_dict(self)


_ENTRY_FIELDS = [field.name for field in fields(Entry)]


def play_back(
    number: int, article: Entry, learned: Sequence[float] | None, history: Sequence[Event]
) -> DraftEntry:
    """Apply the confidences that were `learned` from decisions, and then the events in order."""
    ordered = list(article.candidates)
    if learned:
        ordered = [replace(old, confidence=new) for old, new in zip(ordered, learned, strict=True)]
        ordered.sort(key=lambda candidate: (not candidate.known, -candidate.confidence))
    candidates = {candidate.target: candidate for candidate in ordered}
    values: dict[str, Any] = {name: getattr(article, name) for name in _ENTRY_FIELDS}
    latest: dict[EventField, str] = {}
    for event in history:
        if event.undone:
            continue
        if event.target is None:
            latest[event.field] = event.value or ""
        else:
            _decide(candidates, event.target, event)
    if "pos" in latest:
        values["pos"] = tuple(filter(None, latest["pos"].split(",")))
        only = values["pos"][0] if len(values["pos"]) == 1 else None
        candidates = {
            target: each if each.pos in values["pos"] else replace(each, pos=only)
            for target, each in candidates.items()
        }
    values["source"] = latest.get("headword", article.source)
    values["note"] = latest.get("note", article.note)
    values["candidates"] = tuple(candidates.values())
    rejected = latest.get("headword_decision") == "rejected"
    left = [each.confidence for each in candidates.values() if each.decision != "rejected"]
    return DraftEntry(
        **values,
        id=number,
        revision=sum(2 if event.undone else 1 for event in history),
        status="rejected" if rejected else _status(values["candidates"]),
        confidence=max(left, default=0.0),
        drafted_as=article.source,
        headword_rejected=rejected,
        history=tuple(history),
    )


def examined_decisions(entry: DraftEntry) -> dict[str, bool]:
    """Return by target what was decided one by one. To accept in bulk only repeats the ranker."""
    last = {event.target: event.action for event in entry.history if not event.undone}
    return {
        each.target: each.decision == "accepted"
        for each in entry.candidates
        if each.decision and last.get(each.target) != "accept_above"
    }


def _decide(candidates: dict[str, Candidate], target: str, event: Event) -> None:
    is_correction = event.field == "correction"
    decision = cast(Decision | None, "accepted" if is_correction else event.value)
    if target not in candidates:
        model = candidates.get(event.value or "") if is_correction else None
        sense, pos = (model.sense, model.pos) if model else (1, None)
        candidates[target] = Candidate(target, 1.0, sense=sense, pos=pos, evidence=ADDED)
    if decision is None and candidates[target].evidence == ADDED:
        del candidates[target]
        return
    reviewer, time = (event.reviewer, event.time) if decision else (None, None)
    candidates[target] = replace(
        candidates[target], decision=decision, reviewer=reviewer, decided=time
    )


def _status(candidates: Sequence[Candidate]) -> Status:
    decisions = {candidate.decision for candidate in candidates}
    if "accepted" in decisions:
        return "accepted"
    return "rejected" if decisions == {"rejected"} else "open"
