"""Turn words, phrases and sentences into vectors with a hub model, and cache them."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from os import fspath
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from crossgloss.batch.workers import alone_on_one_thread, map_in_order, open_workers
from crossgloss.core.arrays import Floats
from crossgloss.core.progress import Progress, Step, batches, no_progress
from crossgloss.files.cache import ENCODINGS
from crossgloss.files.hashed_store import HashedStore
from crossgloss.files.opening import FilePath
from crossgloss.models.fetching import model_folder, require_model_name, weights_key

if TYPE_CHECKING:
    from crossgloss.models.sentence_model import SentenceModel

EncoderSource: TypeAlias = FilePath | Callable[[list[str]], ArrayLike]
"""A hub model's name, its folder, or a function from texts to their vectors."""

_TEXTS_PER_STEP = 2048

_STORED = np.dtype("<f2")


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
        found = {text: np.frombuffer(row, _STORED) for text, row in self._cache.read(texts).items()}
        missing = sorted(set(texts) - found.keys(), key=lambda text: (len(text), text))
        steps = [missing[batch] for batch in batches(len(missing), _TEXTS_PER_STEP)]
        name = str(Path(self.name).resolve()) if Path(self.name).is_dir() else self.name
        work = partial(_encode_on_worker if self._cluster else _encode, name, self._device)
        with open_workers(self._cluster if steps else None) as workers:
            results = map_in_order(work, steps, *workers)
            for number, step in enumerate(steps):
                progress(Step("Encoding", number * _TEXTS_PER_STEP, len(missing), "texts"))
                vectors = next(results)
                self._cache.write(dict(zip(step, map(bytes, vectors.astype(_STORED)), strict=True)))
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

    def prepare(self) -> None:
        """Have the model put into the cache as our runtime reads it, if it will run here."""
        if not self._cluster and self._device == "cpu":
            self.load()
            unload()

    @cached_property
    def _cache(self) -> HashedStore:
        from crossgloss.models.prepared import can_prepare, uses_integers

        folder = model_folder(self.name, is_encoder=True)
        arithmetic = "int8" if can_prepare(folder, self._device) and uses_integers() else "float32"
        return HashedStore(ENCODINGS, f"{weights_key(self.name, folder)}-{arithmetic}")

    @cached_property
    def prompts(self) -> tuple[str, str]:
        """Find what the model wants before a query, and before a passage."""
        from crossgloss.models.sentence_model import prompts

        if callable(self._model):
            return "", ""
        return prompts(self.name, model_folder(self.name, is_encoder=True))


def unload() -> None:
    """Free the memory of the loaded model. It is loaded again if another text needs it."""
    _loaded.cache_clear()


@lru_cache(maxsize=2)
def _loaded(name: str, device: str) -> "SentenceModel":
    from crossgloss.models.sentence_model import SentenceModel

    return SentenceModel(name, model_folder(name, is_encoder=True), device)


def _encode(name: str, device: str, texts: Sequence[str]) -> Floats:
    # Rounded as the cache rounds, so that a first run and a later one agree.
    return _loaded(name, device)(texts).astype(np.float16)


def _encode_on_worker(name: str, device: str, texts: Sequence[str]) -> Floats:
    with alone_on_one_thread():
        _loaded(name, device)
    with alone_on_one_thread():
        return _encode(name, device, texts)
