"""Find the entry, translation or form that a reviewer names, and see that no one has changed it."""

import glob
from collections.abc import Iterable
from sqlite3 import Connection

from crossgloss.core.errors import InputError
from crossgloss.dictionary.entry import Candidate
from crossgloss.review import entry_tables as rows
from crossgloss.review.events import DECIDING, Change, DraftEntry, Event
from crossgloss.text.words import compose, fold, search_key


class NotInDraftError(InputError):
    """The draft has no such headword, candidate or form."""


class ConflictError(InputError):
    """Someone else has changed the entry. `entry` is how it stands now."""

    def __init__(self, problem: str, entry: DraftEntry) -> None:
        super().__init__(problem)
        self.entry = entry


def entry_in(
    db: Connection, source: str | int, revision: int | None = None, target: str | None = None
) -> DraftEntry:
    """Find an entry by its headword or its `id`, if it is still at the `revision` that was seen."""
    if isinstance(source, int):
        entry = next(rows.played(db, [source] if 0 < source < 2**63 else []), None)
    else:
        entry = entry_named(db, source, target)
    if entry is None:
        raise NotInDraftError(f"the draft has no entry {source!r:.80}; check the spelling.")
    if entry.merged_into:
        host = entry_in(db, entry.merged_into).source
        raise NotInDraftError(f"{entry.source!r} has been merged into {host!r}; look there.")
    if revision is not None and revision != entry.revision:
        last = max(reversed(entry.history), key=lambda e: e.undone or e.time, default=None)
        problem = f"{last.reviewer if last else 'someone'} has changed {entry.source!r} meanwhile"
        raise ConflictError(f"{problem}; look at it again.", entry)
    return entry


def entry_named(db: Connection, headword: str, target: str | None = None) -> DraftEntry | None:
    """Find an entry by its headword, by what that was before an edit or a merge, or in any case."""
    word = compose(headword).encode(errors="replace").decode()
    numbers = rows.column(db, "SELECT id FROM entries WHERE headword = ?", word)
    numbers = numbers or rows.column(db, "SELECT id FROM articles WHERE source = ?", word)
    found = rows.hosts(db, numbers) if numbers else entries_spelt(db, word)

    def fit(entry: DraftEntry) -> tuple[float, ...]:
        offered = [c.confidence for c in entry.candidates if fold(c.target) == fold(target or "")]
        return max(offered, default=-1), -(entry.homograph or 0), entry.revision

    return max(found, key=fit, default=None)


def entries_spelt(db: Connection, headword: str) -> list[DraftEntry]:
    """Find the entries of a headword, in whatever capitals."""
    key = f"\n{glob.escape(search_key(headword))}\n*"
    alike = db.execute("SELECT id, headword FROM entries WHERE search GLOB ?", (key,))
    return list(rows.load(db, [number for number, other in alike if fold(other) == fold(headword)]))


def candidate_in(entry: DraftEntry, target: str) -> Candidate:
    """Find a candidate as it is spelt, or else in other capitals."""
    for spelt in (compose, fold):
        for candidate in entry.candidates:
            if spelt(candidate.target) == spelt(target):
                return candidate
    raise NotInDraftError(f"{target!r:.80} is no candidate of {entry.source!r}; add it first.")


def form_in(entry: DraftEntry, form: str) -> str:
    """Give one of an entry's forms as the entry spells it."""
    for each in entry.forms:
        if fold(each) == fold(form):
            return each
    raise NotInDraftError(f"{form!r:.80} is no form of {entry.source!r}; check the spelling.")


def require_own(entry: DraftEntry, changes: Iterable[Change], reviewer: str) -> None:
    """Refuse to overwrite what another reviewer has set. A move overwrites nothing."""

    def part(change: Change | Event) -> tuple[str, str | None]:
        return "decision" if change.field in DECIDING else change.field, change.target

    standing = (e for e in entry.history if not e.undone and e.field not in ("move", "merge"))
    last = {part(event): event for event in standing}
    for event in (last.get(part(change)) for change in changes if change.entry == entry.id):
        is_withdrawn = event and event.field == "decision" and event.value is None
        if event and event.reviewer != reviewer and not is_withdrawn:
            problem = f"{event.reviewer} has changed that part of {entry.source!r}"
            raise ConflictError(f"{problem}; give the entry's `revision` to overrule that.", entry)
