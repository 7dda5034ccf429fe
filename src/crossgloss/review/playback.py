"""Play reviewers' events over the drafted articles, which gives the entries as they stand.

Nothing is copied when entries are merged or split. Those that have exchanged parts are a family,
and are played together, so any event can be undone, and any article drafted again.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import zip_longest
from operator import attrgetter
from typing import Any, NamedTuple, cast

from crossgloss.dictionary.entry import Candidate, Decision, Entry, Quotation
from crossgloss.review.events import ADDED, DraftEntry, Event, Origins, Status
from crossgloss.text.words import fold

_ENTRY_FIELDS = [field.name for field in fields(Entry)]
_VALUES = attrgetter(*_ENTRY_FIELDS)


class StoredArticle(NamedTuple):
    """An article as the draft holds it, with the confidences that were `learned` from decisions."""

    id: int
    name: str
    in_last_run: bool
    article: Entry
    learned: Sequence[float] | None


def play_back(family: Sequence[StoredArticle], events: Sequence[Event]) -> list[DraftEntry]:
    """Give an entry for each article. One that was merged is as it was just before."""
    if not (events or family[1:] or family[0].learned):
        return [_untouched(family[0])]
    entries = {stored.id: _Entry(stored) for stored in family}
    current = {stored.id for stored in family if stored.in_last_run}
    for event in events:
        entry, other = entries[event.entry], entries.get(event.other or 0)
        named = {entry, other} if other and event.target is None else {entry}
        for each in named:
            each.revision += 1
        entry = _holder(entries, event)
        for each in named | {entry}:
            each.history.add(event)
        if event.undone:
            continue
        if other and event.field == "merge":
            other.host.absorb(entry, current)
        elif other and event.field == "move":
            other.host.take(entry, **event.parsed, current=current)
        else:
            entry.apply(event)
    # An undo can change any entry of the family.
    undone = sum(bool(event.undone) for event in events)
    return [entry.finished(undone, is_alone=len(family) == 1) for entry in entries.values()]


def _untouched(stored: StoredArticle) -> DraftEntry:
    """Take a short cut for what most of a draft is."""
    article = stored.article
    left = [each.confidence for each in article.candidates if each.decision != "rejected"]
    return DraftEntry(
        *_VALUES(article),
        id=stored.id,
        status=_status(article.candidates),
        confidence=max(left, default=0.0),
        drafted_as=article.source,
        stored_as=stored.name,
    )


def _holder(entries: Mapping[int, "_Entry"], event: Event) -> "_Entry":
    """Find the entry that an event concerns now, which an undone move or merge may have changed."""
    entry = entries[event.entry].host
    if event.target is None or event.target in entry.candidates:
        return entry
    holders = (e for e in entries.values() if event.other in e.origins.get(event.target, ()))
    return next((each for each in holders if not each.merged_into), entry)


@dataclass(frozen=True)
class _Form:
    """A form's spelling, and how often each article that has it counted it."""

    spelling: str
    counts: Mapping[int, int]

    @property
    def count(self) -> int:
        return sum(self.counts.values())


class _Entry:
    """An entry while events are played over it."""

    def __init__(self, stored: StoredArticle) -> None:
        self.stored, article = stored, stored.article
        self.values: dict[str, Any] = {name: getattr(article, name) for name in _ENTRY_FIELDS}
        self.candidates = {each.target: each for each in article.candidates}
        if stored.learned:
            pairs = zip(article.candidates, stored.learned, strict=True)
            self._arrange(sorted((replace(c, confidence=new) for c, new in pairs), key=_by_chance))
        self.origins: dict[str, tuple[int, ...]] = dict.fromkeys(self.candidates, (stored.id,))
        self.examples = list(article.examples)
        self.history: set[Event] = set()
        self.merged: list[str] = []
        self.merged_into: _Entry | None = None
        self.revision = 0
        self.is_rejected = self.is_ordered = self.has_own_pos = self.has_own_senses = False

    @cached_property
    def forms(self) -> dict[str, _Form]:
        """By their folded spelling. Only an entry of a family needs them so."""
        number, article = self.stored.id, self.stored.article
        counted = zip_longest(article.forms, article.form_counts, fillvalue=0)
        return {fold(str(f)): _Form(str(f), {number: int(n)}) for f, n in counted}

    @property
    def host(self) -> "_Entry":
        return self.merged_into.host if self.merged_into else self

    def apply(self, event: Event) -> None:
        """Play an event that concerns this entry alone."""
        value, candidate = event.value or "", self.candidates.get(event.target or "")
        match event.field:
            case "decision" | "correction":
                self._decide(event.target or "", event)
            case "headword":
                self.values |= {"source": value, "doubtful": False}
            case "headword_decision":
                self.is_rejected = value == "rejected"
            case "pos":
                self.values["pos"], self.has_own_pos = tuple(filter(None, value.split(","))), True
            case "note" | "homograph":
                self.values[event.field] = value if event.field == "note" else int(value)
            case "usage" if candidate:
                self.candidates[candidate.target] = replace(candidate, usage=tuple(event.parsed))
            case "usage" if event.target is None:
                self.values["usage"] = tuple(event.parsed)
            case "order":
                self._order(event.targets)
            case "senses":
                self._regroup(event.parsed)
            case "example":
                self._set_example(Quotation(**event.parsed, reviewer=event.reviewer), candidate)

    def absorb(self, guest: "_Entry", current: Collection[int]) -> None:
        """Take all that another entry has. Homographs of two classes stay apart as senses."""
        own, other = self.values, guest.values
        if fold(own["source"]) == fold(other["source"]) and own["pos"] != other["pos"]:
            for entry in (self, guest):
                entry._become_a_sense()
            guest._renumber(
                {sense: sense + max(self._senses, default=0) for sense in guest._senses}
            )
            own["pos"] = tuple(dict.fromkeys([*own["pos"], *other["pos"]]))
        else:
            first, *further = guest._senses or [1]
            last, joined = max(self._senses, default=1), min(self._senses, default=1)
            guest._renumber({first: joined} | {sense: last + sense for sense in further})
        own["pos"] = own["pos"] or other["pos"]
        own["note"] = "\n".join(filter(None, dict.fromkeys([own["note"], other["note"]])))
        own["usage"] = tuple(dict.fromkeys([*own["usage"], *other["usage"]]))
        self._add_frequency(other["frequency"])
        self._receive_forms(guest.forms.values(), current)
        self._receive_candidates(guest, guest.candidates.values())
        self.examples += [each for each in guest.examples if each not in self.examples]
        self.history |= guest.history
        self.merged += [other["source"], *guest.merged]
        guest.merged_into = self

    def take(
        self,
        giver: "_Entry",
        forms: Sequence[str],
        targets: Sequence[str],
        current: Collection[int],
    ) -> None:
        """Take some forms with their examples, and some translations with their decisions."""
        moved = [giver.forms.pop(fold(form), _Form(form, {})) for form in forms]
        if count := sum(form.count for form in moved):
            giver._add_frequency(-count)
            self._add_frequency(count)
        self._receive_forms(moved, current)
        # The mark of a verb that stands apart from its prefix is on its first word.
        marks = {part for form in map(fold, forms) for part in (form, form.partition(" ")[0])}
        marks -= giver.forms.keys()
        shown = [each for each in giver.examples if fold(each.text[each.start : each.end]) in marks]
        giver.examples = [each for each in giver.examples if each not in shown]
        self.examples += [replace(each, sense=None) for each in shown]
        leaving = [giver.candidates.pop(each) for each in targets if each in giver.candidates]
        sense = min(self._senses, default=1)
        self._receive_candidates(giver, [replace(each, sense=sense) for each in leaving])
        for each in leaving:
            del giver.origins[each.target]
        self.history |= {event for event in giver.history if event.target in targets}
        giver.has_own_senses = True

    def finished(self, undone: int, *, is_alone: bool) -> DraftEntry:
        """Give the entry as it stands, when `undone` events of its family have been taken back."""
        if self.has_own_senses:
            self._renumber({sense: number for number, sense in enumerate(self._senses, 1)})
        candidates = tuple(map(self._in_class, self.candidates.values()))
        values: dict[str, Any] = self.values | {
            "candidates": candidates,
            "examples": tuple(self.examples),
        }
        origins = Origins()
        if not is_alone:
            forms = sorted(self.forms.values(), key=lambda form: -form.count)
            counts = tuple(form.count for form in forms)
            values["forms"] = tuple(form.spelling for form in forms)
            values["form_counts"] = counts if any(counts) else ()
            origins = Origins(
                {target: numbers[0] for target, numbers in self.origins.items()},
                {key: tuple(form.counts) for key, form in self.forms.items()},
            )
        left = [each.confidence for each in candidates if each.decision != "rejected"]
        return DraftEntry(
            **values,
            id=self.stored.id,
            revision=self.revision + undone,
            status="rejected" if self.is_rejected else _status(candidates),
            confidence=max(left, default=0.0),
            drafted_as=self.stored.article.source,
            merged=tuple(self.merged),
            headword_rejected=self.is_rejected,
            ordered=self.is_ordered,
            history=tuple(sorted(self.history, key=lambda event: event.id)),
            stored_as=self.stored.name,
            merged_into=self.host.stored.id if self.merged_into else None,
            origins=origins,
        )

    @property
    def _senses(self) -> list[int]:
        return list(dict.fromkeys(each.sense for each in self.candidates.values()))

    def _arrange(self, candidates: Iterable[Candidate]) -> None:
        self.candidates = {each.target: each for each in candidates}

    def _decide(self, target: str, event: Event) -> None:
        is_correction = event.field == "correction"
        decision = cast(Decision | None, "accepted" if is_correction else event.value)
        if target not in self.candidates:
            model = self.candidates.get(event.value or "") if is_correction else None
            sense, pos = (model.sense, model.pos) if model else (min(self._senses, default=1), None)
            self.candidates[target] = Candidate(target, 1.0, sense=sense, pos=pos, evidence=ADDED)
            self.origins[target] = (event.other or self.stored.id,)
        if decision is None and self.candidates[target].evidence == ADDED:
            del self.candidates[target], self.origins[target]
            return
        reviewer, time = (event.reviewer, event.time) if decision else (None, None)
        self.candidates[target] = replace(
            self.candidates[target], decision=decision, reviewer=reviewer, decided=time
        )

    def _order(self, targets: Sequence[str]) -> None:
        first = {each: self.candidates[each] for each in targets if each in self.candidates}
        self.candidates, self.is_ordered, self.has_own_senses = first | self.candidates, True, True

    def _regroup(self, groups: Sequence[Sequence[str]]) -> None:
        """Set the senses. What a rerun has added goes with the translations it was drafted with."""
        told = {target: number for number, group in enumerate(groups, 1) for target in group}
        heirs = {c.sense: told[t] for t, c in reversed(self.candidates.items()) if t in told}
        self._renumber({sense: heirs.get(sense, len(groups) + sense) for sense in self._senses})
        self._arrange(replace(c, sense=told.get(t, c.sense)) for t, c in self.candidates.items())
        self.has_own_senses = True

    def _renumber(self, senses: Mapping[int, int]) -> None:
        self._arrange(replace(each, sense=senses[each.sense]) for each in self.candidates.values())
        self.examples = [replace(e, sense=senses.get(e.sense or 0)) for e in self.examples]

    def _set_example(self, example: Quotation, candidate: Candidate | None) -> None:
        sense = candidate.sense if candidate and self._senses[1:] else None
        kept = [each for each in self.examples if sense and each.sense != sense]
        self.examples = [replace(example, sense=sense), *kept]

    def _become_a_sense(self) -> None:
        """Give the translations and examples what held of the whole entry, as it joins another."""
        pos, sense = next(iter(self.values["pos"]), None), min(self._senses, default=None)
        in_class = map(self._in_class, self.candidates.values())
        self._arrange(replace(each, pos=each.pos or pos) for each in in_class)
        self.examples = [replace(each, sense=each.sense or sense) for each in self.examples]

    def _in_class(self, candidate: Candidate) -> Candidate:
        """Let a reviewer's word on the part of speech overrule what the seeds tell."""
        classes = self.values["pos"]
        if not self.has_own_pos or candidate.pos in classes:
            return candidate
        return replace(candidate, pos=classes[0] if len(classes) == 1 else None)

    def _add_frequency(self, count: int | None) -> None:
        if count is not None:
            self.values["frequency"] = (self.values["frequency"] or 0) + count

    def _receive_forms(self, forms: Iterable[_Form], current: Collection[int]) -> None:
        """Add forms. If the last run has given one to this entry itself, it is counted once."""
        for form in forms:
            own = self.forms.get(fold(form.spelling), _Form(form.spelling, {}))
            counts = {**own.counts, **form.counts}
            counts = {number: n for number, n in counts.items() if number in current} or counts
            self.forms[fold(form.spelling)] = joined = _Form(own.spelling, counts)
            self._add_frequency(joined.count - own.count - form.count or None)

    def _receive_candidates(self, giver: "_Entry", candidates: Iterable[Candidate]) -> None:
        for each in candidates:
            each = each if each.pos in self.values["pos"] else replace(each, pos=None)
            own, target = self.candidates.get(each.target), each.target
            self.candidates[target] = _fused(own, each) if own else each
            self.origins[target] = (*self.origins.get(target, ()), *giver.origins[target])
        if not self.is_ordered:
            self._arrange(sorted(self.candidates.values(), key=_by_chance))
        self.has_own_senses = True


def _by_chance(candidate: Candidate) -> tuple[bool, float]:
    return not candidate.known, -candidate.confidence


def _fused(own: Candidate, other: Candidate) -> Candidate:
    """Join two candidates of one spelling: the stronger evidence, and whichever has a decision."""
    stronger = max(own, other, key=lambda c: (c.evidence != ADDED, c.known, c.confidence))
    decided = own if own.decision else other
    return replace(
        stronger,
        sense=own.sense,
        pos=own.pos,
        usage=tuple(dict.fromkeys([*own.usage, *other.usage])),
        **{name: getattr(decided, name) for name in ("decision", "reviewer", "decided")},
    )


def _status(candidates: Sequence[Candidate]) -> Status:
    decisions = {candidate.decision for candidate in candidates}
    if "accepted" in decisions:
        return "accepted"
    return "rejected" if decisions == {"rejected"} else "open"
