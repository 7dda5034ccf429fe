"""Arrays that may be larger than memory. The system reads their pages from disk as it needs to."""

import json
import mmap
import weakref
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from crossgloss.core.errors import full_temporary_folder

_TREE = "tree.json"


class ArrayWriter:
    """Appends to a temporary file that has no name, and goes when the array does."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype, self._file, self._length = np.dtype(dtype), TemporaryFile(), 0  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._length

    def append(self, items: NDArray[Any]) -> None:
        """Add items at the end."""
        try:
            self._file.write(np.ascontiguousarray(items, self._dtype).data)
            self._file.flush()
        except OSError as error:
            raise full_temporary_folder(error) from error
        self._length += len(items)

    def finish(self) -> NDArray[Any]:
        """Hand over all that was added."""
        if not self._length:
            return np.zeros(0, self._dtype)
        return np.frombuffer(mmap.mmap(self._file.fileno(), 0), self._dtype)


def page_out(array: NDArray[Any]) -> None:
    """Tell the system that it need not keep a mapped array in this process's memory."""
    owner: Any = array
    while owner is not None and not isinstance(owner, mmap.mmap):
        owner = owner.obj if isinstance(owner, memoryview) else getattr(owner, "base", None)
    if owner is not None and hasattr(mmap, "MADV_DONTNEED"):
        owner.madvise(mmap.MADV_DONTNEED)


def write_tree(folder: Path, tree: Any) -> None:
    """Write JSON values, among which arrays of numbers may stand."""
    count = 0

    def set_aside(array: NDArray[Any]) -> dict[str, int]:
        nonlocal count
        np.save(folder / f"{(count := count + 1)}.npy", array, allow_pickle=False)
        page_out(array)
        return {".npy": count}

    (folder / _TREE).write_text(json.dumps(tree, default=set_aside), "ascii")


def read_tree(folder: Path) -> Any:
    """Undo `write_tree`. The arrays are mapped, and cannot be changed."""

    def mapped(values: dict[str, Any]) -> Any:
        is_array = len(values) == 1 and isinstance(values.get(".npy"), int)
        return np.asarray(np.load(folder / f"{values['.npy']}.npy", "r")) if is_array else values

    return json.loads((folder / _TREE).read_bytes(), object_hook=mapped)
