"""What reviewers do to a draft, and an entry as it then stands."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Annotated, Any, Literal, NamedTuple

from crossgloss.core.results import OMIT, Result
from crossgloss.dictionary.entry import Entry

Status = Literal["open", "accepted", "rejected"]
ActionKind = Literal[
    "decide",
    "edit",
    "accept_above",
    "import",
    "add_entry",
    "merge",
    "split",
    "move_form",
    "order",
    "split_sense",
    "join_senses",
    "label",
    "set_example",
]
EventField = Literal[
    "decision",
    "correction",
    "headword",
    "headword_decision",
    "homograph",
    "pos",
    "note",
    "usage",
    "order",
    "senses",
    "example",
    "move",
    "merge",
]

DECIDING = ("decision", "correction")
ADDED = ("reviewer",)
"""The evidence of a translation that a reviewer typed."""


class Change(NamedTuple):
    """An event that is yet to be logged."""

    entry: int
    field: EventField
    target: str | None = None
    value: str | None = None
    other: int | None = None


@dataclass(frozen=True, slots=True)
class Event:
    """One change that a reviewer made.

    Attributes:
        id: Its place in the log.
        entry: The `id` of the entry in which it was made.
        field: What was changed. A `correction` accepts `target` in place of `value`.
        target: The translation concerned, if one is.
        value: What the field became. Lists and examples are in JSON.
        other: The `id` of the entry that a `move` or a `merge` fills. With a `target`, that of the
            entry it was drafted in, to which the event goes if that move or merge is undone.
        action: The kind of step that it was a part of.
        reviewer: Who did it.
        time: When, in ISO 8601.
        undone: When it was taken back, if it was.
    """

    id: int
    entry: int
    field: EventField
    target: str | None
    value: str | None
    other: int | None
    action: ActionKind
    reviewer: str
    time: str
    undone: str | None

    @property
    def parsed(self) -> Any:
        """The value of a field that is in JSON."""
        return json.loads(self.value or "null")

    @property
    def targets(self) -> list[str]:
        """All the translations that it names."""
        match self.field:
            case "order":
                return [*self.parsed]
            case "senses":
                return [*chain(*self.parsed)]
            case "move":
                return [*self.parsed["targets"]]
        return [self.target] if self.target else []


@dataclass(frozen=True, slots=True)
class Origins:
    """The `id`s of the articles that gave an entry its parts, if it has exchanged any.

    `forms` are under their folded spelling.
    """

    targets: Mapping[str, int] = field(default_factory=dict)
    forms: Mapping[str, tuple[int, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class DraftEntry(Entry):
    """An entry under review.

    Attributes:
        id: Its number in the draft, which outlasts edits and reruns.
        revision: Grows with every change by a reviewer.
        status: `accepted` if a translation is; `rejected` if the headword or every translation is.
        confidence: That of the best translation that is not rejected.
        drafted_as: The headword before any edit.
        merged: The headwords of the entries that were merged into it.
        headword_rejected: The word does not belong in the dictionary.
        ordered: A reviewer has put its translations in order.
        history: Every change, oldest first.
        stored_as: The name of its article, which no other has and no edit changes.
        merged_into: The `id` of the entry that has taken its place.
        origins: Where its parts came from.
    """

    id: int
    revision: int = 0
    status: Status
    confidence: float
    drafted_as: str
    merged: tuple[str, ...] = ()
    headword_rejected: bool = False
    ordered: bool = False
    history: tuple[Event, ...] = ()
    stored_as: Annotated[str, OMIT]
    merged_into: Annotated[int | None, OMIT] = None
    origins: Annotated[Origins, OMIT] = field(default=Origins(), compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Convert to JSON values."""
        return Result.to_dict(self)

    def change(self, name: EventField, target: str | None, value: str | None) -> Change:
        """Describe a change to this entry, or to one of its translations."""
        return Change(self.id, name, target, value, self.origins.targets.get(target or ""))


def examined_decisions(entry: DraftEntry) -> dict[str, bool]:
    """Return by target what was decided one by one. To accept in bulk only repeats the ranker."""
    last = {e.target: e.action for e in entry.history if e.field in DECIDING and not e.undone}
    return {
        each.target: each.decision == "accepted"
        for each in entry.candidates
        if each.decision and last.get(each.target) != "accept_above"
    }
