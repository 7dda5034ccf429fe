"""What a server remembers between requests, in bounded memory."""

import threading
from collections.abc import Hashable
from operator import itemgetter
from typing import Generic, TypeVar

from cachetools import LRUCache

Item = TypeVar("Item")


class RecentItems(Generic[Item]):
    """An LRU cache for several threads, of a total `size`. An item takes at least 1 / `count`."""

    def __init__(self, count: int, size: int) -> None:
        self._items: LRUCache[Hashable, tuple[Item, int]] = LRUCache(size, itemgetter(1))
        self._least, self._most, self._lock = size // count, size, threading.Lock()

    def get(self, key: Hashable) -> Item | None:
        """Return an item, if it is still there."""
        with self._lock:
            return self._items[key][0] if key in self._items else None

    def put(self, key: Hashable, item: Item, size: int) -> None:
        """Add an item. One that is too large pushes all the others out."""
        with self._lock:
            self._items[key] = item, min(max(size, self._least), self._most)
