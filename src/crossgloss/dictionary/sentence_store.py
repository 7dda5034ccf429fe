"""A text's sentences as they were written, kept on disk while a draft is made."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crossgloss.core.arrays import Bytes, Longs
from crossgloss.files.mapped_arrays import ArrayWriter, page_out

# No UTF-8 has this byte.
_BEFORE_TRANSLATION = b"\xff"


class Sentence(NamedTuple):
    """A sentence, its translation if it has one, and the file in which it stands."""

    text: str
    translation: str | None
    path: str


@dataclass(frozen=True, eq=False)
class SentenceStore:
    """Sentence `i` is `data[ends[i]:ends[i + 1]]`. Those of `paths[n]` begin at `firsts[n]`."""

    data: Bytes
    ends: Longs
    firsts: Sequence[int]
    paths: Sequence[str]

    def __getitem__(self, number: int) -> Sentence:
        data = self.data[self.ends[number] : self.ends[number + 1]].tobytes()
        # Reads are scattered, so now and then is enough.
        if not number % 1009:
            page_out(self.data)
        text, is_translated, translation = data.partition(_BEFORE_TRANSLATION)
        path = self.paths[bisect(self.firsts, number) - 1]
        return Sentence(text.decode(), translation.decode() if is_translated else None, path)

    def are_in(self, numbers: Longs, paths: set[str]) -> np.ndarray:
        """Say of each of some sentences whether it stands in one of these files."""
        is_wanted = np.array([path in paths for path in self.paths], bool)
        return is_wanted[np.searchsorted(self.firsts, numbers, "right") - 1]


class SentenceWriter:
    """Fills a store."""

    def __init__(self) -> None:
        self._data, self._ends = ArrayWriter(np.uint8), ArrayWriter(np.int64)
        self._ends.append(np.zeros(1))
        self._firsts: list[int] = []
        self._paths: list[str] = []

    def add(self, texts: Sequence[str], translations: Sequence[str], path: str) -> None:
        """Append sentences of one file, with a translation for each or for none."""
        self._firsts.append(len(self._ends) - 1)
        self._paths.append(path)
        spelt = [text.encode(errors="replace") for text in texts]
        for at, translation in enumerate(translations):
            spelt[at] += _BEFORE_TRANSLATION + translation.encode(errors="replace")
        self._ends.append(np.cumsum(list(map(len, spelt))) + len(self._data))
        self._data.append(np.frombuffer(b"".join(spelt), np.uint8))

    def finish(self) -> SentenceStore:
        """Hand over all that was added."""
        return SentenceStore(self._data.finish(), self._ends.finish(), self._firsts, self._paths)
