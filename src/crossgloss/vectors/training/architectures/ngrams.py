"""Choose the character n-grams that get vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from crossgloss.core.arrays import Ints, Longs
from crossgloss.kernels.pieces import SEPARATORS, PieceTable, number_pieces, spell_ngrams

_WORDS_A_BATCH = 1 << 12
# A token that was given in a list may hold white space. These bytes never occur in UTF-8.
_STAND_INS = bytes(range(0xF8, 0xF8 + len(SEPARATORS)))
_HIDE_SPACES = bytes.maketrans(SEPARATORS, _STAND_INS)
_SHOW_SPACES = bytes.maketrans(_STAND_INS, SEPARATORS)


@dataclass(frozen=True)
class NgramIndex:
    """Word w is made of `rows[starts[w]:starts[w + 1]]`, where n-grams follow the words' rows."""

    ngrams: Sequence[str]
    starts: Longs
    rows: Ints


def index_ngrams(words: Sequence[str], shortest: int, longest: int) -> NgramIndex:
    """Assign a row to each n-gram that occurs more than once in the vocabulary.

    One that a single word holds could learn nothing that the word's own row does not. Leaving
    those out makes the table small enough to need no hashing, so n-grams never collide.
    """
    spelt = [f"<{word}>".encode(errors="surrogatepass").translate(_HIDE_SPACES) for word in words]
    room = (sum(map(len, spelt)) + 1) * (longest - shortest + 1)
    # Only the part of these arrays that gets written takes up memory.
    table = PieceTable(
        slots=np.zeros(1 << room.bit_length(), np.int32),
        starts=np.zeros(room, np.int64),
        spellings=np.empty(room * (longest + 1), np.uint8),
    )
    batches, known = [], 0
    for first in range(0, len(words), _WORDS_A_BATCH):
        lines = b"\n".join([*spelt[first : first + _WORDS_A_BATCH], b""])
        text, counts = spell_ngrams(np.frombuffer(lines, np.uint8), shortest, longest)
        text.flags.writeable = False
        pieces, known = number_pieces(text, table, known)
        own_rows = np.arange(first, first + len(counts))
        batches.append(np.insert(pieces + len(words), np.cumsum(counts) - counts, own_rows))
    numbered = np.concatenate(batches)
    kept = np.bincount(numbered) > 1
    kept[: len(words)] = True
    new_rows = np.cumsum(kept, dtype=np.int32) - 1
    rows = new_rows[numbered[kept[numbered]]]
    starts = np.append(np.flatnonzero(rows < len(words)), len(rows))
    every = table.spellings[: table.starts[known]].tobytes().split(b"\n")
    chosen = compress(every, kept[len(words) :].tolist())
    ngrams = [each.translate(_SHOW_SPACES).decode(errors="surrogatepass") for each in chosen]
    return NgramIndex(ngrams, starts, rows)
