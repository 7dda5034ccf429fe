"""Bring the decisions and the notes of a review page or a workbook into a draft."""

from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection

from crossgloss.core.errors import InputError
from crossgloss.core.results import Result
from crossgloss.dictionary.entry import Decisions, Entry, Pair
from crossgloss.dictionary.formats.decisions import notes_of
from crossgloss.review import entry_tables as rows
from crossgloss.review.events import Change, DraftEntry
from crossgloss.review.lookup import entry_named
from crossgloss.review.options import typed_note, typed_word
from crossgloss.text.words import fold


@dataclass(frozen=True)
class ImportedDecisions(Result):
    """What became of a file's decisions.

    Attributes:
        imported: How many are new to the draft.
        unchanged: How many it had already.
        new_headwords: How many entries were made for headwords that it lacked.
        conflicts: The pairs that it decides the other way. Its own decisions stand.
        notes: How many entries have had their note added to.
    """

    imported: int
    unchanged: int
    new_headwords: int
    conflicts: tuple[tuple[str, str], ...]
    notes: int = 0


def import_into(db: Connection, decisions: Decisions, reviewer: str) -> ImportedDecisions:
    """Log decisions as one action. Words match without regard to case, if none matches exactly."""
    changes: dict[tuple[int, str], Change] = {}
    conflicts, (before,) = [], rows.column(db, "SELECT count(*) FROM entries")
    for pair, right in decisions.items():
        entry, target = _entry_of(db, pair), typed_word(pair[1], "target")
        alike = [each for each in entry.candidates if fold(each.target) == fold(target)]
        found = min(alike, key=lambda each: each.target != target, default=None)
        decision = "accepted" if right else "rejected"
        if found is None or found.decision is None:
            key = entry.id, found.target if found else target
            changes[key] = entry.change("decision", key[1], decision)
        elif found.decision != decision:
            conflicts.append(pair)
    noted = _noting(db, notes_of(decisions))
    rows.log(db, "import", reviewer, [*changes.values(), *noted])
    added = rows.column(db, "SELECT count(*) FROM entries")[0] - before
    unchanged = len(decisions) - len(changes) - len(conflicts)
    return ImportedDecisions(len(changes), unchanged, added, tuple(conflicts), len(noted))


def _entry_of(db: Connection, pair: Pair) -> DraftEntry:
    source = typed_word(pair[0], "source")
    entry = entry_named(db, source, pair[1].strip())
    return entry or next(rows.load(db, [rows.add_article(db, source, Entry(source, ()))]))


def _noting(db: Connection, notes: Iterable[tuple[Pair, str]]) -> list[Change]:
    """Add to the entries' notes. A workbook repeats the note of its day, which is nothing new."""
    changed: dict[int, str] = {}
    for pair, typed in notes:
        if not pair[0]:
            raise InputError(f"the note {typed!r:.80} is in a row without a `source`; give it one.")
        entry, note = _entry_of(db, pair), _tidied(typed, pair)
        now = changed.get(entry.id, entry.note)
        earlier = [e.value or "" for e in entry.history if e.field == "note" and not e.undone]
        if not any(f"\n{note}\n" in f"\n{each}\n" for each in (now, *earlier)):
            changed[entry.id] = _tidied(note if now in note else f"{now}\n{note}", pair)
    return [Change(number, "note", value=note) for number, note in changed.items()]


def _tidied(note: str, pair: Pair) -> str:
    try:
        return typed_note(note)
    except InputError as error:
        raise InputError(f"in the row of {' – '.join(pair)!r:.80}, {error}") from error
