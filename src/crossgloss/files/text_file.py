"""A text file that is read once, as standard input is, and whose start tells its format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from io import BufferedReader
from typing import IO, Any

from crossgloss.files.opening import (
    BLOCK_BYTES,
    FilePath,
    decode_blocks,
    open_bytes,
    source_name,
    split_lines,
    text_encoding,
)

_HEAD_CHARACTERS = 1 << 16
_XML_ROOT = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<![^>\[]*(?:\[.*?\])?>)*+<([\w:.-]+)", re.S)


@dataclass(frozen=True)
class TextFile:
    """An open file, and a `head` of it in which bytes that cannot be decoded are replaced."""

    path: FilePath
    stream: BufferedReader
    encoding: str | None
    head: str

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
        return decode_blocks(self.stream, self.path, self.encoding)

    def lines(self) -> Iterator[str]:
        """Read all of the text, a line at a time."""
        return split_lines(self.blocks(), self.path)


@contextmanager
def open_text(source: FilePath | IO[Any], encoding: str | None) -> Iterator[TextFile]:
    """Open a file of any compression, or take one that is open as text or as bytes."""
    encoding = "utf-8" if hasattr(source, "encoding") else encoding
    with open_bytes(source) as stream:
        start = stream.peek(BLOCK_BYTES)
        head = start.decode(text_encoding(start, encoding), "replace")[: 2 * _HEAD_CHARACTERS]
        yield TextFile(source_name(source), stream, encoding, re.sub("\r\n?", "\n", head))
