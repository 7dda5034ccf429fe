"""Read a file of vectors, telling its format from its content."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from statistics import multimode

import numpy as np

from crossgloss.arrays import Floats
from crossgloss.errors import InputError
from crossgloss.text.files import (
    BLOCK_BYTES,
    FilePath,
    choose_encoding,
    decode_blocks,
    marked_encoding,
    open_bytes,
    require_encoding,
)

logger = logging.getLogger(__name__)

MAX_DIM = 65_536
MAX_ROW_BYTES = 1 << 22

_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*\n")
_NOT_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_FOREIGN_FORMATS = {
    rb"\xba\x16\x4f\x2f": "a fastText model; give the .vec file that fastText writes beside it.",
    rb"\x80[\x02-\x05]": (
        "a pickle, which is never opened because it can run code; "
        "export the vectors, in gensim with save_word2vec_format."
    ),
    rb"\x93NUMPY": "a NumPy array with no words; give its folder, or use Vectors(words, matrix).",
}

_Rows = tuple[list[bytes], Floats]


@dataclass(frozen=True)
class _Layout:
    path: FilePath
    dim: int
    promised: int | None
    first_line: int


def read_file(path: FilePath, max_words: int, encoding: str | None) -> tuple[list[str], Floats]:
    """Read the words and the matrix of a word2vec, GloVe or fastText `.vec` file."""
    require_encoding(encoding)
    with open_bytes(path) as stream:
        blocks: Iterator[bytes] = iter(partial(stream.read, BLOCK_BYTES), b"")
        if _needs_decoding(stream.peek(BLOCK_BYTES), encoding):
            blocks = map(str.encode, decode_blocks(stream, path, encoding))
            encoding = None
        layout, batches = _open_rows(blocks, path)
        words: list[bytes] = []
        # A header may promise anything, so the matrix grows with the rows that are really there.
        values = bytearray()
        for batch_words, matrix in batches:
            wanted = max_words - len(words)
            words += batch_words[:wanted]
            values += matrix[:wanted].tobytes()
            if len(words) == max_words:
                break
        else:
            _check_count(layout, len(words))
    matrix = np.frombuffer(values, np.float32).reshape(-1, layout.dim)
    encoding = choose_encoding(b"\n".join(words), encoding, path)
    return _usable_rows(_decode_words(words, path, encoding), matrix, path)


def _needs_decoding(head: bytes, encoding: str | None) -> bool:
    """Tell text whose lines do not end in the byte LF, which is what the parser looks for."""
    only_cr = b"\r" in head and b"\n" not in head and not _NOT_IN_TEXT.search(head)
    return bool(only_cr or marked_encoding(head) or "\n".encode(encoding or "utf-8") != b"\n")


def _open_rows(blocks: Iterator[bytes], path: FilePath) -> tuple[_Layout, Iterator[_Rows]]:
    head = next(blocks, b"")
    for magic, description in _FOREIGN_FORMATS.items():
        if re.match(magic, head):
            raise InputError(f"this is {description}", path)
    header = _HEADER.match(head)
    head = head[header.end() :] if header else head
    lines = [line for line in head.split(b"\n", 20)[:20] if line.strip()]
    if not lines:
        raise InputError("the file holds no vectors.", path)
    if header:
        layout = _Layout(path, int(header[2]), int(header[1]), header[0].count(b"\n") + 1)
    else:
        widths = [len(line.split()) - 1 for line in lines]
        layout = _Layout(path, min(filter(None, multimode(widths)), default=0), None, 1)
    if not 0 < layout.dim <= MAX_DIM:
        problem = (
            f"rows of {layout.dim:,} numbers; a vector file has 1 to {MAX_DIM:,} after a word."
        )
        raise InputError(problem, path, 1)
    if header and _split_line(lines[0], layout.dim) is None and _looks_binary(head, layout.dim):
        return layout, _binary_rows(chain([head], blocks), layout)
    return layout, _text_rows(chain([head], blocks), layout)


def _looks_binary(head: bytes, dim: int) -> bool:
    numbers = head.partition(b" ")[2][: 4 * dim]
    return bool(_NOT_IN_TEXT.search(head[:4096])) or "\ufffd" in numbers.decode(errors="replace")


def _binary_rows(blocks: Iterable[bytes], layout: _Layout) -> Iterator[_Rows]:
    # Some writers put an LF after each row and some do not; float bytes may be LF or space.
    row = re.compile(rb"\n?([^ ]*) (.{%d})" % (4 * layout.dim), re.DOTALL)
    rest = b""
    count = 0
    for block in blocks:
        rest += block
        words, values, at = [], [], 0
        while match := row.match(rest, at):
            words.append(match[1])
            values.append(match[2])
            at = match.end()
        rest = rest[at:]
        count += len(words)
        yield words, np.frombuffer(b"".join(values), "<f4").reshape(-1, layout.dim)
        _require_short_row(rest, layout, count + 1)
    if rest.strip():
        raise InputError(
            f"the file ends inside row {count + 1:,} of {layout.promised:,}. Fetch it again, "
            f"or load the whole rows with --max-words {count}.",
            layout.path,
        )


def _text_rows(blocks: Iterable[bytes], layout: _Layout) -> Iterator[_Rows]:
    rest = b""
    line = layout.first_line
    for block in chain(blocks, [b"\n"]):
        text = rest + block
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
        # Batches keep the matrix small even where most lines are blank.
        batch = max(1, BLOCK_BYTES // layout.dim)
        start = 0
        for first in range(0, len(ends), batch):
            line_ends = ends[first : first + batch].tolist()
            yield from _parse_lines(text, start, line_ends, line + first, layout)
            start = line_ends[-1] + 1
        line += len(ends)
        rest = text[start:]
        _require_short_row(rest, layout, line - layout.first_line + 1)


def _parse_lines(
    text: bytes, start: int, line_ends: list[int], first_line: int, layout: _Layout
) -> Iterator[_Rows]:
    """Parse lines with the kernel, and those of an unusual shape in Python."""
    from crossgloss.kernels.decimals import parse_rows

    matrix = np.empty((len(line_ends), layout.dim), np.float32)
    word_ends = np.empty(len(line_ends), np.int64)
    parse_rows(np.frombuffer(text, np.uint8), start, matrix, word_ends)
    words: list[bytes] = []
    for row, (word_end, end) in enumerate(zip(word_ends.tolist(), line_ends, strict=True)):
        if word_end >= 0:
            if len(words) < row:
                matrix[len(words)] = matrix[row]
            words.append(text[start:word_end])
        elif parsed := _split_line(text[start:end], layout.dim):
            matrix[len(words)] = parsed[1]
            words.append(parsed[0])
        elif text[start:end].strip():
            # The rows so far go out first: they may be all that the caller wants.
            yield words, matrix[: len(words)]
            line = first_line + row
            raise InputError(_fault(text[start:end], line, layout), layout.path, line)
        start = end + 1
    yield words, matrix[: len(words)]


def _fault(line: bytes, number: int, layout: _Layout) -> str:
    fields = line.split()
    if len(fields) <= layout.dim:
        found = f"found {len(fields)} fields ({line[:40].decode(errors='replace')!r})"
    else:
        wrong = next(each for each in fields[-layout.dim :] if not _split_line(b"w " + each, 1))
        found = f"{wrong[:40].decode(errors='replace')!r} is not a number"
    advice = "Is this a file of vectors?" if number == 1 else "Mend or remove the line."
    return f"expected a word and {layout.dim} numbers, but {found}. {advice}"


def _split_line(line: bytes, dim: int) -> tuple[bytes, Floats] | None:
    """Take the last `dim` fields as the vector, so that a word may hold spaces."""
    word, *fields = line.rsplit(None, dim) or [b""]
    if len(fields) != dim:
        return None
    try:
        with np.errstate(over="ignore"):
            return word, np.array([float(field) for field in fields], np.float32)
    except ValueError:
        return None


def _require_short_row(row: bytes, layout: _Layout, number: int) -> None:
    if len(row) > MAX_ROW_BYTES:
        problem = f"row {number:,} passes {MAX_ROW_BYTES:,} bytes; is this a file of vectors?"
        raise InputError(problem, layout.path)


def _check_count(layout: _Layout, found: int) -> None:
    if layout.promised is None or layout.promised == found:
        return
    problem = f"the header promises {layout.promised:,} rows, and {found:,} were found"
    if found < layout.promised:
        remedy = f"Fetch the file again, or load it as it is with --max-words {found}."
        raise InputError(f"{problem}. {remedy}", layout.path)
    logger.warning("%s: %s; all are kept.", layout.path, problem)


def _decode_words(words: Sequence[bytes], path: FilePath, encoding: str) -> list[str]:
    decoded, damaged = [], []
    for row, word in enumerate(words):
        try:
            decoded.append(word.decode(encoding))
        except UnicodeDecodeError:
            decoded.append(word.decode(encoding, "backslashreplace"))
            damaged.append(row)
    fault = f"words that are not {encoding}, kept with escapes (see `vectors convert --encoding`)"
    _warn(path, fault, damaged, decoded)
    return decoded


def _usable_rows(words: list[str], matrix: Floats, path: FilePath) -> tuple[list[str], Floats]:
    with np.errstate(all="ignore"):
        squares = np.einsum("ij,ij->i", matrix, matrix)
    for row in np.flatnonzero(~np.isfinite(squares)):
        if not np.isfinite(matrix[row]).all():
            problem = f"row {row + 1:,} ({words[row]!r}) holds NaN or infinity"
            raise InputError(f"{problem}; remove it, or train the vectors again.", path)
    zeros = [int(row) for row in np.flatnonzero(squares == 0) if not matrix[row].any()]
    _warn(path, "vectors that are all zeros and so have no direction", zeros, words)
    spaced = [row for row, word in enumerate(words) if " " in word]
    _warn(path, "words that hold a space, or rows with a number too many", spaced, words)
    if len(set(words)) == len(words):
        return words, matrix
    first_rows: dict[str, int] = {}
    repeats = [row for row, word in enumerate(words) if first_rows.setdefault(word, row) != row]
    _warn(path, "repeated words, of which the first row is kept", repeats, words)
    return list(first_rows), np.delete(matrix, repeats, axis=0)


def _warn(path: FilePath, fault: str, rows: Sequence[int], words: Sequence[str]) -> None:
    if rows:
        first = f"row {rows[0] + 1:,} ({words[rows[0]][:40]!r})"
        logger.warning("%s: %s: %s, the first in %s.", path, fault, f"{len(rows):,}", first)
