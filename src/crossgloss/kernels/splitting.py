"""Split UTF-8 text into words and spell them one way, by a table of characters.

Most text needs nothing more, and threads can share this work, as they cannot share Python's.
"""

from typing import NamedTuple

import numpy as np

from crossgloss.core.arrays import Bytes
from crossgloss.kernels.compiling import inner, kernel
from crossgloss.kernels.pieces import is_separator

UNKNOWN, GAP, JOINER, LETTER = range(4)
"""The kinds of character. A joiner is a part of a word only between two letters."""

LEFT_WHOLE = 0xFF
"""Stands before a piece that has an unknown character. No UTF-8 has this byte."""

_SPACE, _LF = b" \n"


class Characters(NamedTuple):
    """By code point: each character's kind, and the `lengths` bytes that it is spelt with."""

    kinds: Bytes
    lengths: Bytes
    spellings: Bytes


@inner
def _character(text: Bytes, at: int) -> tuple[int, int]:
    """Read the code point that starts at a byte, and find where the next one does."""
    lead = np.int64(text[np.uint64(at)])
    if lead < 0x80:
        return lead, at + 1  # type: ignore[return-value]
    length = 2 + (lead >= 0xE0) + (lead >= 0xF0)
    code = lead & (0x7F >> length)
    for place in range(at + 1, at + length):
        code = code << 6 | text[place] & 0x3F
    return code, at + length  # type: ignore[return-value]


@kernel
def split_text(text: Bytes, characters: Characters) -> Bytes:
    """Write the words of a text that ends in white space, a space after each, and its line ends."""
    kinds, lengths, spellings = characters
    split = np.empty(2 * len(text) + 4, np.uint8)
    at = size = word_end = piece = piece_written = 0
    last = GAP
    while at < len(text):
        code, at = _character(text, at)
        row = np.uint64(min(code, len(kinds) - 1))
        kind = kinds[row]
        if kind == LETTER or (kind == JOINER and last == LETTER):
            for place in range(3):
                split[np.uint64(size + place)] = spellings[row, place]
            size, last = size + lengths[row], kind
            word_end = size if kind == LETTER else word_end
            continue
        if kind == UNKNOWN:
            split[piece_written], size, at = LEFT_WHOLE, piece_written + 1, piece
            while not is_separator(text[at]):
                split[size] = text[at]
                size, at = size + 1, at + 1
            word_end, last = size, LETTER
            continue
        if last != GAP:
            split[word_end], size, last = _SPACE, word_end + 1, GAP
        if is_separator(code):
            split[size] = _LF
            size += code == _LF
            piece, piece_written = at, size
    return split[:size]
