"""Change single tokens of an analysed text, in one pass over it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from crossgloss.core.arrays import Ints, Longs, Mask
from crossgloss.dictionary.morphology.lemma_text import LemmaText
from crossgloss.dictionary.token_file import TokenFile

_DROPPED = -1


class Revision:
    """Collects changes to the tokens of a text. No position may be changed twice."""

    def __init__(self, text: LemmaText) -> None:
        self._text = text
        self._forms, self._lemmas, self._is_sure = list[str](), list[str](), list[bool]()
        self._has_capital = list[bool]()
        self._positions, self._ids = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]

    def reading(self, parts: Sequence[int], lemma: str, *, is_sure: bool = True) -> int:
        """Give an id to a new reading, with the forms of some old ones and another lemma."""
        text = self._text
        self._forms.append(" ".join([text.forms.words[text.forms.of[at]] for at in parts]))
        self._lemmas.append(lemma)
        self._is_sure.append(is_sure and text.is_sure[parts[0]])
        self._has_capital.append(text.has_capital[parts[0]])
        return len(text.is_sure) + len(self._lemmas) - 1

    def put(self, positions: Longs, ids: Longs) -> None:
        """Give some tokens other readings."""
        self._positions.append(positions)
        self._ids.append(ids)

    def finish(self) -> LemmaText:
        """Return the changed text."""
        text = self._text
        if not self._lemmas:
            return text
        tokens = TokenFile.of(self._blocks(), len(text.is_sure) + len(self._lemmas))
        return replace(
            text,
            forms=text.forms.extended(tokens, self._forms),
            lemmas=text.lemmas.extended(tokens, self._lemmas),
            is_sure=np.append(text.is_sure, self._is_sure),
            has_capital=np.append(text.has_capital, self._has_capital),
        )

    def _blocks(self) -> Iterator[tuple[Ints, Longs]]:
        order = (positions := np.concatenate(self._positions)).argsort()
        positions, ids = positions[order], np.concatenate(self._ids)[order]
        for start, old, ends in self._text.tokens.blocks():
            new, own = old.copy(), slice(*positions.searchsorted([start, start + len(old)]))
            new[positions[own] - start] = ids[own]
            yield new[new != _DROPPED], ends - np.flatnonzero(new == _DROPPED).searchsorted(ends)


def joined(text: LemmaText, phrases: Iterable[tuple[str, Longs]]) -> LemmaText:
    """Make one token of each row of a lemma's positions, unless an earlier row has one of them."""
    revision = Revision(text)
    is_taken: Mask = np.zeros(len(text.tokens), bool)
    for lemma, found in phrases:
        spans = found[~is_taken[found].any(axis=1)]
        spans = spans[spans[:, 0] > np.append(-1, spans[:-1, -1])]
        is_taken[spans] = True
        rows = list(map(tuple, text.tokens.ids[spans].tolist()))
        ids = {parts: revision.reading(parts, lemma) for parts in dict.fromkeys(rows)}
        revision.put(spans[:, 0], np.array([ids[parts] for parts in rows], np.int64))
        revision.put(spans[:, 1:].ravel(), np.full(spans[:, 1:].size, _DROPPED))
    return revision.finish()
