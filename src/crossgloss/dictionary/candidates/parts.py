"""Candidates from a word's parts: `hóember` is `hó`, snow, and `ember`, man."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz.distance import Postfix, Prefix
from rapidfuzz.process import cpdist

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import (
    CandidateGenerator,
    Features,
    Proposals,
    Resources,
    padded,
)
from crossgloss.dictionary.compounds import TRANSLATIONS_A_PART, PartTranslator

_PROPOSALS = 10
_STEM = 5


class WordParts(CandidateGenerator):
    """Proposes the parts' translations joined, and the words derived from the start's."""

    def __init__(self, resources: Resources) -> None:
        self.name, self.backs = "parts", ("composed", 1)
        self._split, self._target = PartTranslator(resources.inputs), resources.target
        self._words = np.array(resources.target.words, object)
        self._derived = defaultdict(list)
        for index, word in enumerate(resources.target.words):
            if " " not in word:
                self._derived[word[:_STEM]].append(index)

    def propose(self, words: Sequence[str], progress: Progress) -> Proposals:
        """Describe a candidate by how much of a part's translation it starts or ends with."""
        parts, ids = list(map(self._split, words)), self._target.ids
        composed = [[ids[c] for c in self._split.composed(word) if c in ids] for word in words]
        found = [
            [*whole, *(at for stem in each.start[:1] for at in self._derived.get(stem[:_STEM], ()))]
            for whole, each in zip(composed, parts, strict=True)
        ]
        table = padded(composed, _PROPOSALS)

        def describe(rows: slice, pool: Longs) -> Features:
            features = {
                "composed": (pool[..., None] == table[rows, None]).any(axis=2).astype(np.float32),
                "start_share": np.array([[each.start_share] for each in parts[rows]], np.float32),
                "end_share": np.array([[each.end_share] for each in parts[rows]], np.float32),
            }
            starts, ends = [each.start for each in parts[rows]], [each.end for each in parts[rows]]
            return features | {
                "start": _shared(starts, self._words[pool], Prefix.similarity),
                "end": _shared(ends, self._words[pool], Postfix.similarity),
                "head": _shared(ends, self._words[pool], Prefix.similarity),
            }

        return Proposals(padded(found, _PROPOSALS), describe)


def _shared(
    translations: Sequence[Sequence[str]], candidates: np.ndarray, letters: Callable[..., int]
) -> Floats:
    """Give each candidate the largest share of any of its word's translations that it has."""
    shares = []
    for nth in range(TRANSLATIONS_A_PART):
        own = [each[nth] if nth < len(each) else "" for each in translations]
        pairs = np.repeat(np.array(own, object), candidates.shape[1]), candidates.ravel()
        shared = cpdist(*pairs, scorer=letters).reshape(candidates.shape)
        shares.append(shared / np.array([[len(each) + 1] for each in own]))
    return np.asarray(np.max(shares, axis=0), np.float32)
