"""Bring the decisions of a review page or a workbook into a draft."""

from dataclasses import dataclass
from sqlite3 import Connection

from crossgloss.core.results import Result
from crossgloss.dictionary.entry import Decisions, Entry
from crossgloss.review import entry_tables as rows
from crossgloss.review.options import typed_word
from crossgloss.review.searching import entry_named
from crossgloss.text.words import fold


@dataclass(frozen=True)
class ImportedDecisions(Result):
    """What became of a file's decisions.

    Attributes:
        imported: How many are new to the draft.
        unchanged: How many it had already.
        new_headwords: How many entries were made for headwords that it lacked.
        conflicts: The pairs that it decides the other way. Its own decisions stand.
    """

    imported: int
    unchanged: int
    new_headwords: int
    conflicts: tuple[tuple[str, str], ...]


def import_into(db: Connection, decisions: Decisions, reviewer: str) -> ImportedDecisions:
    """Log decisions as one action. Words match without regard to case, if none matches exactly."""
    changes: dict[tuple[int, str], rows.Change] = {}
    conflicts, new_headwords = [], 0
    for pair, right in decisions.items():
        source, target = typed_word(pair[0], "source"), typed_word(pair[1], "target")
        if (entry := entry_named(db, source, target)) is None:
            insert = "INSERT INTO articles (source, in_last_run, json) VALUES (?, 0, ?)"
            number = db.execute(insert, (source, rows.encode(Entry(source, ())))).lastrowid or 0
            rows.refresh(db, [number])
            entry, new_headwords = next(rows.load(db, [number])), new_headwords + 1
        alike = [each for each in entry.candidates if fold(each.target) == fold(target)]
        found = min(alike, key=lambda each: each.target != target, default=None)
        decision = "accepted" if right else "rejected"
        if found is None or found.decision is None:
            key = entry.id, found.target if found else target
            changes[key] = key[0], "decision", key[1], decision
        elif found.decision != decision:
            conflicts.append(pair)
    rows.log(db, "import", reviewer, changes.values())
    unchanged = len(decisions) - len(changes) - len(conflicts)
    return ImportedDecisions(len(changes), unchanged, new_headwords, tuple(conflicts))
