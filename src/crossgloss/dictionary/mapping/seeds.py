"""Match word pairs to two vocabularies, and account for those that do not match."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Longs, Mask
from crossgloss.dictionary.entry import Pair
from crossgloss.dictionary.mapping.vocabulary import Vocabulary
from crossgloss.text.words import fold

_REASONS = {
    "phrase": "phrases with no vector",
    "source_unknown": "with no vector for the source word",
    "target_unknown": "with no vector for the target word",
    "filtered": "with a word that was filtered out",
    "repeated": "repeats in other capitals",
    "beyond_max_seeds": "beyond the cap on seed words",
}


@dataclass(frozen=True)
class SeedReport:
    """How many of the given `pairs` were `usable`, for how many source `words`, and why not."""

    pairs: int
    usable: int
    words: int
    unusable: Mapping[str, int]

    def __str__(self) -> str:
        reasons = ", ".join(f"{count:,} {_REASONS[key]}" for key, count in self.unusable.items())
        summary = f"{self.usable:,} of {self.pairs:,} seed pairs are usable"
        return f"{summary} ({self.words:,} source words)" + (f"; {reasons}" if reasons else "")


@dataclass(frozen=True, eq=False)
class Seeds:
    """Pairs of indices in two vocabularies. A word's translations keep the order of their file."""

    sources: Longs
    targets: Longs

    @classmethod
    def of(cls, indices: Iterable[tuple[int, int]]) -> "Seeds":
        """Gather pairs of indices, without repeats."""
        pairs = np.array(list(dict.fromkeys(indices)), np.int64).reshape(-1, 2)
        return cls(pairs[:, 0].copy(), pairs[:, 1].copy())

    @property
    def words(self) -> Longs:
        """The distinct source indices, the most frequent word first."""
        return np.unique(self.sources)

    def pairs(self) -> list[tuple[int, int]]:
        """List the pairs of indices."""
        return list(zip(self.sources.tolist(), self.targets.tolist(), strict=True))

    def where(self, chosen: Mask | Longs) -> "Seeds":
        """Keep the pairs that a mask or an index picks."""
        return Seeds(self.sources[chosen], self.targets[chosen])

    def without(self, words: Longs) -> "Seeds":
        """Leave out every pair of the given source indices."""
        return self.where(~np.isin(self.sources, words))

    def first_translations(self) -> "Seeds":
        """Keep only the first translation of each source word."""
        return self.where(np.unique(self.sources, return_index=True)[1])

    def translations(self, target: Vocabulary) -> dict[int, set[str]]:
        """Give each source index its translations, in lower case."""
        found = defaultdict(set)
        for source, index in self.pairs():
            found[source].add(fold(target.words[index]))
        return dict(found)

    def __add__(self, other: "Seeds") -> "Seeds":
        return Seeds.of(self.pairs() + other.pairs())

    def __len__(self) -> int:
        return len(self.sources)


def match_seeds(
    pairs: Sequence[Pair], source: Vocabulary, target: Vocabulary, max_seeds: int | None = None
) -> tuple[Seeds, SeedReport]:
    """Find the pairs with both words known, for the `max_seeds` most frequent source words."""
    matched: dict[tuple[int, int], None] = {}
    unusable: Counter[str] = Counter()
    for pair in pairs:
        left, right = source.index(pair[0]), target.index(pair[1])
        if left is None:
            unusable[_why_unknown(pair[0], source, "source")] += 1
        elif right is None:
            unusable[_why_unknown(pair[1], target, "target")] += 1
        elif (left, right) in matched:
            unusable["repeated"] += 1
        else:
            matched[left, right] = None
    seeds = Seeds.of(matched)
    if max_seeds is not None:
        seeds = seeds.without(seeds.words[max_seeds:])
        unusable["beyond_max_seeds"] = len(matched) - len(seeds)
    return seeds, SeedReport(len(pairs), len(seeds), len(seeds.words), dict(+unusable))


def _why_unknown(word: str, vocabulary: Vocabulary, side: str) -> str:
    if word in vocabulary.vectors:
        return "filtered"
    return "phrase" if " " in word else f"{side}_unknown"


def identical_seeds(source: Vocabulary, target: Vocabulary) -> Seeds:
    """Pair the words that are spelt alike in both languages."""
    twins = enumerate(map(target.index, source.words))
    return Seeds.of((index, twin) for index, twin in twins if twin is not None)


def mark_right(indices: Longs, target: Vocabulary, translations: Sequence[Collection[str]]) -> Mask:
    """Mark the candidates, (words, k), that are among their word's lower-case translations."""
    marks = [
        [fold(target.words[index]) in right for index in found]
        for found, right in zip(indices.tolist(), translations, strict=True)
    ]
    return np.array(marks, bool).reshape(indices.shape)
