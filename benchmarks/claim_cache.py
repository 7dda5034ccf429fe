"""Keep a model's passes on disk with its states, so that fitting again costs next to nothing."""

import hashlib
import io
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from crossgloss.nli.classifier import ModelOutput
from crossgloss.nli.pairs import Pair


def remember_passes(classifier: Any, path: Path) -> Any:
    """Make a hub classifier look each pair up in the file `path` before it reads it."""
    database = sqlite3.connect(path, timeout=120, isolation_level=None)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("CREATE TABLE IF NOT EXISTS passes (key TEXT PRIMARY KEY, arrays)")
    inspect = classifier.inspect

    def remembered(pair: Pair) -> ModelOutput:
        key = hashlib.sha256(repr((classifier.traits.fingerprint, pair.texts)).encode()).hexdigest()
        query = "SELECT arrays FROM passes WHERE key = ?"
        if not (stored := database.execute(query, [key]).fetchone()):
            (logs, *states), file = vars(inspect([pair])[0]).values(), io.BytesIO()
            np.savez(file, logs, *(array.astype(np.float16) for array in states))
            stored = [file.getvalue()]
            database.execute("INSERT OR IGNORE INTO passes VALUES (?, ?)", [key, *stored])
        return ModelOutput(*np.load(io.BytesIO(stored[0])).values())

    def inspect_all(pairs: Sequence[Pair]) -> list[ModelOutput]:
        return list(map(remembered, pairs))

    classifier.inspect = inspect_all
    return classifier
