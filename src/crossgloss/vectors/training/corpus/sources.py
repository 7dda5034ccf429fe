"""What can be trained on, told apart: files, raw sentences, or lists of tokens."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from typing import Any

from crossgloss.core.arrays import Ints
from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath
from crossgloss.readers.corpora.corpus import CorpusSource, corpus_files, in_blocks

"""A file or a folder, several of them, raw sentences, or sentences as lists of tokens."""

_ITEMS_THAT_TELL = 20


@dataclass(frozen=True)
class NumberedText:
    """A text that is numbered already: blocks of indices of `words`, with -1 after each line."""

    words: Sequence[str]
    blocks: Iterable[Ints]


Text = (
    CorpusSource | Iterable[CorpusSource] | Iterable[str] | Iterable[Sequence[str]] | NumberedText
)


@dataclass(frozen=True)
class Sources:
    """A `Text`, as one of its four kinds."""

    files: Sequence[CorpusSource] = ()
    blocks: Iterable[str] | None = None
    """Raw sentences, joined into blocks of lines."""
    token_lists: Iterable[Sequence[str]] | None = None
    numbered: NumberedText | None = None

    @classmethod
    def of(cls, text: Any) -> "Sources":
        """Judge by the first items, so that a generator of sentences is read only once."""
        if isinstance(text, NumberedText):
            return cls(numbered=text)
        items = iter([text] if isinstance(text, str) or _is_file(text) else text)
        head = list(islice(items, _ITEMS_THAT_TELL))
        everything = chain(head, items)
        if not head or not (isinstance(head[0], str) or _is_file(head[0])):
            return cls(token_lists=everything)
        if isinstance(text, str) or any(map(_is_file, head)) or _are_paths(head):
            return cls(files=[file for item in everything for file in corpus_files(item)])
        return cls(blocks=in_blocks(_checked(everything)))

    @property
    def paths(self) -> list[FilePath]:
        """The names of the files, with those of open ones where they are known."""
        names = (f if isinstance(f, str | PathLike) else getattr(f, "name", 0) for f in self.files)
        return [name for name in names if isinstance(name, str | PathLike)]


def _is_file(item: object) -> bool:
    return isinstance(item, PathLike) or hasattr(item, "read")


def _are_paths(items: Sequence[Any]) -> bool:
    """Take strings for paths if one exists, or if none looks like a sentence."""
    strings = [item for item in items if isinstance(item, str)]
    with suppress(ValueError):
        if any(os.path.exists(item) for item in strings if item.strip("./")):  # noqa: PTH110
            return True
    return all(_looks_like_a_path(item) for item in strings)


def _looks_like_a_path(item: str) -> bool:
    is_one_word = item.isascii() and len(item.split()) == 1
    return is_one_word or bool(re.fullmatch(r".*\.[a-z\d]{1,8}|[./~]\S*/.*|[A-Z]:\\.*", item))


def _checked(sentences: Iterable[Any]) -> Iterator[str]:
    for number, sentence in enumerate(sentences, 1):
        if not isinstance(sentence, str):
            problem = f"item {number:,} of the corpus is {sentence!r:.60}"
            raise InputError(f"{problem}; give sentences or lists of tokens, not both.")
        yield sentence
