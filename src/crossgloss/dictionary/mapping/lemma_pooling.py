"""Group inflected forms under their headwords, and translate each group as one."""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.progress import Progress, batches
from crossgloss.dictionary.entry import Entry
from crossgloss.dictionary.mapping.mapping import Mapping
from crossgloss.dictionary.mapping.retrieval import log_rank
from crossgloss.dictionary.mapping.vocabulary import BLOCK_ROWS
from crossgloss.text.hunspell import Speller
from crossgloss.text.words import fold


def translate_lemmas(
    mapping: Mapping, words: Sequence[str] | None, speller: Speller, top: int, progress: Progress
) -> list[Entry]:
    """Return an entry for each headword of the source, or for the headwords of `words`."""
    source = mapping.source
    asked = list(dict.fromkeys([*source.words, *(words or ())]))
    headwords = find_headwords(asked, speller, source.vectors.row, progress)
    forms = defaultdict(list)
    for index, word in enumerate(source.words):
        forms[headwords[word]].append(index)
    wanted = list(forms if words is None else dict.fromkeys(headwords[word] for word in words))
    pooled = [headword for headword in wanted if headword in forms]
    entries = {
        e.source: e for e in mapping.translate([w for w in wanted if w not in forms], top=top)
    }
    counts = source.vectors.counts
    for block in batches(len(pooled), BLOCK_ROWS, progress, "Translating", "lemmas"):
        groups = [forms[headword] for headword in pooled[block]]
        queries = np.stack(
            [_pool(mapping, *pair) for pair in zip(pooled[block], groups, strict=True)]
        )
        ranked = mapping.candidates(queries, source.rows[[indices[0] for indices in groups]], top)
        for headword, indices, candidates in zip(pooled[block], groups, ranked, strict=True):
            entries[headword] = replace(
                mapping.entry(headword, candidates),
                frequency=None if counts is None else int(counts[source.rows[indices]].sum()),
                forms=tuple(source.words[index] for index in indices),
            )
    if words is None:
        wanted.sort(key=lambda headword: -(entries[headword].frequency or 0))
    return [entries[headword] for headword in wanted]


def find_headwords(
    words: Sequence[str], speller: Speller, rank: Callable[[str], int | None], progress: Progress
) -> dict[str, str]:
    """Give each word its headword: itself if it is a stem, or else its most frequent stem.

    Some Hunspell dictionaries offer roots that are no words, so a stem must be well spelt.
    """
    stems = speller.stems(words, progress)
    real = speller.accepted(list({stem: None for found in stems.values() for stem in found}))

    def stem_rank(stem: str) -> int:
        row = rank(stem)
        return sys.maxsize if row is None else row

    headwords = {}
    for word, found in stems.items():
        offered = [stem for stem in found if stem in real]
        own = [stem for stem in offered if fold(stem) == fold(word)]
        headwords[word] = min(own or offered, key=stem_rank, default=word)
    return headwords


def _pool(mapping: Mapping, headword: str, indices: list[int]) -> Floats:
    """Average the forms' projections. The headword's own form weighs twice all the others."""
    images = mapping.projections[0](mapping.source.at(np.array(indices)))
    # By Zipf's law this goes with the square root of a form's frequency.
    weights = np.exp(-log_rank(mapping.source.rows[indices]) / 2)
    own = np.array([fold(mapping.source.words[index]) == fold(headword) for index in indices])
    if own.any() and not own.all():
        weights[own] *= 2 * weights[~own].sum() / weights[own].sum()
    return np.asarray(weights @ images / weights.sum(), np.float32)
