"""Translate the parts of compounds and the stems of derived words, and put the parts together."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from crossgloss.dictionary.entry import by_source
from crossgloss.dictionary.inputs import Inputs
from crossgloss.dictionary.morphology.lemma_text import LemmaText, bare

TRANSLATIONS_A_PART = 3

_SHORTEST_PART = 2
_WEAKEST_LINK = 0.05


class Parts(NamedTuple):
    """The translations of a word's longest known `start`, and of its longest known `end`."""

    start: Sequence[str]
    end: Sequence[str]
    start_share: float
    end_share: float


class PartTranslator:
    """Knows the words that the seeds or the parallel text translate."""

    def __init__(self, inputs: Inputs) -> None:
        aligned = (
            inputs.links["lemmas"].best(TRANSLATIONS_A_PART, _WEAKEST_LINK) if inputs.links else {}
        )
        seeds = by_source(inputs.seeds)
        self._known = {
            word: [*dict.fromkeys([*aligned.get(word, ()), *seeds.get(word, ())])][
                :TRANSLATIONS_A_PART
            ]
            for word in aligned.keys() | seeds.keys()
        }

    def __call__(self, key: str) -> Parts:
        """Split a word or a phrase."""
        word, known = bare(key), self._known
        lengths = range(len(word) - 1, _SHORTEST_PART - 1, -1)
        end = next((word[-n:] for n in lengths if n < len(word) - 1 and word[-n:] in known), "")
        start = next((word[:n] for n in lengths if word[:n] in known), "")
        shares = (len(part) / max(len(word), 1) for part in (start, end))
        return Parts(known.get(start, ()), known.get(end, ()), *shares)

    def composed(self, key: str) -> Iterator[str]:
        """Join the translations of a compound's two parts, in every way that a language may."""
        parts = self(key)
        if parts.start_share + parts.end_share > 0.8:
            for first, last in product(parts.start, parts.end):
                yield from (first + last, f"{first}-{last}", f"{first} {last}", f"{last} {first}")


def attested_pairs(phrases: Iterable[str], text: LemmaText) -> list[str]:
    """Keep the phrases of two words that a text has. The second may be inflected there."""
    forms, lemmas = text.forms.ids, text.lemmas.ids
    keys = {
        phrase: forms[first] << 32 | lemmas[last]
        for phrase in phrases
        for first, _, last in [phrase.partition(" ")]
        if first in forms and last in lemmas
    }
    wanted = np.array(list(keys.values()), np.int64)
    opens, closes = (
        np.isin(text.forms.of, wanted >> 32),
        np.isin(text.lemmas.of, wanted & 0xFFFFFFFF),
    )
    is_met = np.zeros(len(wanted), bool)
    for _, ids, _ in text.tokens.blocks():
        at = np.flatnonzero(opens[ids[:-1]] & closes[ids[1:]])
        met = text.forms.of[ids[at]].astype(np.int64) << 32 | text.lemmas.of[ids[at + 1]]
        is_met |= np.isin(wanted, met)
    return list(compress(keys, is_met))
