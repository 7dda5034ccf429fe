"""fastText's `.bin`: its options, its words, and a table of their rows and of hashed n-grams."""

import io
import mmap
import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.files.opening import BLOCK_BYTES, FilePath
from crossgloss.files.output import replacing_file
from crossgloss.text.words import Splitting
from crossgloss.vectors.formats import word_rows
from crossgloss.vectors.formats.base import VectorArrays, VectorFile, VectorFormat
from crossgloss.vectors.subwords import HashedSubwords, Subwords

MAGIC = b"\xba\x16\x4f\x2f"
_VERSION = 12
_ARGUMENTS = struct.Struct("<12id")
_SIZES = struct.Struct("<iiiq")
_SHAPE = struct.Struct("<qq")
_ENTRY = re.compile(rb"([^\0]*)\0(.{8})(.)", re.DOTALL)
_SUPERVISED = 3
_MOST_BUCKETS = 2_000_000
_BUCKETS_AN_NGRAM = 16
_WORDS_A_BATCH = 1 << 13


class _Arguments(NamedTuple):
    """The options of training, in the file's order and with fastText's names and defaults."""

    dim: int
    ws: int = 5
    epoch: int = 5
    min_count: int = 5
    neg: int = 5
    word_ngrams: int = 1
    loss: int = 2
    model: int = 2
    bucket: int = 0
    minn: int = 0
    maxn: int = 0
    lr_update_rate: int = 100
    t: float = 1e-4


def _recognises(head: bytes) -> bool:
    """Tell fastText by its magic number or, in files from before 2017, by its options."""
    if head.startswith(MAGIC) or len(head) < _ARGUMENTS.size:
        return head.startswith(MAGIC)
    given = _Arguments(*_ARGUMENTS.unpack_from(head))
    return 0 < given.dim <= word_rows.MAX_DIM and {given.loss, given.model} <= {1, 2, 3}


def _read(file: VectorFile) -> VectorArrays:
    try:
        return _read_model(file)
    except InputError:
        raise
    except (struct.error, ValueError) as error:
        problem = f"this fastText model is damaged or cut short ({error}); fetch it again."
        raise InputError(problem, file.path) from error


def _read_model(file: VectorFile) -> VectorArrays:
    stream = _Counting(file.stream)
    version = struct.unpack("<4xi", stream.read(8))[0] if file.stream.peek(4)[:4] == MAGIC else 0
    if version > _VERSION:
        raise InputError(f"this is fastText's format {version}; upgrade crossgloss.", file.path)
    given = _Arguments(*_ARGUMENTS.unpack(stream.read(_ARGUMENTS.size)))
    entries, size, _, _ = _SIZES.unpack(stream.read(_SIZES.size))
    is_pruned = version and struct.unpack("<q", stream.read(8))[0] > 0
    spellings, counts = _read_words(stream, entries)
    if is_pruned or (version and stream.read(1) == b"\1"):
        problem = "this is a quantized fastText model (.ftz); give the .bin or the .vec."
        raise InputError(problem, file.path)
    shape = _SHAPE.unpack(stream.read(_SHAPE.size))
    sizes_agree = 0 < size <= entries and given.bucket >= 0 and 0 < given.dim <= word_rows.MAX_DIM
    if not sizes_agree or shape != (size + given.bucket, given.dim) or given.maxn > 100:
        raise ValueError("its sizes do not agree")
    table = _table(file.path, stream, shape)

    words = word_rows.decode_words(spellings[: min(size, file.max_words)], file)
    matrix, subwords = table[: len(words)], None
    # Early classifiers kept the default lengths of n-grams, and used none.
    if given.bucket and given.maxn > 0 and not (version < _VERSION and given.model == _SUPERVISED):
        subwords = HashedSubwords((), table[size:], max(given.minn, 1), given.maxn)
        matrix = np.empty(matrix.shape, np.float32)
        for batch, sums, parts in _ngram_sums(words, subwords):
            matrix[batch] = (table[batch] + sums) / parts
    arrays = word_rows.usable_rows(words, matrix, file.path)
    known = np.array(counts[: len(words)], np.int64) if len(arrays.words) == len(words) else None
    splitting = Splitting(pretokenized=True, keep_case=True)
    return replace(arrays, counts=known, subwords=subwords, splitting=splitting)


class _Counting:
    """Knows its place in a stream that cannot tell it."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream = stream
        self.position = 0
        self.ahead = b""
        """What was read too early, and is handed out again."""

    def read(self, size: int) -> bytes:
        data, self.ahead = self.ahead[:size], self.ahead[size:]
        data += self._stream.read(size - len(data))
        self.position += len(data)
        return data

    def put_back(self, data: bytes) -> None:
        self.ahead = data + self.ahead
        self.position -= len(data)


def _read_words(stream: _Counting, entries: int) -> tuple[list[bytes], list[int]]:
    words: list[bytes] = []
    counts = []
    while len(words) < entries:
        block, at = stream.read(word_rows.MAX_ROW_BYTES), 0
        while len(words) < entries and (entry := _ENTRY.match(block, at)):
            words.append(entry[1])
            counts.append(int.from_bytes(entry[2], "little", signed=True))
            at = entry.end()
        if not at:
            raise ValueError(f"it ends in word {len(words) + 1:,}")
        stream.put_back(block[at:])
    return words, counts


def _table(path: FilePath, stream: _Counting, shape: tuple[int, ...]) -> Floats:
    """Map the table, unless the file is compressed or a pipe."""
    size = shape[0] * shape[1]
    if Path(path).is_file():
        with Path(path).open("rb") as file:
            if _recognises(file.read(_ARGUMENTS.size)):
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                return np.frombuffer(mapped, "<f4", size, stream.position).reshape(shape)
    values = bytearray()
    while block := stream.read(min(BLOCK_BYTES, 4 * size - len(values))):
        values += block
    return np.frombuffer(values, "<f4", size).reshape(shape)


def _ngram_sums(
    words: Sequence[str], subwords: HashedSubwords
) -> Iterator[tuple[slice, Floats, Floats]]:
    """For batches of words, give the sum of each one's n-grams, and their number plus one."""
    from crossgloss.kernels.hashing import sum_rows

    for start in range(0, len(words), _WORDS_A_BATCH):
        batch = slice(start, min(start + _WORDS_A_BATCH, len(words)))
        starts, buckets = subwords.parts(words[batch])
        parts = (np.diff(starts) + 1).astype(np.float32)[:, None]
        yield batch, sum_rows(subwords.matrix, starts, buckets), parts


def _hashed(subwords: Subwords) -> HashedSubwords:
    if isinstance(subwords, HashedSubwords):
        return subwords
    buckets = min(_BUCKETS_AN_NGRAM * len(subwords.ngrams) + 1, _MOST_BUCKETS)
    empty = np.zeros((buckets, subwords.matrix.shape[1]), np.float32)
    return HashedSubwords((), empty, subwords.shortest, subwords.longest).updated(subwords)


def _write(arrays: VectorArrays, path: FilePath) -> None:
    size, dim = arrays.matrix.shape
    subwords = _hashed(arrays.subwords) if arrays.subwords else None
    given = _Arguments(dim)
    if subwords:
        bucket = len(subwords.matrix)
        given = given._replace(bucket=bucket, minn=subwords.shortest, maxn=subwords.longest)
    counts = list(range(size, 0, -1)) if arrays.counts is None else arrays.counts.tolist()
    with replacing_file(path) as temporary, word_rows.open_packed(temporary) as file:
        file.write(MAGIC + struct.pack("<i", _VERSION) + _ARGUMENTS.pack(*given))
        file.write(_SIZES.pack(size, size, 0, sum(counts)) + struct.pack("<q", -1))
        entries = zip(arrays.words, counts, strict=True)
        file.write(b"".join(word.encode() + struct.pack("<xqx", count) for word, count in entries))
        file.write(b"\0" + _SHAPE.pack(size + given.bucket, dim))
        # A word's own row is whatever makes the mean with its n-grams come to its vector.
        for batch, sums, parts in _ngram_sums(arrays.words, subwords) if subwords else ():
            file.write((arrays.matrix[batch] * parts - sums).astype("<f4").data)
        file.write(np.ascontiguousarray(subwords.matrix if subwords else arrays.matrix, "<f4").data)
        # Only further training reads the output vectors, which begin as zeros.
        file.write(b"\0" + _SHAPE.pack(size, dim))
        file.write(np.zeros((size, dim), "<f4").data)


FORMAT = VectorFormat(
    write=_write,
    read=_read,
    recognises=_recognises,
    unfit_word=re.compile("^$|[\0\ud800-\udfff]"),
    keeps_subwords=True,
)
