"""The SQLite file that a draft is: its tables, and how it is opened."""

import json
import secrets
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import ValidationError

from crossgloss.core.errors import InputError
from crossgloss.core.results import adapter
from crossgloss.files.opening import FilePath, require_file
from crossgloss.text.words import fold

FORMAT = 3
"""The earlier formats lack only `_LATER_TABLES`, and get them when they are next written to."""
_APPLICATION_ID = int.from_bytes(b"xgls")
_SECONDS_TO_WAIT = 60

# `entries` is narrow, so that a search can read all of it, and follows from the other tables.
# `articles` is what the last run wrote, and `events` what reviewers did to it.
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE articles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL UNIQUE,
    in_last_run INTEGER NOT NULL,
    json TEXT NOT NULL,
    features BLOB,
    learned TEXT
);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    status TEXT NOT NULL,
    search TEXT NOT NULL,
    priority REAL NOT NULL,
    confidence REAL NOT NULL,
    frequency INTEGER NOT NULL,
    headword TEXT NOT NULL,
    pos TEXT NOT NULL,
    kinds TEXT NOT NULL,
    revision INTEGER NOT NULL
);
CREATE INDEX entries_by_headword ON entries (headword);
CREATE INDEX entries_by_status ON entries (status, priority DESC);
CREATE INDEX entries_by_priority ON entries (priority DESC);
CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL,
    undone TEXT
);
CREATE INDEX actions_by_reviewer ON actions (reviewer);
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    source TEXT NOT NULL,
    field TEXT NOT NULL,
    target TEXT,
    value TEXT
);
CREATE INDEX events_by_source ON events (source);
CREATE INDEX events_by_action ON events (action);
"""
# `links` holds the events that concern a second article, and so tells which are a family.
_LATER_TABLES = (
    "CREATE TABLE {}.links (event INTEGER PRIMARY KEY, entry INTEGER, other INTEGER)",
    "CREATE INDEX {}.links_by_entry ON links (entry)",
    "CREATE INDEX {}.links_by_other ON links (other)",
    "CREATE TABLE {}.concordances (article INTEGER PRIMARY KEY, lines BLOB NOT NULL)",
)


class DraftUnavailableError(InputError):
    """The draft is sound, but cannot be read or written just now."""


def create(path: Path) -> None:
    """Make an empty draft."""
    with plain_errors(path), closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"BEGIN; {_SCHEMA} COMMIT;")


@contextmanager
def transaction(path: FilePath, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """Open a draft for one transaction, which is on disk when the block has ended.

    The journal is SQLite's default one. Unlike a write-ahead log, it leaves all of a draft in the
    one file that people copy and send.
    """
    # With every slash escaped, SQLite cannot take a network path's server for the URI's host.
    address = f"file:{quote(bytes(Path(path).resolve()), safe='')}?mode=rw"
    require_file(path)
    with (
        plain_errors(path),
        closing(sqlite3.connect(address, _SECONDS_TO_WAIT, isolation_level=None, uri=True)) as db,
    ):
        db.execute("PRAGMA trusted_schema = OFF")
        db.create_function("fold", 1, fold, deterministic=True)
        # FULL, and the journal's removal is flushed too, so a power cut cannot undo a commit.
        db.execute("PRAGMA synchronous = EXTRA")
        # Without this, macOS reports a flush while the data is still in the drive's cache.
        db.execute("PRAGMA fullfsync = ON")
        # The file is untouched until the commit, so a kill before it leaves nothing to play back.
        db.execute("PRAGMA cache_spill = OFF")
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        if _format_of(db, path) < FORMAT:
            # To read leaves the file as it is, so a draft that cannot be written still opens.
            for statement in _LATER_TABLES:
                db.execute(statement.format("main" if write else "temp"))
            if write:
                db.execute(f"PRAGMA user_version = {FORMAT}")
        yield db
        if db.total_changes:
            write_facts(db, {"version": secrets.token_hex(8)})
        db.execute("COMMIT")


def read_fact(db: sqlite3.Connection, name: str) -> Any:
    """Return `languages`, `about`, `offensive`, `version`, `analysis`, `features`, or None."""
    found = db.execute("SELECT json FROM facts WHERE name = ?", (name,)).fetchone()
    return adapter(object).validate_json(found[0]) if found else None


def write_facts(db: sqlite3.Connection, facts: Mapping[str, Any]) -> None:
    """Store JSON values by name."""
    encoded = ((name, json.dumps(value)) for name, value in facts.items())
    db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", encoded)


def discard_journal(path: FilePath) -> None:
    """Delete what a killed run left of a deleted draft, which SQLite would play into a new one."""
    draft = Path(path).resolve()
    for suffix in ("-journal", "-wal", "-shm"):
        draft.with_name(draft.name + suffix).unlink(missing_ok=True)


def _format_of(db: sqlite3.Connection, path: FilePath) -> int:
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise _not_a_draft(path)
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        problem = f"this is draft format {version}, and this release reads up to {FORMAT}"
        raise InputError(f"{problem}; upgrade crossgloss.", path)
    return int(version)


def _not_a_draft(path: FilePath) -> InputError:
    return InputError("this is not a draft; `crossgloss dictionary draft` writes one.", path)


@contextmanager
def plain_errors(path: FilePath) -> Iterator[None]:
    """Turn SQLite's errors into messages about a draft."""
    try:
        yield
    except (sqlite3.DatabaseError, ValidationError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise _not_a_draft(path) from error
        advice = {
            sqlite3.SQLITE_BUSY: "another program is writing to this draft; try again",
            sqlite3.SQLITE_READONLY: "no permission to write to this draft or its folder",
            sqlite3.SQLITE_CANTOPEN: "no permission to open this draft",
            sqlite3.SQLITE_FULL: "the disk is full; make room",
            sqlite3.SQLITE_IOERR: "the disk failed; check that it has room",
        }
        if code in advice:
            raise DraftUnavailableError(f"{advice[code]}. Nothing was changed.", path) from error
        cause = str(error).partition("\n")[0]
        raise InputError(f"the draft is damaged ({cause}); restore a copy.", path) from error
