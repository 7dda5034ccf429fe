"""word2vec's binary format: a header, then each word with a space and its float32 numbers."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.files.opening import BLOCK_BYTES
from crossgloss.vectors.formats import word_rows
from crossgloss.vectors.formats.base import VectorArrays, VectorFile, VectorFormat
from crossgloss.vectors.formats.word2vec_text import split_line

_ROWS_THAT_TELL = 20


def _recognises(head: bytes) -> bool:
    if not (header := word_rows.HEADER.match(head)):
        return False
    body, dim = head[header.end() :], min(int(header[2]), word_rows.MAX_DIM)
    if split_line(body.lstrip(b"\r\n").partition(b"\n")[0], dim):
        return False
    numbers = body.partition(b" ")[2][: 4 * dim]
    return bool(word_rows.NOT_IN_TEXT.search(body[:4096])) or "\ufffd" in numbers.decode(
        errors="replace"
    )


def _read(file: VectorFile) -> VectorArrays:
    header = b""
    while not header.strip():
        header = file.stream.readline()
    promised, dim = map(int, header.split())
    body = file.stream.peek(BLOCK_BYTES)
    is_odd = 0 < dim <= word_rows.MAX_DIM and not _fits(body, 4 * dim, promised)
    if is_odd and _fits(body, 8 * dim, promised):
        problem = "the numbers are float64, and word2vec's binary format holds float32"
        raise InputError(f"{problem}; save the vectors as float32, or as text.", file.path)
    return word_rows.join_batches(_batches(file, dim, promised), file, dim, promised)


def _fits(body: bytes, row_bytes: int, promised: int) -> bool:
    """Tell whether the first rows have this length: if not, numbers end up among the words."""
    row = re.compile(rb"\n?[^\0-\x20]+ .{%d}" % row_bytes, re.DOTALL)
    at, tried = 0, min(promised, _ROWS_THAT_TELL)
    for _ in range(tried):
        if not (match := row.match(body, at)):
            return False
        at = match.end()
    return tried < promised or not body[at:].strip()


def _batches(file: VectorFile, dim: int, promised: int) -> Iterator[word_rows.Batch]:
    # Some writers put an LF after each row and some do not; float bytes may be LF or space.
    row = re.compile(rb"\n?([^ ]*) (.{%d})" % (4 * dim), re.DOTALL)
    rest, count = b"", 0
    while block := file.stream.read(BLOCK_BYTES):
        rest += block
        words, values, at = [], [], 0
        while match := row.match(rest, at):
            words.append(match[1])
            values.append(match[2])
            at = match.end()
        rest = rest[at:]
        count += len(words)
        yield words, np.frombuffer(b"".join(values), "<f4").reshape(-1, dim)
        word_rows.require_short_row(rest, file.path, count + 1)
    if rest.strip():
        problem = f"the file ends inside row {count + 1:,} of {promised:,}"
        remedy = f"Fetch it again, or load the whole rows with `max_words={count}`."
        raise InputError(f"{problem}. {remedy}", file.path)


def _encode(matrix: Floats) -> list[bytes]:
    return [b" " + row.tobytes() + b"\n" for row in matrix.astype("<f4")]


FORMAT = VectorFormat(
    write=partial(word_rows.write_rows, encode=_encode),
    read=_read,
    recognises=_recognises,
    suffixes=(".bin",),
    unfit_word=re.compile("^$|[ \n\ud800-\udfff]"),
)
