"""Evidence that lists pairs of words, each with a few numbers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import NONE, Features, padded
from crossgloss.text.lemmas import Lemmatizer

_PROPOSALS = 12


class LinkTable:
    """Numbered words on both sides, and the `values` of their links. The first value ranks them.

    Args:
        sources: Each source word's number.
        columns: For each of the ranker's targets, the number that it has here, or `NONE`.
        offered: For each target number here, the ranker's target to propose, or `NONE`.
        seen: How often each source word was met.
        lemmatize: Looks a word up by its lemma, if given.
    """

    def __init__(
        self,
        name: str,
        links: tuple[Longs, Longs],
        values: Mapping[str, Floats],
        sources: Mapping[str, int],
        columns: Longs,
        offered: Longs,
        seen: Floats,
        lemmatize: Lemmatizer | None = None,
    ) -> None:
        self.name, self.columns, self.seen = name, columns, seen
        self._sources, self._lemmatize = sources, lemmatize
        keys = links[0] << 32 | links[1]
        order = np.argsort(keys)
        self.keys = np.append(keys[order], np.iinfo(np.int64).max)
        self.values = {key: np.append(each[order], np.float32(0)) for key, each in values.items()}
        usable = np.flatnonzero(offered[links[1]] != NONE)
        best = usable[np.lexsort((-next(iter(values.values()))[usable], links[0][usable]))]
        self._ranked = offered[links[1][best]]
        self._firsts = links[0][best].searchsorted(np.arange(len(seen) + 1))

    def consider(self, words: Sequence[str], progress: Progress) -> "Linked":
        """Look the words up."""
        keys = self._lemmatize(words) if self._lemmatize else words
        rows = [self._sources.get(key, NONE) for key in keys]
        found = [
            () if row == NONE else self._ranked[self._firsts[row] : self._firsts[row + 1]]
            for row in rows
        ]
        return Linked(self, np.array(rows, np.int64), padded(found, _PROPOSALS))  # type: ignore[arg-type]

    def without(self, words: Collection[str]) -> "LinkTable":
        """The links owe nothing to the seeds."""
        return self


@dataclass(frozen=True, eq=False)
class Linked:
    """What a table of links thinks of some words."""

    table: LinkTable
    rows: Longs
    proposals: Longs

    def describe(self, rows: slice, pool: Longs) -> Features:
        """Return each link's values: 0 for no link, and NaN for a word that was never met."""
        table, sources = self.table, self.rows[rows, None]
        keys = sources << 32 | table.columns[pool]
        places = table.keys.searchsorted(keys)
        places[table.keys[places] != keys] = -1
        unmet = np.where(sources == NONE, np.float32(np.nan), np.float32(0))
        found = {f"{table.name}.{key}": each[places] + unmet for key, each in table.values.items()}
        strength = next(iter(found.values()))
        best = strength.max(axis=1, keepdims=True).clip(min=1e-6)
        seen = np.log1p(np.append(table.seen, 0)[sources]).astype(np.float32)
        return found | {f"{table.name}.share": strength / best, f"{table.name}.seen": seen}
