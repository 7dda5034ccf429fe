"""Choose the character n-grams that get vectors."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, count

import numpy as np

from crossgloss.arrays import Ints, Longs
from crossgloss.vectors.subwords import character_ngrams


@dataclass(frozen=True)
class NgramIndex:
    """Word w is made of `rows[starts[w]:starts[w + 1]]`, where n-grams follow the words' rows."""

    ngrams: Sequence[str]
    starts: Longs
    rows: Ints


def index_ngrams(words: Sequence[str], shortest: int, longest: int) -> NgramIndex:
    """Give a row to each n-gram that occurs more than once in the vocabulary.

    One that a single word holds could learn nothing that the word's own row does not. Leaving
    those out makes the table small enough to need no hashing, so n-grams never collide.
    """
    numbers: dict[str, int] = defaultdict(count(len(words)).__next__)
    parts, ends = array("i"), array("q", [0])
    for row, word in enumerate(words):
        parts.append(row)
        parts.extend(map(numbers.__getitem__, character_ngrams(word, shortest, longest)))
        ends.append(len(parts))
    numbered = np.frombuffer(parts, np.int32)
    kept = np.bincount(numbered) > 1
    kept[: len(words)] = True
    new_rows = np.cumsum(kept, dtype=np.int32) - 1
    starts = np.concatenate(([0], np.cumsum(kept[numbered])))[np.frombuffer(ends, np.int64)]
    ngrams = list(compress(numbers, kept[len(words) :].tolist()))
    return NgramIndex(ngrams, starts, new_rows[numbered[kept[numbered]]])
