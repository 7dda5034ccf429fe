"""A word and its numbers on each line: word2vec's text, fastText's `.vec`, and GloVe's text."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from statistics import multimode

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.files.opening import BLOCK_BYTES, FilePath, decode_blocks, text_encoding
from crossgloss.vectors.formats import word_rows
from crossgloss.vectors.formats.base import VectorArrays, VectorFile, VectorFormat

logger = logging.getLogger(__name__)


def read(file: VectorFile) -> VectorArrays:
    """Read text with a header or, as GloVe writes it, without."""
    blocks: Iterator[bytes] = iter(partial(file.stream.read, BLOCK_BYTES), b"")
    if _needs_decoding(file.stream.peek(BLOCK_BYTES), file.encoding):
        blocks = map(str.encode, decode_blocks(file.stream, file.path, file.encoding))
        file = replace(file, encoding=None)
    head = next(blocks, b"")
    header = word_rows.HEADER.match(head)
    head = head[header.end() :] if header else head
    widths = [len(line.split()) - 1 for line in head.split(b"\n", 20)[:20] if line.strip()]
    if not widths:
        raise InputError("the file holds no vectors.", file.path)
    dim = int(header[2]) if header else min(filter(None, multimode(widths)), default=0)
    first_line = header[0].count(b"\n") + 1 if header else 1
    batches = _batches(chain([head], blocks, [b"\n"]), dim, first_line, file.path)
    return word_rows.join_batches(batches, file, dim, int(header[1]) if header else None)


def split_line(line: bytes, dim: int) -> tuple[bytes, Floats] | None:
    """Take the last `dim` fields as the vector, so that a word may hold spaces."""
    word, *fields = line.rsplit(None, dim) or [b""]
    if len(fields) != dim:
        return None
    try:
        with np.errstate(over="ignore"):
            return word, np.array([float(field) for field in fields], np.float32)
    except ValueError:
        return None


def _needs_decoding(head: bytes, encoding: str | None) -> bool:
    """Tell text whose lines do not end in the byte LF, which is what the parser looks for."""
    only_cr = b"\r" in head and b"\n" not in head and not word_rows.NOT_IN_TEXT.search(head)
    return only_cr or "\n".encode(text_encoding(head, encoding)) != b"\n"


def _batches(
    blocks: Iterable[bytes], dim: int, first_line: int, path: FilePath
) -> Iterator[word_rows.Batch]:
    rest, line = b"", first_line
    for block in blocks:
        text = rest + block
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
        # Batches keep the matrix small even where most lines are blank.
        batch = max(1, BLOCK_BYTES // dim)
        start = 0
        for first in range(0, len(ends), batch):
            line_ends = ends[first : first + batch].tolist()
            yield from _parse_lines(text, start, line_ends, line + first, dim, path)
            start = line_ends[-1] + 1
        line += len(ends)
        rest = text[start:]
        word_rows.require_short_row(rest, path, line - first_line + 1)


def _parse_lines(
    text: bytes, start: int, line_ends: list[int], first_line: int, dim: int, path: FilePath
) -> Iterator[word_rows.Batch]:
    """Parse lines with the kernel, and those of an unusual shape in Python."""
    from crossgloss.kernels.decimals import parse_rows

    matrix = np.empty((len(line_ends), dim), np.float32)
    word_ends = np.empty(len(line_ends), np.int64)
    parse_rows(np.frombuffer(text, np.uint8), start, matrix, word_ends)
    words: list[bytes] = []
    for row, (word_end, end) in enumerate(zip(word_ends.tolist(), line_ends, strict=True)):
        if word_end >= 0:
            if len(words) < row:
                matrix[len(words)] = matrix[row]
            words.append(text[start:word_end])
        elif parsed := split_line(text[start:end], dim):
            matrix[len(words)] = parsed[1]
            words.append(parsed[0])
        elif text[start:end].strip():
            # The rows so far go out first: they may be all that the caller wants.
            yield words, matrix[: len(words)]
            raise InputError(_fault(text[start:end], first_line + row, dim), path, first_line + row)
        start = end + 1
    yield words, matrix[: len(words)]


def _fault(line: bytes, number: int, dim: int) -> str:
    fields = line.split()
    if len(fields) <= dim:
        found = f"found {len(fields)} fields ({line[:40].decode(errors='replace')!r})"
    else:
        wrong = next(each for each in fields[-dim:] if not split_line(b"w " + each, 1))
        found = f"{wrong[:40].decode(errors='replace')!r} is not a number"
    advice = "Is this a file of vectors?" if number == 1 else "Mend or remove the line."
    return f"expected a word and {dim} numbers, but {found}. {advice}"


def encode_rows(matrix: Floats) -> list[bytes]:
    """Write each row as a line, with a space before each number and no digit lost."""
    from crossgloss.kernels.decimals import LONGEST_NUMBER, format_rows

    text = np.empty(matrix.size * LONGEST_NUMBER + len(matrix), np.uint8)
    length = format_rows(matrix.copy(), text)
    return text[:length].tobytes().splitlines(keepends=True)


def _write(arrays: VectorArrays, path: FilePath) -> None:
    word_rows.write_rows(arrays, path, encode_rows)
    if spaced := sum(" " in word for word in arrays.words):
        logger.warning("%s: words with a space, which gensim cannot read: %d.", path, spaced)


FORMAT = VectorFormat(
    write=_write,
    read=read,
    suffixes=(".txt", ".vec"),
    unfit_word=re.compile(r"^$|^\s|\s$|[\r\n\ud800-\udfff]", re.ASCII),
)
