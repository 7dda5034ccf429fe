"""What files of one row a word share: the header, and the checks on words and numbers."""

import bz2
import gzip
import logging
import lzma
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath
from crossgloss.files.output import replacing_file
from crossgloss.vectors.formats.base import VectorArrays, VectorFile

logger = logging.getLogger(__name__)

MAX_DIM = 65_536
MAX_ROW_BYTES = 1 << 22
HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*\n")
NOT_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")
COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_VALUES_A_BATCH = 1 << 18

Batch = tuple[list[bytes], Floats]


def join_batches(
    batches: Iterable[Batch], file: VectorFile, dim: int, promised: int | None
) -> VectorArrays:
    """Join batches of words and their rows, of which a header may have `promised` so many."""
    if not 0 < dim <= MAX_DIM:
        problem = f"rows of {dim:,} numbers; a vector file has 1 to {MAX_DIM:,} after a word."
        raise InputError(problem, file.path, 1)
    words: list[bytes] = []
    # A header may promise anything, so the matrix grows with the rows that are really there.
    values = bytearray()
    for batch_words, matrix in batches:
        wanted = file.max_words - len(words)
        words += batch_words[:wanted]
        values += matrix[:wanted].tobytes()
        if len(words) == file.max_words:
            break
    else:
        _check_count(file.path, promised, len(words))
    matrix = np.frombuffer(values, np.float32).reshape(-1, dim)
    return usable_rows(decode_words(words, file), matrix, file.path)


def open_packed(path: Path) -> Any:
    """Open a file to write bytes to, compressed if its name says so."""
    return COMPRESSORS.get(path.suffix.lower(), open)(path, "wb")


def require_finite(words: Sequence[str], matrix: Floats, path: FilePath | None = None) -> None:
    """Refuse NaN and infinity, without making an array of the matrix's size."""
    with np.errstate(all="ignore"):
        sums = np.einsum("ij->i", matrix)
    for row in np.flatnonzero(~np.isfinite(sums)).tolist():
        if not np.isfinite(matrix[row]).all():
            problem = f"row {row + 1:,} ({words[row]!r}) holds NaN or infinity"
            raise InputError(f"{problem}; remove it, or train the vectors again.", path)


def write_rows(
    arrays: VectorArrays, path: FilePath, encode: Callable[[Floats], list[bytes]]
) -> None:
    """Write word2vec's header, and each word before its row, compressed if the name says so."""
    size, dim = arrays.matrix.shape
    batch = max(1, _VALUES_A_BATCH // dim)
    with replacing_file(path) as temporary, open_packed(temporary) as file:
        file.write(f"{size} {dim}\n".encode())
        for start in range(0, size, batch):
            words, matrix = arrays.words[start : start + batch], arrays.matrix[start:][:batch]
            rows = zip(words, encode(matrix), strict=True)
            file.write(b"".join(word.encode() + numbers for word, numbers in rows))


def require_short_row(row: bytes, path: FilePath, number: int) -> None:
    """Refuse a row that never ends, before it fills the memory."""
    if len(row) > MAX_ROW_BYTES:
        problem = f"row {number:,} passes {MAX_ROW_BYTES:,} bytes; is this a file of vectors?"
        raise InputError(problem, path)


def decode_words(words: Sequence[bytes], file: VectorFile) -> list[str]:
    """Decode each word alone, so that one that was cut inside a letter spoils no other."""
    encoding = file.encoding or "utf-8"
    decoded, damaged = [], []
    for row, word in enumerate(words):
        try:
            decoded.append(word.decode(encoding))
        except UnicodeDecodeError:
            decoded.append(word.decode(encoding, "backslashreplace"))
            damaged.append(row)
    fault = f"words that are not {encoding}, kept with escapes (see `encoding`)"
    _warn(file.path, fault, damaged, decoded)
    return decoded


def _check_count(path: FilePath, promised: int | None, found: int) -> None:
    if promised is None or promised == found:
        return
    problem = f"the header promises {promised:,} rows, and {found:,} were found"
    if found < promised:
        remedy = f"Fetch the file again, or load it as it is with `max_words={found}`."
        raise InputError(f"{problem}. {remedy}", path)
    logger.warning("%s: %s; all are kept.", path, problem)


def usable_rows(words: list[str], matrix: Floats, path: FilePath) -> VectorArrays:
    """Refuse NaN, keep the first of repeated words, and warn of what else is odd."""
    require_finite(words, matrix, path)
    zeros = np.flatnonzero(~matrix.any(axis=1)).tolist()
    _warn(path, "vectors that are all zeros and so have no direction", zeros, words)
    spaced = [row for row, word in enumerate(words) if " " in word]
    _warn(path, "words that hold a space, or rows with a number too many", spaced, words)
    if len(set(words)) == len(words):
        return VectorArrays(words, matrix)
    first_rows: dict[str, int] = {}
    repeats = [row for row, word in enumerate(words) if first_rows.setdefault(word, row) != row]
    _warn(path, "repeated words, of which the first row is kept", repeats, words)
    return VectorArrays(list(first_rows), np.delete(matrix, repeats, axis=0))


def _warn(path: FilePath, fault: str, rows: Sequence[int], words: Sequence[str]) -> None:
    if rows:
        first = f"row {rows[0] + 1:,} ({words[rows[0]][:40]!r})"
        logger.warning("%s: %s: %s, the first in %s.", path, fault, f"{len(rows):,}", first)
