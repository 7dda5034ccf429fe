"""A text's sentences as they were written, kept on disk while a draft is made."""

import weakref
from array import array
from bisect import bisect
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np

from crossgloss.core.arrays import Longs

# No UTF-8 has this byte.
_BEFORE_TRANSLATION = b"\xff"


class Sentence(NamedTuple):
    """A sentence, its translation if it has one, and the file in which it stands."""

    text: str
    translation: str | None
    path: str


class SentenceStore:
    """Sentences by their number, in a file that has no name and goes with the object."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._ends = array("q", [0])
        self._firsts: list[int] = []
        self._paths: list[str] = []

    def add(self, text: str, translation: str | None, path: str) -> None:
        """Append a sentence. All are added before any is read."""
        if not self._paths or self._paths[-1] != path:
            self._firsts.append(len(self._ends) - 1)
            self._paths.append(path)
        data = text.encode(errors="replace")
        if translation is not None:
            data += _BEFORE_TRANSLATION + translation.encode(errors="replace")
        self._ends.append(self._ends[-1] + self._file.write(data))

    def __getitem__(self, number: int) -> Sentence:
        self._file.seek(self._ends[number])
        data = self._file.read(self._ends[number + 1] - self._ends[number])
        text, is_translated, translation = data.partition(_BEFORE_TRANSLATION)
        path = self._paths[bisect(self._firsts, number) - 1]
        return Sentence(text.decode(), translation.decode() if is_translated else None, path)

    def are_in(self, numbers: Longs, paths: set[str]) -> np.ndarray:
        """Say of each of some sentences whether it stands in one of these files."""
        is_wanted = np.array([path in paths for path in self._paths], bool)
        return is_wanted[np.searchsorted(self._firsts, numbers, "right") - 1]
