"""The user's cache folder: closed to other users, and bounded in size and age."""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

_DAY = 86_400


@dataclass(frozen=True)
class CacheArea:
    """One folder of the cache. Past a limit, the items that were used longest ago are deleted."""

    name: str
    format: int
    max_megabytes: int
    max_days: int

    @property
    def path(self) -> Path:
        """Where it lies, if it exists."""
        return cache_root() / f"{self.name}-{self.format}"

    def use(self, item: str) -> Path:
        """Return the path of a file or folder to read or write, and mark it as just used."""
        path = self.touch(item)
        tidy_cache()
        return path

    def touch(self, item: str) -> Path:
        """Do the same without holding the cache to its limits, which reading cannot pass."""
        for folder in (cache_root(), self.path):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(OSError):
            os.utime(self.path / item)
        return self.path / item

    def trim(self) -> None:
        """Delete the folders of other formats, and what is past the limits."""
        for folder in cache_root().glob(f"{self.name}-*"):
            if folder != self.path:
                _delete(folder)
        # Hidden items are the locks and unfinished files of runs.
        items = [(item.stat().st_mtime, item) for item in self.path.glob("[!.]*")]
        room = self.max_megabytes * 1_000_000
        for used, item in sorted(items, reverse=True):
            room -= sum(part.stat().st_size for part in (item, *item.rglob("*")))
            if room < 0 or time.time() - used > self.max_days * _DAY:
                _delete(item)


ENCODINGS = CacheArea("encodings", 2, max_megabytes=2_000, max_days=90)
LEMMA_VECTORS = CacheArea("lemma-vectors", 1, max_megabytes=4_000, max_days=90)
ANALYSES = CacheArea("analyses", 1, max_megabytes=20_000, max_days=30)
SEARCHES = CacheArea("searches", 1, max_megabytes=500, max_days=30)
DOCUMENTS = CacheArea("documents", 2, max_megabytes=200, max_days=30)
MODELS = CacheArea("models", 2, max_megabytes=8_000, max_days=90)
READINGS = CacheArea("readings", 1, max_megabytes=500, max_days=90)
LLM_ANSWERS = CacheArea("llm-answers", 1, max_megabytes=200, max_days=90)
_AREAS = ENCODINGS, LEMMA_VECTORS, ANALYSES, SEARCHES, DOCUMENTS, MODELS, READINGS, LLM_ANSWERS


def cache_key(*parts: object) -> str:
    """Name an item by all that it follows from: arrays by their bytes, and the rest as printed."""
    digest = hashlib.sha256()
    for part in parts:
        data = part.ravel().data if hasattr(part, "ravel") else ascii(part).encode()
        digest.update(hashlib.sha256(data).digest())
    return digest.hexdigest()[:20]


def cache_root() -> Path:
    """Name the folder, which `XDG_CACHE_HOME` moves."""
    return user_cache_path("crossgloss")


def tidy_cache() -> None:
    """Close the cache to other users, and hold each area to its limits."""
    # It may be absent or read-only, and another run may be deleting the same items.
    with suppress(OSError):
        cache_root().chmod(0o700)
    for area in _AREAS:
        with suppress(OSError):
            area.trim()


def _delete(item: Path) -> None:
    if item.is_dir():
        shutil.rmtree(item, ignore_errors=True)
    else:
        item.unlink(missing_ok=True)
