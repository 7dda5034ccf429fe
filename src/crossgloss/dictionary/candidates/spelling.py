"""Candidates by spelling: loanwords and names look alike in both languages."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cpdist

from crossgloss.core.arrays import Longs
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import (
    CandidateGenerator,
    Features,
    Proposals,
    Resources,
    padded,
)
from crossgloss.dictionary.morphology.lemma_text import bare

_PROPOSALS = 6
_SHARED_START = 6
_ACCENTS = re.compile("[\u0300-\u036f]")
_DIGRAPHS = re.compile("(?<=[ptc])h|(?<=s)z|(?<=(.))(?:\\1)")
_SAME_SOUND = str.maketrans("cqyjwzx", "kkiivsk")


def skeleton(word: str) -> str:
    """Spell a word roughly as it sounds, without accents and double letters."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", bare(word))).replace("ph", "f")
    return _DIGRAPHS.sub("", plain).translate(_SAME_SOUND)


class Spelling(CandidateGenerator):
    """Proposes the frequent targets that begin as a word does."""

    def __init__(self, resources: Resources) -> None:
        self.name, self.backs = "spelling", ("letters", 0.7)
        self._skeletons = np.array(list(map(skeleton, resources.target.words)), object)
        self._alike = defaultdict(list)
        for index, spelt in enumerate(self._skeletons):
            for key in {spelt[:_SHARED_START], f"{spelt}$"}:
                self._alike[key].append(index)

    def propose(self, words: Sequence[str], progress: Progress) -> Proposals:
        """Look up the same skeleton, and then those with the same start."""
        own = np.array(list(map(skeleton, words)), object)
        found = [
            [*self._alike.get(f"{spelt}$", ()), *self._alike.get(spelt[:_SHARED_START], ())[:9]]
            for spelt in own
        ]

        def describe(rows: slice, pool: Longs) -> Features:
            pairs = np.repeat(own[rows], pool.shape[1]), self._skeletons[pool].ravel()
            return {
                name: cpdist(*pairs, scorer=measure.normalized_similarity).reshape(pool.shape)
                for name, measure in (("letters", Indel), ("start", Prefix))
            }

        return Proposals(padded(found, _PROPOSALS), describe)
