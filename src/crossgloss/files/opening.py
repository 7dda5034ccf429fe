"""Open a user's file, whatever its compression and encoding."""

import codecs
import io
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from crossgloss.core.errors import InputError
from crossgloss.files.formats import (
    PACKED_SUFFIXES,
    format_of,
    members_of,
    open_zip,
    refuse_if_not_text,
    signature_of,
)

FilePath = str | PathLike[str]

STANDARD_INPUT = "-"
BLOCK_BYTES = 1 << 20
# Of whatever is held whole: a line, a row, an XML entry, or a file that is not streamed.
MAX_CHARACTERS = 1 << 26

# Files that were joined end to end keep the mark of each.
_JOINED_MARK = "\ufeff"
_NOT_TEXT = "a NUL byte, so this is not text; for UTF-16 give `encoding` utf-16-le."


def require_file(path: FilePath) -> None:
    """Refuse a path that cannot be read as a file, before long work begins."""
    if path == STANDARD_INPUT:
        return
    if Path(path).is_dir():
        raise InputError("this is a folder; give a file.", path)
    if not Path(path).exists():
        raise InputError("no such file; check the path.", path)


def visible_files(folder: Path) -> list[Path]:
    """List a folder's files at any depth by name, less those that systems and Word hide there."""
    hidden = ".", "~$", "__MACOSX"
    return [
        file
        for file in sorted(folder.rglob("*"))
        if not file.is_dir()
        and not any(part.startswith(hidden) for part in file.relative_to(folder).parts)
    ]


def require_encoding(name: str | None) -> None:
    """Refuse the name of an encoding that Python does not know."""
    try:
        "a".encode(name or "utf-8")
    except LookupError as error:
        raise InputError(f"unknown encoding {name!r}; try utf-8 or cp1250.") from error


def source_name(source: FilePath | IO[Any]) -> FilePath:
    """Return what messages call a file, which may be open already."""
    if isinstance(source, str | PathLike):
        return source
    return str(getattr(source, "name", "the open file"))


@contextmanager
def open_bytes(
    source: FilePath | IO[Any], member: str | None = None
) -> Iterator[io.BufferedReader]:
    """Open a file, standard input for `-`, or one `member` of a zip, and unpack what is packed.

    A file that is open already is left so, and its text comes as UTF-8.
    """
    path = source_name(source)
    with ExitStack() as stack:
        if not isinstance(source, str | PathLike):
            file = source
        elif source == STANDARD_INPUT:
            file = sys.stdin.buffer
        else:
            require_file(path)
            try:
                file = stack.enter_context(Path(path).open("rb"))
            except PermissionError as error:
                raise InputError("no permission to read this file.", path) from error
        stream = _buffered(file, path)
        packing = signature_of(stream.peek(BLOCK_BYTES))
        if packing == ".zip":
            stream = _buffered(stack.enter_context(_zip_member(path, member)), path)
        elif packing in PACKED_SUFFIXES:
            stream = _buffered(stack.enter_context(xopen(stream, "rb", threads=0)), path)
        refuse_if_not_text(signature_of(stream.peek(BLOCK_BYTES)), path)
        yield stream


class _CheckedReader(io.RawIOBase):
    """Fills each read, so that `peek` is reliable on pipes, and names a damaged archive."""

    def __init__(self, file: IO[Any], path: FilePath) -> None:
        self._file, self._path = file, path
        self._is_text = hasattr(file, "encoding")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        try:
            if self._is_text:
                data = self._file.read(len(buffer) // 4).encode(errors="replace")
            else:
                data = self._file.read(len(buffer))
        except InputError:
            raise
        except UnicodeDecodeError as error:
            raise InputError(f"{error}; open it with its own encoding.", self._path) from error
        # Each decompressor has errors of its own.
        except Exception as error:
            problem = f"the file is damaged or cut short ({error}); fetch it again."
            raise InputError(problem, self._path) from error
        buffer[: len(data)] = data
        return len(data)


def _buffered(file: IO[Any], path: FilePath) -> io.BufferedReader:
    return io.BufferedReader(_CheckedReader(file, path), BLOCK_BYTES)


def _zip_member(path: FilePath, member: str | None) -> IO[bytes]:
    refuse_if_not_text(format_of(path), path)
    with open_zip(path) as archive:
        names = [member] if member else list(members_of(archive))
        if len(names) == 1:
            return archive.open(names[0])
    problem = f"this zip archive holds {len(names)} files ({', '.join(names[:5])})"
    raise InputError(f"{problem}; unpack it and give the one that you mean.", path)


def text_encoding(head: bytes, named: str | None) -> str:
    """Name the encoding of a file: that of its byte order mark, the `named` one, or UTF-8."""
    require_encoding(named)
    marked = json.detect_encoding(head[:4])
    return named or marked if marked == "utf-8" else marked


def decode_blocks(
    stream: io.BufferedReader, path: FilePath, encoding: str | None = None
) -> Iterator[str]:
    """Decode an open file in blocks, with every kind of line end turned into LF."""
    name, line = text_encoding(stream.peek(4), encoding), 1
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(name)(), translate=True)
    for data in chain(iter(partial(stream.read, BLOCK_BYTES), b""), [b""]):
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(name, "replace").count("\n")
            problem = f"this is not {name.removesuffix('-sig').upper()}. Save the file as UTF-8"
            raise InputError(
                f"{problem}, or name its encoding with `encoding`.", path, line
            ) from error
        if "\0" in text:
            raise InputError(_NOT_TEXT, path, line + text.count("\n", 0, text.index("\0")))
        if text:
            yield text
        line += text.count("\n")


def read_blocks(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """Read a text file in blocks that may end anywhere, so that no line is too long."""
    with open_bytes(path) as stream:
        yield from decode_blocks(stream, path, encoding)


def read_text(path: FilePath, encoding: str | None = None) -> str:
    """Read a text file that is needed whole."""
    return join_within_limit(read_blocks(path, encoding), path)


def join_within_limit(parts: Iterable[str], path: FilePath) -> str:
    """Join the parts of a file, but refuse one that is too long before it fills the memory."""
    blocks, length = [], 0
    for block in parts:
        blocks.append(block)
        length += len(block)
        require_within_limit(length, "the file", path)
    return "".join(blocks)


def require_within_limit(size: int, what: str, path: FilePath, line: int | None = None) -> None:
    """Refuse a part that is held in memory whole, as soon as its `size` passes the limit."""
    if size > MAX_CHARACTERS:
        problem = f"{what} passes {MAX_CHARACTERS:,} characters"
        raise InputError(f"{problem}; is this the right file? If so, split it.", path, line)


def read_lines(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """Read a text file's lines without their ends. Only LF, CRLF and CR end a line."""
    return split_lines(read_blocks(path, encoding), path)


def split_lines(blocks: Iterable[str], path: FilePath) -> Iterator[str]:
    """Cut blocks of text into lines, without their ends."""
    # In pieces, since joining a long line anew for each block would take quadratic time.
    unfinished: list[str] = []
    count = 0
    for block in blocks:
        *lines, rest = block.split("\n")
        if lines:
            lines[0], unfinished = "".join([*unfinished, lines[0]]), []
        yield from (line.removeprefix(_JOINED_MARK) for line in lines)
        count += len(lines)
        unfinished.append(rest)
        require_within_limit(sum(map(len, unfinished)), "the line", path, count + 1)
    if last := "".join(unfinished):
        yield last.removeprefix(_JOINED_MARK)
