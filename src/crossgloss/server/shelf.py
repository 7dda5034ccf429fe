"""What a server remembers between requests, in bounded memory."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Shelf(Generic[Item]):
    """Keeps the last used items, up to a count and a total size. The newest always stays."""

    def __init__(self, count: int, size: int) -> None:
        self._count, self._size = count, size
        self._items: OrderedDict[Hashable, tuple[Item, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Item | None:
        """Return an item, if it is still there."""
        with self._lock:
            if key not in self._items:
                return None
            self._items.move_to_end(key)
            return self._items[key][0]

    def put(self, key: Hashable, item: Item, size: int) -> None:
        """Add an item, and drop the oldest until the rest fit."""
        with self._lock:
            self._items[key] = item, size
            total = sum(each for _, each in self._items.values())
            while len(self._items) > 1 and (len(self._items) > self._count or total > self._size):
                total -= self._items.popitem(last=False)[1][1]
