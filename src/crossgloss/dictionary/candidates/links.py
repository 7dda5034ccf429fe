"""Candidates from a table of linked words, each link with a few numbers."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import CandidateGenerator, Features, Proposals, padded
from crossgloss.dictionary.entry import Pair
from crossgloss.dictionary.lexicon import NONE, Lexicon
from crossgloss.dictionary.morphology.lemma_text import bare

_PROPOSALS = 12


class LinkTable(CandidateGenerator):
    """Links between word ids, with their `values`, which are ranked by `strength`.

    Args:
        sources: Each source word's id.
        columns: For each word of the target lexicon, the id that it has here, or `NONE`.
        offered: For each target id here, the lexicon's word to propose, or `NONE`.
        seen: How often each source word was met.

    Attributes:
        keys: Gives the names under which words are looked up.
    """

    def __init__(
        self,
        name: str,
        links: tuple[Longs, Longs],
        values: Features,
        sources: Mapping[str, int],
        columns: Longs,
        offered: Longs,
        seen: Longs,
    ) -> None:
        self.name, self._sources, self._columns = name, sources, columns
        self.keys: Callable[[Sequence[str]], Sequence[str]] = list
        self._seen: Floats = np.log1p(np.append(seen, 0)).astype(np.float32)
        keys = links[0] << 32 | links[1]
        order = np.argsort(keys)
        self._keys = np.append(keys[order], np.iinfo(np.int64).max)
        self._values = {key: np.append(each[order], np.float32(0)) for key, each in values.items()}
        usable = np.flatnonzero((offered[links[1]] != NONE) & (values["strength"] > 0))
        best = usable[np.lexsort((-values["strength"][usable], links[0][usable]))]
        self._ranked = offered[links[1][best]]
        self._firsts = links[0][best].searchsorted(np.arange(len(seen) + 1))

    def propose(self, words: Sequence[str], progress: Progress) -> Proposals:
        """Look the words up. A missing link has the values 0, and a word never met has NaN."""
        ids = np.array([self._sources.get(key, NONE) for key in self.keys(words)], np.int64)
        found = [
            () if at == NONE else self._ranked[self._firsts[at] : self._firsts[at + 1]]
            for at in ids.tolist()
        ]

        def describe(rows: slice, pool: Longs) -> Features:
            sources = ids[rows, None]
            wanted = sources << 32 | self._columns[pool]
            links = self._keys.searchsorted(wanted)
            links[self._keys[links] != wanted] = -1
            unmet = np.where(sources == NONE, np.float32(np.nan), np.float32(0))
            features = {key: each[links] + unmet for key, each in self._values.items()}
            best = features["strength"].max(axis=1, keepdims=True).clip(min=1e-6)
            return features | {"share": features["strength"] / best, "seen": self._seen[sources]}

        return Proposals(padded(found, _PROPOSALS), describe)


class ScoredPairs(LinkTable):
    """The simplest candidate generator: a list of word pairs, each with a score.

    Args:
        name: What `evidence` calls it.
        strength: A positive score, of about 1 when sure, for each pair of words in lower case.
        target: The target lexicon. A translation that it lacks is not proposed.
        more: Further features of the same pairs, by name.
    """

    def __init__(
        self,
        name: str,
        strength: Mapping[Pair, float],
        target: Lexicon,
        more: Mapping[str, Mapping[Pair, float]] | None = None,
    ) -> None:
        pairs = [pair for pair in strength if pair[1] in target.ids]
        sources = {word: at for at, word in enumerate(dict.fromkeys(word for word, _ in pairs))}
        rows = np.array([sources[word] for word, _ in pairs], np.int64)
        values = {
            key: np.array([scores[pair] for pair in pairs], np.float32)
            for key, scores in {"strength": strength, **(more or {})}.items()
        }
        links, own = (rows, target.indices(word for _, word in pairs)), np.arange(len(target.words))
        super().__init__(name, links, values, sources, own, own, np.bincount(rows))
        self.keys = lambda words: [word if word in sources else bare(word) for word in words]
        self.backs = "strength", 1e-9
