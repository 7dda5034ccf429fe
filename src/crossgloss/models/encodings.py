"""The cache of encoded texts: one SQLite file a model, which any number of runs may share."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.files.cache import ENCODINGS

_STORED = np.dtype("<f2")
_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector)"
_TEXTS_PER_QUERY = 900
_WAIT_SECONDS = 120


class EncodingCache:
    """Vectors for the model that `key` names, each under a hash of its text. No text is stored."""

    def __init__(self, key: str) -> None:
        self._file = f"{key}.sqlite"

    def read(self, texts: Sequence[str]) -> dict[str, Floats]:
        """Find the vectors of those texts that are stored."""
        found: dict[str, Floats] = {}
        with self._connection() as database:
            for start in range(0, len(texts), _TEXTS_PER_QUERY):
                asked = {_digest(text): text for text in texts[start : start + _TEXTS_PER_QUERY]}
                query = f"SELECT * FROM vectors WHERE digest IN ({','.join('?' * len(asked))})"
                for digest, stored in database.execute(query, list(asked)):
                    found[asked[digest]] = np.frombuffer(stored, _STORED)
        return found

    def write(self, texts: Sequence[str], vectors: Floats) -> None:
        """Store vectors, in half precision. They are on disk when this returns."""
        rows = zip(map(_digest, texts), map(bytes, vectors.astype(_STORED)), strict=True)
        with self._connection() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            path = ENCODINGS.use(self._file)
            with closing(sqlite3.connect(path, _WAIT_SECONDS)) as database, database:
                database.execute("PRAGMA page_size = 16384")
                database.execute(_SCHEMA)
                yield database
        except (OSError, sqlite3.DatabaseError) as error:
            advice = "delete it if it is damaged, or set XDG_CACHE_HOME to a folder with room."
            problem = f"cannot use this cache ({error}); {advice}"
            raise InputError(problem, ENCODINGS.path / self._file) from error


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
