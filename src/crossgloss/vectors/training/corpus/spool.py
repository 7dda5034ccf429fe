"""An array that is written once, in pieces, and may be larger than memory."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Spool:
    """Holds what is appended in memory up to `budget` bytes, and past that in the file `path`."""

    def __init__(self, path: Path, dtype: DTypeLike, budget: int = 0) -> None:
        self._path = path
        self._dtype = np.dtype(dtype)
        self._budget = budget
        self._memory = bytearray()
        self._length = 0
        self.spilled = False

    def append(self, items: NDArray[Any]) -> None:
        """Add items at the end. Nothing may be read until the last of them is in."""
        data = np.ascontiguousarray(items, self._dtype).view(np.uint8).data
        self._length += len(items)
        if self._length * self._dtype.itemsize <= self._budget:
            self._memory += data
            return
        with self._path.open("ab") as file:
            file.write(self._memory)
            file.write(data)
        self._memory = bytearray()
        self.spilled = True

    def read(self, start: int, stop: int) -> NDArray[Any]:
        """Return a read-only slice. Only that is read, so resident memory stays small."""
        count = min(stop, self._length) - start
        offset = start * self._dtype.itemsize
        if count <= 0:
            return np.frombuffer(b"", self._dtype)
        if self.spilled:
            with self._path.open("rb") as file:
                file.seek(offset)
                return np.frombuffer(file.read(count * self._dtype.itemsize), self._dtype)
        return np.frombuffer(memoryview(self._memory).toreadonly(), self._dtype, count, offset)

    def blocks(self, size: int) -> Iterator[NDArray[Any]]:
        """Read everything, `size` items at a time."""
        return (self.read(start, start + size) for start in range(0, self._length, size))

    def discard(self) -> None:
        """Free the memory and the disk space."""
        self._memory = bytearray()
        self._path.unlink(missing_ok=True)

    def __len__(self) -> int:
        return self._length
