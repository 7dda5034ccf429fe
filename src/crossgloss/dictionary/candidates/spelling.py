"""Evidence from spelling: loanwords and names look alike in both languages."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cpdist

from crossgloss.core.arrays import Longs
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import Features, Inventory, padded

_PROPOSALS = 6
_SHARED_START = 6
_ACCENTS = re.compile("[\u0300-\u036f]")
_DIGRAPHS = re.compile("(?<=[ptc])h|(?<=s)z|(?<=(.))(?:\\1)")
_SAME_SOUND = str.maketrans("cqyjwzx", "kkiivsk")


def skeleton(word: str) -> str:
    """Spell a word roughly as it sounds, without accents and double letters."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word)).replace("ph", "f")
    return _DIGRAPHS.sub("", bare).translate(_SAME_SOUND)


class Spelling:
    """Proposes the frequent targets that begin as a word does."""

    name = "spelling"

    def __init__(self, targets: Inventory) -> None:
        self._skeletons = np.array(list(map(skeleton, targets.words)), object)
        self._alike = defaultdict(list)
        for place, spelt in enumerate(self._skeletons):
            for key in {spelt[:_SHARED_START], f"{spelt}$"}:
                self._alike[key].append(place)

    def consider(self, words: Sequence[str], progress: Progress) -> "Likeness":
        """Look up the same skeleton, and then those with the same start."""
        own = list(map(skeleton, words))
        found = [
            [*self._alike.get(f"{spelt}$", ()), *self._alike.get(spelt[:_SHARED_START], ())[:9]]
            for spelt in own
        ]
        return Likeness(np.array(own, object), self._skeletons, padded(found, _PROPOSALS))

    def without(self, words: Collection[str]) -> "Spelling":
        """Spelling owes nothing to the seeds."""
        return self


@dataclass(frozen=True, eq=False)
class Likeness:
    """The skeletons of some words, and of all targets."""

    sources: NDArray[np.object_]
    targets: NDArray[np.object_]
    proposals: Longs

    def describe(self, rows: slice, pool: Longs) -> Features:
        """Return the share of letters in common, and of those at the start."""
        pairs = np.repeat(self.sources[rows], pool.shape[1]), self.targets[pool].ravel()
        return {
            f"spelling.{name}": cpdist(*pairs, scorer=measure.normalized_similarity).reshape(
                pool.shape
            )
            for name, measure in (("letters", Indel), ("start", Prefix))
        }
