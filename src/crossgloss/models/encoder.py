"""Turn words, phrases and sentences into vectors with a hub model, and cache them."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from os import fspath
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from crossgloss.batch.workers import alone_on_one_thread, map_in_order, open_workers
from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step, batches, no_progress
from crossgloss.files.cache import ENCODINGS
from crossgloss.files.opening import FilePath
from crossgloss.models.fetching import model_folder, require_model_name

if TYPE_CHECKING:
    from crossgloss.models.sentence_model import SentenceModel

EncoderSource: TypeAlias = FilePath | Callable[[list[str]], ArrayLike]
"""A hub model's name, its folder, or a function from texts to their vectors."""

_TEXTS_PER_STEP = 2048

_STORED = np.dtype("<f2")
_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector)"
_TEXTS_PER_QUERY = 900
_WAIT_SECONDS = 120


class Encoder:
    """A model that is loaded only when the cache lacks a text."""

    def __init__(
        self, model: EncoderSource, device: str = "cpu", cluster: str | None = None
    ) -> None:
        self._model, self._device, self._cluster = model, device, cluster
        self.name = getattr(model, "__name__", "function") if callable(model) else fspath(model)
        if not callable(model):
            require_model_name(self.name)

    def __call__(
        self, texts: Sequence[str], progress: Progress = no_progress, *, keep: bool = True
    ) -> Floats:
        """Return a row of length 1 for each text. Unless they are to be kept, none is cached."""
        if callable(self._model):
            rows = np.asarray(self._model(list(texts)), np.float32).reshape(len(texts), -1)
            return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12))
        if not keep:
            return _encode(self.name, self._device, texts).astype(np.float32)
        cache = EncodingCache(self._key())
        found = cache.read(texts)
        missing = sorted(set(texts) - found.keys(), key=lambda text: (len(text), text))
        steps = [missing[batch] for batch in batches(len(missing), _TEXTS_PER_STEP)]
        name = str(Path(self.name).resolve()) if Path(self.name).is_dir() else self.name
        work = partial(_encode_on_worker if self._cluster else _encode, name, self._device)
        with open_workers(self._cluster if steps else None) as workers:
            results = map_in_order(work, steps, *workers)
            for number, step in enumerate(steps):
                progress(Step("Encoding", number * _TEXTS_PER_STEP, len(missing), "texts"))
                vectors = next(results)
                cache.write(step, vectors)
                found.update(zip(step, vectors, strict=True))
        return np.array([found[text] for text in texts], np.float32)

    def fetch(self) -> None:
        """Download the model now, so that a missing part is found before any long work."""
        if not callable(self._model):
            model_folder(self.name, is_encoder=True)

    def load(self) -> None:
        """Load the model now, so that any fault in it is found before the first text."""
        if not callable(self._model):
            _loaded(self.name, self._device)

    def _key(self) -> str:
        """Name the weights: by their commit on the hub, or by their files' sizes and dates."""
        folder = model_folder(self.name, is_encoder=True).resolve()
        files = sorted(folder.rglob("*.*")) if Path(self.name).is_dir() else []
        state = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        return hashlib.sha256(repr((folder.name, state)).encode()).hexdigest()[:16]


def unload() -> None:
    """Free the memory of the loaded model. It is loaded again if another text needs it."""
    _loaded.cache_clear()


@lru_cache(maxsize=1)
def _loaded(name: str, device: str) -> "SentenceModel":
    from crossgloss.models.devices import find_device
    from crossgloss.models.loading import loading
    from crossgloss.models.sentence_model import SentenceModel

    torch_device, folder = find_device(device), model_folder(name, is_encoder=True)
    with loading(name):
        return SentenceModel(folder, torch_device)


def _encode(name: str, device: str, texts: Sequence[str]) -> Floats:
    # Rounded as the cache rounds, so that a first run and a later one agree.
    return _loaded(name, device)(texts).astype(np.float16)


def _encode_on_worker(name: str, device: str, texts: Sequence[str]) -> Floats:
    with alone_on_one_thread():
        _loaded(name, device)
    with alone_on_one_thread():
        return _encode(name, device, texts)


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
