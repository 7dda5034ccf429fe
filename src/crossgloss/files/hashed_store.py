"""Bytes in the cache, each under a hash of its text, which is not stored."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from crossgloss.core.errors import InputError
from crossgloss.files.cache import CacheArea

_TEXTS_PER_QUERY = 900
_WAIT_SECONDS = 120


class HashedStore:
    """One SQLite file of an `area`, for whatever `key` names."""

    def __init__(self, area: CacheArea, key: str) -> None:
        self._area, self._file = area, f"{key}.sqlite"

    def read(self, texts: Sequence[str]) -> dict[str, bytes]:
        """Find the values of those texts that are stored."""
        found: dict[str, bytes] = {}
        with self._connection(self._area.touch) as database:
            for start in range(0, len(texts), _TEXTS_PER_QUERY):
                asked = {_digest(text): text for text in texts[start : start + _TEXTS_PER_QUERY]}
                query = f"SELECT * FROM vectors WHERE digest IN ({','.join('?' * len(asked))})"
                for digest, stored in database.execute(query, list(asked)):
                    found[asked[digest]] = stored
        return found

    def write(self, values: Mapping[str, bytes]) -> None:
        """Store values. They are on disk when this returns."""
        rows = zip(map(_digest, values), values.values(), strict=True)
        with self._connection(self._area.use) as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _connection(self, locate: Callable[[str], Path]) -> Iterator[sqlite3.Connection]:
        try:
            path = locate(self._file)
            with closing(sqlite3.connect(path, _WAIT_SECONDS)) as database, database:
                database.execute("PRAGMA page_size = 16384")
                database.execute(
                    "CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector)"
                )
                yield database
        except (OSError, sqlite3.DatabaseError) as error:
            advice = "delete it if it is damaged, or set XDG_CACHE_HOME to a folder with room."
            problem = f"cannot use this cache ({error}); {advice}"
            raise InputError(problem, self._area.path / self._file) from error


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
