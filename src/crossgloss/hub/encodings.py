"""The cache of encoded texts: one SQLite file a model, which any number of runs may share."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from crossgloss.arrays import Floats
from crossgloss.errors import InputError

FORMAT = 1

_STORED = np.dtype("<f2")
_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector)"
_TEXTS_PER_QUERY = 900
_WAIT_SECONDS = 120


class EncodingCache:
    """Vectors by text, for the model that `key` names."""

    def __init__(self, key: str) -> None:
        self.path: Path = user_cache_path("crossgloss") / f"encodings-{FORMAT}" / f"{key}.sqlite"

    def read(self, texts: Sequence[str]) -> dict[str, Floats]:
        """Find the vectors of those texts that are stored."""
        found: dict[str, bytes] = {}
        with self._connection() as database:
            for start in range(0, len(texts), _TEXTS_PER_QUERY):
                asked = texts[start : start + _TEXTS_PER_QUERY]
                marks = ",".join("?" * len(asked))
                query = f"SELECT * FROM vectors WHERE text IN ({marks})"
                found.update(database.execute(query, asked))
        return {text: np.frombuffer(stored, _STORED) for text, stored in found.items()}

    def write(self, texts: Sequence[str], vectors: Floats) -> None:
        """Store vectors, in half precision. They are on disk when this returns."""
        rows = zip(texts, map(bytes, vectors.astype(_STORED)), strict=True)
        with self._connection() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, _WAIT_SECONDS)) as database, database:
                database.execute("PRAGMA page_size = 16384")
                database.execute(_SCHEMA)
                yield database
        except (OSError, sqlite3.DatabaseError) as error:
            advice = "delete it if it is damaged, or set XDG_CACHE_HOME to a folder with room."
            raise InputError(f"cannot use this cache ({error}); {advice}", self.path) from error
