"""What a format of corpora declares, and the open file that its reader is given."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import IO, Any, cast

from crossgloss.core.errors import InputError
from crossgloss.files.opening import (
    BLOCK_BYTES,
    FilePath,
    decode_blocks,
    open_bytes,
    split_lines,
)

_HEAD_CHARACTERS = 1 << 16
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w.-]+)""")
_XML_ROOT = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<![^>\[]*(?:\[.*?\])?>)*+<([\w:.-]+)", re.S)


@dataclass(frozen=True)
class Wanted:
    """What is to be taken from a corpus. A language or a field matters where there are several."""

    lemmas: bool = False
    language: str | None = None
    field: str | None = None


@dataclass(frozen=True)
class TextFile:
    """A decoded file that can be read once, as standard input can, and whose start is known."""

    path: FilePath
    head: str
    rest: Iterator[str]

    @classmethod
    def of(cls, path: FilePath, blocks: Iterator[str]) -> "TextFile":
        """Read far enough ahead to tell the format."""
        head = ""
        while len(head) < _HEAD_CHARACTERS and (block := next(blocks, "")):
            head += block
        return cls(path, head.removeprefix("\ufeff"), blocks)

    @cached_property
    def first_lines(self) -> list[str]:
        """The whole lines near the start, or the start of a long first one."""
        lines = self.head[:_HEAD_CHARACTERS].split("\n")
        return lines[:-1] if lines[1:] and len(self.head) > _HEAD_CHARACTERS else lines

    @cached_property
    def root(self) -> str:
        """The name of the element with which the file opens, in lower case, if it does."""
        found = _XML_ROOT.match(self.head, 0, _HEAD_CHARACTERS)
        return found[1].rpartition(":")[2].lower() if found else ""

    def blocks(self) -> Iterator[str]:
        """Read all of the text, in blocks that may end anywhere."""
        return chain([self.head], self.rest)

    def lines(self) -> Iterator[str]:
        """Read all of the text, a line at a time."""
        return split_lines(self.blocks(), self.path)


@dataclass(frozen=True)
class CorpusFormat:
    """One way to store a corpus as text.

    Attributes:
        title: What messages call it.
        recognises: Judges by the start of a file.
        read: Gives paragraphs or sentences, with no line end inside one.
        has_lemmas: Whether it can give lemmas in place of forms.
    """

    title: str
    recognises: Callable[[TextFile], bool]
    read: Callable[[TextFile, Wanted], Iterator[str]]
    has_lemmas: bool = False


@contextmanager
def open_text(path: FilePath, encoding: str | None) -> Iterator[TextFile]:
    """Open a file of any compression. XML may declare its own encoding."""
    with open_bytes(path) as stream:
        yield _decoded(stream, path, encoding)


@contextmanager
def wrap_open_file(file: IO[Any], encoding: str | None) -> Iterator[TextFile]:
    """Read what a caller has opened, as text or as bytes, and leave it open."""
    name = str(getattr(file, "name", "the open file"))
    if isinstance(file.read(0), str):
        try:
            yield TextFile.of(name, iter(lambda: file.read(BLOCK_BYTES), ""))
        except UnicodeDecodeError as error:
            raise InputError(f"{error}; open it with its own encoding.", name) from error
        return
    stream = io.BufferedReader(cast(Any, file), BLOCK_BYTES)
    try:
        yield _decoded(stream, name, encoding)
    finally:
        stream.detach()


def _decoded(stream: io.BufferedReader, path: FilePath, encoding: str | None) -> TextFile:
    declared = _DECLARED_ENCODING.match(stream.peek(200))
    # A declaration that can be read as ASCII is wrong about UTF-16: the file was saved again.
    if declared and not encoding and not declared[1].lower().startswith(b"utf"):
        encoding = declared[1].decode()
    return TextFile.of(path, decode_blocks(stream, path, encoding))
