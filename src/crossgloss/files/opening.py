"""Open a user's file, whatever its compression and encoding."""

import codecs
import io
import json
import logging
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import IO

from xopen import xopen

from crossgloss.core.errors import InputError

logger = logging.getLogger(__name__)

FilePath = str | PathLike[str]

STANDARD_INPUT = "-"
BLOCK_BYTES = 1 << 20
# Of a line, and of a file that is read whole.
MAX_CHARACTERS = 1 << 26
PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip")

_NOT_READ = {
    rb"\xd0\xcf\x11\xe0": "an old or locked Office file; save it as .xlsx, .docx or CSV.",
    rb"(?s).{257}ustar[\0 ]": "a tar archive; unpack it and give the file that you mean.",
    rb"(?s)PK.{28}mimetypeapplication/vnd\.oasis": "an OpenDocument file; save it as .xlsx or CSV.",
}
_COMPRESSED = re.compile(rb"\x1f\x8b|\xfd7zXZ\0|BZh\d1AY&SY|\x28\xb5\x2f\xfd")
# Files that were joined end to end keep the mark of each.
_JOINED_MARK = "\ufeff"
_NOT_TEXT = "a NUL byte, so this is not text; for UTF-16 give `encoding` utf-16-le."
_LIKELY_ENCODINGS = ["cp1250", "iso8859_2", "cp1252", "cp1257", "cp1251"]


def require_file(path: FilePath) -> None:
    """Refuse a path that cannot be read as a file, before long work begins."""
    if path == STANDARD_INPUT:
        return
    if Path(path).is_dir():
        raise InputError("this is a folder; give a file.", path)
    if not Path(path).exists():
        raise InputError("no such file; check the path.", path)


def inner_suffix(path: Path) -> str:
    """Return the suffix that stands before any of compression, in lower case."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in PACKED_SUFFIXES else suffix


def require_encoding(name: str | None) -> None:
    """Refuse the name of an encoding that Python does not know."""
    try:
        "a".encode(name or "utf-8")
    except LookupError as error:
        raise InputError(f"unknown encoding {name!r}; try utf-8 or cp1250.") from error


@contextmanager
def open_bytes(path: FilePath) -> Iterator[io.BufferedReader]:
    """Open a file, or standard input for `-`, unpacking gzip, bzip2, xz, zstd or zip."""
    require_file(path)
    with ExitStack() as stack:
        try:
            if path == STANDARD_INPUT:
                stream: IO[bytes] = sys.stdin.buffer
            else:
                stream = stack.enter_context(Path(path).open("rb"))
            yield _unpacked(_buffered(stream, path), path, stack)
        except PermissionError as error:
            if error.filename != str(Path(path)):
                raise
            raise InputError("no permission to read this file.", path) from error


class _CheckedReader(io.RawIOBase):
    """Fills each read, so that `peek` is reliable on pipes, and names a damaged archive."""

    def __init__(self, stream: IO[bytes], path: FilePath) -> None:
        self._stream = stream
        self._path = path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        try:
            data = self._stream.read(len(buffer))
        except InputError:
            raise
        # Each decompressor has errors of its own.
        except Exception as error:
            problem = f"the file is damaged or cut short ({error}); fetch it again."
            raise InputError(problem, self._path) from error
        buffer[: len(data)] = data
        return len(data)


def _buffered(stream: IO[bytes], path: FilePath) -> io.BufferedReader:
    return io.BufferedReader(_CheckedReader(stream, path), BLOCK_BYTES)


def _unpacked(
    stream: io.BufferedReader, path: FilePath, stack: ExitStack, is_inner: bool = False
) -> io.BufferedReader:
    head = stream.peek(300)
    for mark, what in _NOT_READ.items():
        if re.match(mark, head):
            raise InputError(f"this is {what}", path)
    if head.startswith(b"PK\x03\x04") and not is_inner:
        inner = _only_member(path, stack)
    elif _COMPRESSED.match(head) and not is_inner:
        inner = xopen(stream, "rb", threads=0)
    else:
        return stream
    return _unpacked(_buffered(stack.enter_context(inner), path), path, stack, is_inner=True)


def _only_member(path: FilePath, stack: ExitStack) -> IO[bytes]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
        names = [name for name in archive.namelist() if not name.endswith("/")]
        names = [name for name in names if not name.startswith("__MACOSX/")]
        if len(names) == 1:
            return archive.open(names[0])
    except (OSError, RuntimeError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(
            f"cannot open this zip archive or workbook ({error}); save it again.", path
        ) from error
    if "[Content_Types].xml" in names:
        raise InputError("this is an Office document; save it as plain text.", path)
    problem = f"this zip archive holds {len(names)} files ({', '.join(names[:5])})"
    raise InputError(f"{problem}; unpack it and give the one that you mean.", path)


def marked_encoding(head: bytes) -> str | None:
    """Name the encoding that a byte order mark at the start of `head` declares."""
    name = json.detect_encoding(head[:4])
    return name if name in ("utf-8-sig", "utf-16", "utf-32") else None


def choose_encoding(sample: bytes, named: str | None, path: FilePath) -> str:
    """Return the `named` encoding, unless `sample` is plainly UTF-8.

    One `--encoding` covers all files of a command, and would garble those that are UTF-8.
    """
    require_encoding(named)
    if named is None or codecs.lookup(named).name == "utf-8":
        return "utf-8"
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(sample)
    except UnicodeDecodeError:
        return named
    if text.isascii() or "\0" in text:
        return named
    logger.info("%s: read as UTF-8, which it is, and not as %s.", path, named)
    return "utf-8"


def decode_blocks(
    stream: io.BufferedReader, path: FilePath, encoding: str | None = None
) -> Iterator[str]:
    """Decode an open file in blocks, with every kind of line end turned into LF.

    A byte order mark decides the encoding, and then `choose_encoding`. In a file with LFs, a lone
    CR is a stray and becomes a space: as a line end it would shift one side of a parallel text.
    """
    head = stream.peek(BLOCK_BYTES)
    name = marked_encoding(head) or choose_encoding(head, encoding, path)
    decoder = codecs.getincrementaldecoder(name)()
    # It holds back a CR at the end of a block, in case an LF follows.
    newlines = io.IncrementalNewlineDecoder(None, translate=False)
    lone_cr = " " if "\n" in head.decode(name.removesuffix("-sig"), "ignore").rstrip() else "\n"
    line = 1
    while True:
        data = stream.read(BLOCK_BYTES)
        try:
            text = newlines.decode(decoder.decode(data, final=not data), final=not data)
        except UnicodeDecodeError as error:
            line += error.object[: error.start].decode(name, "replace").count("\n")
            raise InputError(_undecodable(error, name), path, line) from error
        except UnicodeError as error:
            raise InputError(f"this is not {name} ({error}); name its encoding.", path) from error
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", lone_cr)
        if "\0" in text:
            line += text.count("\n", 0, text.index("\0"))
            raise InputError(_NOT_TEXT, path, line)
        if text:
            yield text
        if not data:
            return
        line += text.count("\n")


def _undecodable(error: UnicodeDecodeError, encoding: str) -> str:
    from charset_normalizer import from_bytes

    sample = error.object[max(0, error.start - 2000) : error.start + 2000]
    if b"\0" in sample:
        return _NOT_TEXT
    matches = from_bytes(sample, cp_isolation=_LIKELY_ENCODINGS)
    names = [name for match in matches for name in match.could_be_from_charset]
    found = error.object[error.start : error.end].hex(" ")
    return (
        f"this is not {encoding.removesuffix('-sig').upper()} (byte {found}). Save the file as "
        f"UTF-8, or name its encoding with `encoding`, perhaps one of "
        f"{', '.join(names or _LIKELY_ENCODINGS)}."
    )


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
        if length > MAX_CHARACTERS:
            problem = f"the file passes {MAX_CHARACTERS:,} characters; is it the right one?"
            raise InputError(f"{problem} If so, split it.", path)
    return "".join(blocks)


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
        if sum(map(len, unfinished)) > MAX_CHARACTERS:
            problem = f"the line passes {MAX_CHARACTERS:,} characters; is this the right file?"
            raise InputError(problem, path, count + 1)
    if last := "".join(unfinished):
        yield last.removeprefix(_JOINED_MARK)
