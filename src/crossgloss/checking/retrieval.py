"""Retrieve the sentences of the evidence that together cover a claim."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d

from crossgloss.checking.claims import Statement
from crossgloss.checking.context import Query, decontextualise
from crossgloss.checking.passages import PassageIndex, heading_of
from crossgloss.core.arrays import Doubles, Longs

# A term counts this much once a chosen sentence holds it, and if only the context has it.
_COVERED_WEIGHT = 0.25
_CONTEXT_WEIGHT = 0.25
# Unrelated sentences reach this cosine, so only the excess counts.
_UNRELATED_COSINE = 0.25
_MEANING_WEIGHT = 0.5
_LEAST_GAIN = 0.06
# A sentence is on a topic if those this near to it hold the topic's terms.
_REACH = 8
_CANDIDATES = 60
# A sentence with this share of the claim's terms may speak for or against it alone.
_TOP_SENTENCE_SHARE = 0.5
_TOP_SENTENCES = 3
_FEW_SENTENCES = 12
_OPEN_SHARE = 0.25
_SENTENCES_SURROUNDED = 3


@dataclass(frozen=True)
class Retrieved:
    """The evidence for one claim, as rows of the index.

    Attributes:
        rows: What the model reads, in the order in which it was chosen.
        top_sentences: Sentences that each hold most of the claim, the best first.
        share: The best sentence's share of the claim's terms, by weight.
        cosine: The nearest chosen sentence's cosine to the claim.
        prose: Where rows of a record crowd out its prose, that prose, for a second reading.
    """

    rows: tuple[int, ...]
    top_sentences: tuple[int, ...]
    share: float
    cosine: float
    prose: tuple[int, ...] = ()


def retrieve(
    index: PassageIndex, statements: Sequence[Statement], text: str, question: str | None
) -> Iterator[tuple[Query, Retrieved]]:
    """Find the evidence for each of a text's statements."""
    topic, budget = _topic(index, index.terms(f"{text} {question or ''}")), index.budget
    for query in decontextualise(statements, question, index.terms, budget.fits_claim):
        yield query, _retrieve(index, query, topic, budget.beside(query.hypothesis))


def _topic(index: PassageIndex, terms: Iterable[str]) -> Doubles:
    """Say from 0 to 1 how much of some terms the surroundings of each sentence hold."""
    held = np.zeros(len(index))
    # A gap between documents keeps one's terms from reaching into the next.
    positions = np.arange(len(index)) + _REACH * index.document_ids
    for term in sorted(set(terms)):
        if len(rows := index.rows_with(term)):
            marks = np.zeros(positions[-1] + 1, np.uint8)
            marks[positions[rows]] = 1
            held += index.weight(term) * maximum_filter1d(marks, 2 * _REACH + 1)[positions]
    return np.asarray(held / held.max()) if held.any() else np.ones(len(index))


def _retrieve(index: PassageIndex, query: Query, topic: Doubles, budget: int) -> Retrieved:
    """Add the sentence that covers most of what is still open, until the `budget` is used.

    `topic` is that of the whole text. It keeps out sentences that share a word by chance.
    """
    own = dict.fromkeys(query.terms, 1.0)
    wanted = dict.fromkeys(query.context_terms, _CONTEXT_WEIGHT) | own
    weights = np.array([weight * index.weight(term) for term, weight in wanted.items()])
    weights /= sum(map(index.weight, own)) or 1
    holds = np.zeros((len(wanted), len(index)), bool)
    for at, term in enumerate(wanted):
        holds[at, index.rows_with(term)] = True
    is_own = np.array([term in own for term in wanted], bool)
    cosines = index.cosines(query.hypothesis)
    meaning = _MEANING_WEIGHT * (cosines - _UNRELATED_COSINE).clip(min=0)
    near = _topic(index, query.terms)
    # The claim's own topic counts only as far as its best sentence is good.
    shares = weights[is_own] @ holds[is_own]
    trust = np.maximum(topic, near * shares.max()) ** 2
    order = np.argsort(-(weights @ holds + meaning) * trust, kind="stable")[: 10 * _CANDIDATES]
    candidates = _without_repeats(index, order)[:_CANDIDATES]

    chosen = _Selection(index, budget)
    for row in candidates[:1] if shares.any() or meaning.any() else ():
        chosen.add(row)
    while chosen.rows:
        open_weights = weights * _COVERED_WEIGHT ** holds[:, chosen.rows].sum(axis=1)
        gains = (open_weights @ holds[:, candidates] + meaning[candidates]) * trust[candidates]
        ranked = np.argsort(-gains, kind="stable")[: (gains >= _LEAST_GAIN).sum()]
        if not any(map(chosen.add, candidates[ranked])):
            break
    if weights[is_own] @ ~holds[is_own][:, chosen.rows].any(axis=1) > _OPEN_SHARE:
        # What is still open may be there in other words.
        for row in _surroundings(index, chosen.rows):
            chosen.add(row)
    if not chosen.rows and len(index) <= _FEW_SENTENCES:
        for row in range(len(index)):
            chosen.add(row)
    counts = holds[is_own][:, candidates].sum(axis=0) / max(len(own), 1)
    return Retrieved(
        tuple(chosen.rows),
        tuple(candidates[counts >= _TOP_SENTENCE_SHARE][:_TOP_SENTENCES].tolist()),
        float(shares[chosen.rows].max(initial=0)),
        float(cosines[chosen.rows].max(initial=0)),
        _crowded_prose(index, chosen.rows, cosines + shares, budget),
    )


def _crowded_prose(
    index: PassageIndex, rows: Sequence[int], merits: Doubles, budget: int
) -> tuple[int, ...]:
    """Choose the prose of a record whose rows were retrieved, since it may use other words."""
    tabled = next((row for row in rows if index.sentences[row].kind == "row"), None)
    if tabled is None:
        return ()
    near = range(max(tabled - _CANDIDATES, 0), min(tabled + _CANDIDATES, len(index)))
    own = (row for row in near if index.document_ids[row] == index.document_ids[tabled])
    prose, chosen = (
        [r for r in own if index.sentences[r].kind == "prose"],
        _Selection(index, budget),
    )
    for row in [*sorted(prose, key=lambda row: -merits[row]), *rows]:
        chosen.add(row)
    return () if set(chosen.rows) <= set(rows) else tuple(chosen.rows)


def runs_of(index: PassageIndex, rows: Iterable[int]) -> list[list[int]]:
    """Group rows that follow each other under the same headings, in the evidence's order."""
    runs: list[list[int]] = []
    for row in sorted(rows):
        if runs and runs[-1][-1] == row - 1 and _share_a_section(index, row - 1, row):
            runs[-1].append(row)
        else:
            runs.append([row])
    return runs


def premise_of(index: PassageIndex, rows: Collection[int]) -> str:
    """Write sentences out for the model, with their headings wherever those change."""
    parts, current = [], ""
    for row in sorted(rows):
        sentence = index.sentences[row]
        heading = heading_of(sentence)
        if heading and heading != current:
            parts.append(f"{heading}:")
        current = heading
        parts.append(sentence.wording + "." * sentence.wording[-1].isalnum())
    return " ".join(parts)


class _Selection:
    def __init__(self, index: PassageIndex, budget: int) -> None:
        self.rows: list[int] = []
        self._index, self._budget = index, budget

    def add(self, row: int) -> bool:
        """Take a sentence if it fits, and with a pronoun the one before it too."""
        index, row = self._index, int(row)
        if row in self.rows or (self.rows and not self._fits([row])):
            return False
        self.rows.append(row)
        leans = index.terms.opens_with_pronoun(index.sentences[row].wording)
        is_free = row > 0 and row - 1 not in self.rows and _share_a_section(index, row - 1, row)
        if leans and is_free and self._fits([row - 1]):
            self.rows.append(row - 1)
        return True

    def _fits(self, more: Sequence[int]) -> bool:
        premise = premise_of(self._index, [*self.rows, *more])
        return self._index.budget.count(premise) <= self._budget


def _surroundings(index: PassageIndex, rows: Sequence[int]) -> list[int]:
    """List the opening of the best sentence's document, and the best sentences' neighbours."""
    opening = [int(index.document_ids.searchsorted(index.document_ids[row])) for row in rows[:1]]
    return [first for first in opening if rows[0] - first <= 2 * _REACH] + [
        row + step
        for step in (-1, 1)
        for row in rows[:_SENTENCES_SURROUNDED]
        if 0 <= row + step < len(index) and _share_a_section(index, row, row + step)
    ]


def _share_a_section(index: PassageIndex, first: int, second: int) -> bool:
    same_headings = index.sentences[first].headings == index.sentences[second].headings
    return bool(index.document_ids[first] == index.document_ids[second]) and same_headings


def _without_repeats(index: PassageIndex, order: Longs) -> Longs:
    """Keep the first of the sentences that say the same wherever they stand."""
    rows: dict[object, int] = {}
    for row in order.tolist():
        wording = index.sentences[row].wording
        words = heading_of(index.sentences[row]), wording.lower().lstrip("0123456789 ")
        rows.setdefault(row if index.terms.opens_with_pronoun(wording) else words, row)
    return np.array(list(rows.values()))
