"""Read entries from a draft's tables, and keep the table that is searched in step with them."""

import json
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
from crossgloss.review.events import ActionKind, Change, DraftEntry, Event
from crossgloss.review.playback import StoredArticle, play_back
from crossgloss.text.words import search_key

_AT_ONCE = 500
_LISTED = "IN (SELECT value FROM json_each(?))"
_RELATIVES = f"""
WITH RECURSIVE family(first, member) AS (
    SELECT entry, other FROM links WHERE entry {_LISTED}
    UNION SELECT other, entry FROM links WHERE other {_LISTED}
    UNION SELECT first, other FROM family JOIN links ON entry = member
    UNION SELECT first, entry FROM family JOIN links ON other = member
) SELECT first, member FROM family ORDER BY member
"""
_STANDING = "JOIN actions ON actions.id = action WHERE undone IS NULL"
_TIES = f"FROM links JOIN events ON events.id = event {_STANDING} AND other != entry"
TIED = f"SELECT entry {_TIES} UNION SELECT other {_TIES}"
"""Selects the articles that hold a part of another, or have given one."""
REVIEWED = f"SELECT articles.id FROM events JOIN articles USING (source) {_STANDING} UNION {TIED}"
"""Selects the articles that hold a reviewer's work."""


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


def families(db: Connection, numbers: Sequence[int]) -> dict[int, tuple[int, ...]]:
    """List for each article itself and all with which it has ever exchanged parts."""
    found = defaultdict(list)
    for number, member in db.execute(_RELATIVES, [json.dumps(numbers)] * 2):
        found[number].append(member)
    return {number: tuple(found.get(number, [number])) for number in numbers}


def events_of(db: Connection, numbers: Sequence[int]) -> list[Event]:
    """Read the events of some articles, oldest first."""
    query = (
        "SELECT events.id, articles.id, field, target, value, other, kind, reviewer, time, undone"
        " FROM articles JOIN events USING (source) JOIN actions ON actions.id = action"
        f" LEFT JOIN links ON event = events.id WHERE articles.id {_LISTED} ORDER BY events.id"
    )
    return [Event(*row) for row in db.execute(query, [json.dumps(numbers)])]


def played(db: Connection, numbers: Sequence[int]) -> Iterator[DraftEntry]:
    """Read entries in the order given, even those that are merged into another."""
    label = labeller(db)
    query = f"SELECT id, source, in_last_run, json, learned FROM articles WHERE id {_LISTED}"
    for batch in in_batches(numbers):
        family_of = {n: family for family in {*families(db, batch).values()} for n in family}
        articles, events = defaultdict(list), defaultdict(list)
        for number, name, is_new, stored, learned in db.execute(query, [json.dumps([*family_of])]):
            learned = learned and adapter(list[float]).validate_json(learned)
            article = StoredArticle(number, name, is_new, decode(stored), learned)
            articles[family_of[number]].append(article)
        for event in events_of(db, [*family_of]):
            events[family_of[event.entry]].append(event)
        found = {
            e.id: e for family in articles for e in play_back(articles[family], events[family])
        }
        yield from (label(found[number]) for number in batch if number in found)


def load(db: Connection, numbers: Sequence[int]) -> Iterator[DraftEntry]:
    """Read entries in the order given. One that is no longer there is passed over."""
    return (entry for entry in played(db, numbers) if not entry.merged_into)


def hosts(db: Connection, numbers: Sequence[int]) -> Iterator[DraftEntry]:
    """Read entries, and for one that is merged the entry that has taken it in."""
    for entry in played(db, numbers):
        yield from load(db, [entry.merged_into]) if entry.merged_into else [entry]


def refresh(db: Connection, numbers: Sequence[int]) -> None:
    """Write the rows of `entries` anew, after the articles or events of these have changed."""
    members = sorted({member for family in families(db, numbers).values() for member in family})
    db.execute(f"DELETE FROM entries WHERE id {_LISTED}", [json.dumps(members)])
    db.executemany(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        map(_searchable, load(db, members)),
    )


def add_article(db: Connection, name: str, article: Entry) -> int:
    """Store an article that no run has drafted, and give its number."""
    insert = "INSERT INTO articles (source, in_last_run, json) VALUES (?, 0, ?)"
    number = db.execute(insert, (name, encode(article))).lastrowid or 0
    refresh(db, [number])
    return number


def drop_articles(db: Connection, numbers: Sequence[int]) -> None:
    """Remove articles, with all that follows from them."""
    for table, key in (("articles", "id"), ("entries", "id"), ("concordances", "article")):
        db.execute(f"DELETE FROM {table} WHERE {key} {_LISTED}", [json.dumps(numbers)])


def leftovers(db: Connection, numbers: Sequence[int]) -> list[int]:
    """Find among some articles those that the last run lacks and that hold no reviewer's work."""
    query = f"SELECT id FROM articles WHERE id {_LISTED} AND NOT in_last_run AND id NOT IN"
    return column(db, f"{query} ({REVIEWED})", json.dumps(numbers))


def log(db: Connection, kind: ActionKind, reviewer: str, changes: Iterable[Change]) -> None:
    """Append changes to the log as one action, which is undone as a whole."""
    if not (listed := list(changes)):
        return
    action = db.execute(
        "INSERT INTO actions (kind, reviewer, time) VALUES (?, ?, ?)", (kind, reviewer, now())
    ).lastrowid
    for entry, field, target, value, other in listed:
        event = db.execute(
            "INSERT INTO events (action, source, field, target, value)"
            " VALUES (?, (SELECT source FROM articles WHERE id = ?), ?, ?, ?)",
            (action, entry, field, target, value),
        ).lastrowid
        if other:
            db.execute("INSERT INTO links VALUES (?, ?, ?)", (event, entry, other))
    refresh(db, [change.entry for change in listed])


def touched_by(db: Connection, action: int | None) -> list[int]:
    """Return the numbers of the entries that an action changed, the one it began in first."""
    query = (
        "SELECT articles.id, other FROM events JOIN articles USING (source)"
        " LEFT JOIN links ON event = events.id AND target IS NULL"
        " WHERE action = ? ORDER BY other IS NULL, events.id"
    )
    return list(dict.fromkeys(n for row in db.execute(query, [action]) for n in row if n))


def now() -> str:
    """Return the time as the log holds it."""
    return datetime.now(UTC).isoformat(timespec="seconds")


def _searchable(entry: DraftEntry) -> tuple[Any, ...]:
    words = [entry.source, *(candidate.target for candidate in entry.candidates)]
    words = list(dict.fromkeys([*words, entry.drafted_as, *entry.merged, *entry.forms]))
    known = any(candidate.known for candidate in entry.candidates)
    kinds = {"known": known, "new": not known, "name": entry.name, "noted": entry.note}
    kinds |= {"phrase": " " in entry.source, "doubtful": entry.doubtful}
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
