"""What a format of vectors declares, and the record that its reader and its writer exchange."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crossgloss.core.arrays import Floats, Longs
from crossgloss.files.opening import FilePath
from crossgloss.text.words import Splitting
from crossgloss.vectors.subwords import Subwords


@dataclass(frozen=True)
class VectorArrays:
    """The arguments of `Vectors`, with None for what a format does not keep."""

    words: Sequence[str]
    matrix: Floats
    counts: Longs | None = None
    subwords: Subwords | None = None
    splitting: Splitting | None = None
    space: str | None = None


@dataclass(frozen=True)
class VectorFile:
    """An open, unpacked file, of which no more than `max_words` words are wanted."""

    path: FilePath
    stream: io.BufferedReader
    max_words: int
    encoding: str | None


@dataclass(frozen=True)
class VectorFormat:
    """One way to store vectors.

    Attributes:
        write: Saves the arrays at a path.
        read: Reads a file whose first bytes `recognises` accepts.
        suffixes: The endings of a name that ask for this format, before any of compression.
        unfit_word: Matches in a word that the format could not give back as it is.
        keeps_subwords: If not, the user is warned when they are lost.
    """

    write: Callable[[VectorArrays, FilePath], None]
    read: Callable[[VectorFile], VectorArrays] | None = None
    recognises: Callable[[bytes], bool] = lambda head: False
    suffixes: Sequence[str] = ()
    unfit_word: re.Pattern[str] | None = None
    keeps_subwords: bool = False
