"""Number millions of words or n-grams, without making a Python string of each."""

from collections.abc import Iterable

import numpy as np

from crossgloss.core.arrays import Bytes, Ints, Longs
from crossgloss.kernels.pieces import SEPARATORS, PieceTable, cut_pieces, number_pieces

# A token that was given in a list may hold white space. These bytes never occur in UTF-8.
_STAND_INS = bytes(range(0xF8, 0xF8 + len(SEPARATORS)))
_HIDE_SPACES = bytes.maketrans(SEPARATORS, _STAND_INS)
_SHOW_SPACES = bytes.maketrans(_STAND_INS, SEPARATORS)


def as_piece(word: str) -> bytes:
    """Write a word so that it is one piece."""
    return word.encode(errors="surrogatepass").translate(_HIDE_SPACES)


def as_lines(words: Iterable[str]) -> bytes:
    """Write each word as one piece, on a line of its own."""
    return b"\n".join([*map(as_piece, words), b""])


class Numbering:
    """Gives each new piece of text the next number."""

    def __init__(self) -> None:
        self._table, self._known = _new_table(0, 0), 0

    def __len__(self) -> int:
        return self._known

    def __call__(self, text: bytes | Bytes) -> Ints:
        """Number the pieces of a text that ends in white space, with LINE_END after each line."""
        data = np.frombuffer(text if isinstance(text, bytes) else text.data.toreadonly(), np.uint8)
        spans, hashes = cut_pieces(data)
        pieces, size = self._known + len(spans), self._table.starts[self._known] + len(data)
        slots, starts, spellings = (each.size for each in self._table)
        if pieces >= starts or size > spellings or 2 * self._known > slots:
            old, growth = np.frombuffer(self.lines, np.uint8), 2 if self._known else 1
            self._table = _new_table(growth * pieces, growth * size)
            number_pieces(old, *cut_pieces(old), self._table, 0)
        numbers, self._known = number_pieces(data, spans, hashes, self._table, self._known)
        return numbers

    @property
    def lines(self) -> bytes:
        """All the pieces in their order, each on a line."""
        return self._table.spellings[: self._table.starts[self._known]].tobytes()

    def of_words(self, words: Iterable[str]) -> Ints:
        """Number whole words, none of which is empty."""
        return self(as_lines(words))[::2]

    def words(self, numbers: Longs) -> list[str]:
        """Spell some of the pieces."""
        lines, starts = self.lines, self._table.starts
        return [
            lines[start : end - 1].translate(_SHOW_SPACES).decode(errors="surrogatepass")
            for start, end in zip(
                starts[numbers].tolist(), starts[numbers + 1].tolist(), strict=True
            )
        ]


def _new_table(pieces: int, size: int) -> PieceTable:
    # Only the part of these arrays that gets written takes up memory.
    slots = np.zeros(1 << (pieces + pieces // 4).bit_length(), np.int32)
    return PieceTable(slots, np.zeros(pieces + 1, np.int64), np.empty(size, np.uint8))
