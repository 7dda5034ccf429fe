"""Read entries from a draft's tables, and keep the table that is searched in step with them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from sqlite3 import Connection
from typing import Any

from crossgloss.core.results import adapter
from crossgloss.dictionary.entry import Entry
from crossgloss.dictionary.offensive.labels import Labeller
from crossgloss.review.database import read_fact
from crossgloss.review.events import ActionKind, DraftEntry, Event, EventField, play_back
from crossgloss.text.words import search_key

Change = tuple[int, EventField, str | None, str | None]
"""An event to be logged: the entry's number, the field, the target and the value."""

_AT_ONCE = 500


def name_of(article: Entry) -> str:
    """Give the name under which an article is stored. That of a homograph has its class."""
    return f"{article.source} #{','.join(article.pos)}" if article.homograph else article.source


def encode(article: Entry) -> str:
    """Return an article as it is stored."""
    return adapter(Entry).dump_json(article, exclude_defaults=True, warnings=False).decode()


def decode(stored: str) -> Entry:
    """Read a stored article."""
    article: Entry = adapter(Entry).validate_json(stored)
    return article


def in_batches(numbers: Sequence[int]) -> Iterator[Sequence[int]]:
    """Cut a list of entries' numbers into pieces that one statement can name."""
    return (numbers[start : start + _AT_ONCE] for start in range(0, len(numbers), _AT_ONCE))


def column(db: Connection, query: str, *values: Any) -> list[Any]:
    """Return the one column that a query selects."""
    return [value for (value,) in db.execute(query, values)]


def labeller(db: Connection, more: Sequence[str] = ()) -> Labeller:
    """Load the offensive words of a draft's languages, with its user's own and any `more`."""
    return Labeller.of(read_fact(db, "languages"), [*(read_fact(db, "offensive") or ()), *more])


def load(db: Connection, numbers: Sequence[int]) -> Iterator[DraftEntry]:
    """Read entries in the order given. One that is no longer there is passed over."""
    label = labeller(db)
    for batch in in_batches(numbers):
        chosen = f"articles.id IN ({','.join('?' * len(batch))})"
        histories = defaultdict(list)
        for number, *event in db.execute(
            "SELECT articles.id, field, target, value, kind, reviewer, time, undone FROM articles"
            " JOIN events USING (source) JOIN actions ON actions.id = action"
            f" WHERE {chosen} ORDER BY events.id",
            batch,
        ):
            histories[number].append(Event(*event))
        query = f"SELECT id, json, learned FROM articles WHERE {chosen}"
        found = {number: rest for number, *rest in db.execute(query, batch)}
        for number in filter(found.__contains__, batch):
            stored, learned = found[number]
            learned = learned and adapter(list[float]).validate_json(learned)
            yield label(play_back(number, decode(stored), learned, histories[number]))


def refresh(db: Connection, numbers: Sequence[int]) -> None:
    """Write the rows of `entries` anew, after their articles or events have changed."""
    db.executemany(
        "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        map(_searchable, load(db, numbers)),
    )


def drop_leftovers(db: Connection) -> None:
    """Remove the entries that the last run lacks and that hold no reviewer's work."""
    left = db.execute(
        "SELECT id FROM articles WHERE NOT in_last_run AND NOT EXISTS (SELECT 1 FROM events"
        " JOIN actions ON actions.id = action WHERE source = articles.source AND undone IS NULL)"
    ).fetchall()
    db.executemany("DELETE FROM articles WHERE id = ?", left)
    db.executemany("DELETE FROM entries WHERE id = ?", left)


def log(db: Connection, kind: ActionKind, reviewer: str, changes: Iterable[Change]) -> None:
    """Append changes to the log as one action, which is undone as a whole."""
    if not (listed := list(changes)):
        return
    action = db.execute(
        "INSERT INTO actions (kind, reviewer, time) VALUES (?, ?, ?)", (kind, reviewer, now())
    ).lastrowid
    db.executemany(
        "INSERT INTO events (action, source, field, target, value)"
        " VALUES (?, (SELECT source FROM articles WHERE id = ?), ?, ?, ?)",
        ((action, *change) for change in listed),
    )
    refresh(db, touched_by(db, action))


def touched_by(db: Connection, action: int | None) -> list[int]:
    """Return the numbers of the entries that an action changed."""
    query = "SELECT DISTINCT articles.id FROM events JOIN articles USING (source) WHERE action = ?"
    return column(db, query, action)


def now() -> str:
    """Return the time as the log holds it."""
    return datetime.now(UTC).isoformat(timespec="seconds")


def _searchable(entry: DraftEntry) -> tuple[Any, ...]:
    words = [entry.source, *(candidate.target for candidate in entry.candidates)]
    words = list(dict.fromkeys([*words, entry.drafted_as, *entry.forms]))
    known = any(candidate.known for candidate in entry.candidates)
    kinds = {"known": known, "new": not known, "name": entry.name, "noted": entry.note}
    kinds["phrase"] = " " in entry.source
    return (
        entry.id,
        entry.status,
        search_key("\n".join(["", *words, ""])),
        entry.confidence * math.log(2 + (entry.frequency or 0)),
        entry.confidence,
        entry.frequency or 0,
        entry.source,
        ",".join(["", *entry.pos, ""]),
        ",".join(kind for kind, holds in kinds.items() if holds),
        entry.revision,
    )
