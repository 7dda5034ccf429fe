"""Cut UTF-8 text at white space and number the distinct pieces, with a hash table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crossgloss.core.arrays import Bytes, Ints, Longs
from crossgloss.kernels.compiling import inner, kernel
from crossgloss.kernels.sampling import LINE_END
from crossgloss.kernels.simd import address_of, prefetch

SEPARATORS = b" \t\n\v\f\r"
_SPACE, _TAB, _LF, _CR = b" \t\n\r"
_AHEAD = 16


class PieceTable(NamedTuple):
    """Piece p is `spellings[starts[p]:starts[p + 1]]`, which ends in an LF."""

    slots: Ints
    """Open addressing over a power of two of slots: a piece's number plus 1, or 0 if free."""
    starts: Longs
    spellings: Bytes


@inner
def is_separator(byte: int) -> bool:
    """Tell ASCII's white space."""
    return byte == _SPACE or _TAB <= byte <= _CR


@kernel
def cut_pieces(text: Bytes) -> tuple[Ints, NDArray[np.uint32]]:
    """Find the span and the FNV-1a hash of each piece. A line end is a span of no bytes."""
    spans, hashes = np.empty((len(text) + 1, 2), np.int32), np.empty(len(text) + 1, np.uint32)
    count = start = 0
    state = np.uint64(0xCBF29CE484222325)
    for at in range(len(text)):
        byte = text[at]
        if byte > _SPACE or not is_separator(byte):
            state = (state ^ byte) * np.uint64(0x100000001B3)
            continue
        spans[count, 0], spans[count, 1] = start, at
        hashes[count] = state ^ (state >> np.uint64(32))
        count += at > start
        if byte == _LF:
            spans[count, 0], spans[count, 1], hashes[count] = at, at, 0
            count += 1
        start, state = at + 1, np.uint64(0xCBF29CE484222325)
    return spans[:count], hashes[:count]


@inner
def _is_spelt(table: PieceTable, piece: int, text: Bytes, start: int, stop: int) -> bool:
    stored = table.starts[piece]
    for at in range(start, stop):
        if table.spellings[stored] != text[at]:
            return False
        stored += 1
    return bool(table.spellings[stored] == _LF)


@kernel
def number_pieces(
    text: Bytes, spans: Ints, hashes: NDArray[np.uint32], table: PieceTable, known: int
) -> tuple[Ints, int]:
    """Return the number of each piece, or LINE_END, and how many pieces the table now knows.

    The table must have room for all of them to be new.
    """
    numbers = np.empty(len(spans), np.int32)
    mask = len(table.slots) - 1
    for index in range(len(numbers)):
        coming = np.int64(hashes[min(index + _AHEAD, len(numbers) - 1)]) & mask
        prefetch(address_of(table.slots) + 4 * coming)
        start, stop = spans[index, 0], spans[index, 1]
        if start == stop:
            numbers[index] = LINE_END
            continue
        slot = np.int64(hashes[index]) & mask
        while table.slots[slot] and not _is_spelt(table, table.slots[slot] - 1, text, start, stop):
            slot = (slot + 1) & mask
        if not table.slots[slot]:
            end = table.starts[known]
            for at in range(start, stop):
                table.spellings[end + at - start] = text[at]
            table.spellings[end + stop - start] = _LF
            known += 1
            table.starts[known] = end + stop - start + 1
            table.slots[slot] = known
        numbers[index] = table.slots[slot] - 1
    return numbers, known


@kernel
def expand_pieces(numbers: Ints, word_starts: Longs, words: Ints) -> Ints:
    """Replace piece p by `words[word_starts[p]:word_starts[p + 1]]`, and keep the line ends."""
    size = 0
    for piece in numbers:
        size += 1 if piece == LINE_END else word_starts[piece + 1] - word_starts[piece]
    tokens = np.full(size, LINE_END, np.int32)
    size = 0
    for piece in numbers:
        if piece == LINE_END:
            size += 1
            continue
        for place in range(word_starts[piece], word_starts[piece + 1]):
            tokens[size] = words[place]
            size += 1
    return tokens


@kernel
def count_tokens(tokens: Ints, counts: Longs) -> int:
    """Add each token to its count, and say how many were not line ends."""
    words = 0
    for token in tokens:
        if token != LINE_END:
            counts[token] += 1
            words += 1
    return words


@kernel
def spell_ngrams(text: Bytes, shortest: int, longest: int) -> tuple[Bytes, Longs]:
    """Write the n-grams of each line of `text`, a space after each, and count those of each line.

    They come by length and then by place. The lines hold no other white space.
    """
    spelt = np.empty(len(text) * (longest + 3) * longest // 2 + 1, np.uint8)
    letters, counts = np.empty(len(text) + 1, np.int64), np.zeros(len(text), np.int64)
    size = lines = found = 0
    for at in range(len(text)):
        letters[found] = at
        found += text[at] & 0xC0 != 0x80
        if text[at] != _LF:
            continue
        for length in range(shortest, longest + 1):
            for first in range(found - length):
                for byte in range(letters[first], letters[first + length]):
                    spelt[size] = text[byte]
                    size += 1
                spelt[size] = _SPACE
                size += 1
                counts[lines] += 1
        lines, found = lines + 1, 0
    return spelt[:size], counts[:lines]
