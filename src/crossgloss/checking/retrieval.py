"""Retrieve the evidence for a claim: BM25 and the encoder, fused, up to the model's budget.

`benchmarks/evidence_recall.py` measures what each constant is worth.
"""

import re
from collections.abc import Sequence

import numpy as np

from crossgloss.checking.context import Query
from crossgloss.checking.passages import Passages, heading_of
from crossgloss.checking.premises import Premise, share_a_section, write_premise
from crossgloss.core.arrays import Doubles, Longs

# BM25's k1 and b. A sentence seldom repeats a term, so each counts once.
_SATURATION, _LENGTH_SHARE = 1.2, 0.4
# Beside the 1 of a sentence's own terms: its meaning, and the terms of the sentences around it.
MEANING_WEIGHT = 0.5
SURROUNDINGS_WEIGHT = 1.0
# A term of the surroundings fades by this for each sentence between.
FADING = 0.85
# A sentence with less than this share of the best one's score only distracts, and takes time.
LEAST_SHARE = 0.35

_CANDIDATES = 60
# A model is given the sentence before wherever that may help, and a reader only where it must.
OPENING_PRONOUN = re.compile(r"(?:he|she|it|they|his|her|its|their)\b", re.IGNORECASE)
_PRONOUN = re.compile(
    r".{0,24}\b(?:he|she|it|they|this|these|those)\b|(?:his|her|its|their|such|that)\b",
    re.IGNORECASE,
)


def retrieve(passages: Passages, query: Query, among: Longs | None = None) -> Premise:
    """Choose what the model reads, `among` some rows or all. It depends on no other claim."""
    among = np.arange(len(passages)) if among is None else among
    room = passages.budget.beside(query.hypothesis)

    def fits(rows: Sequence[int]) -> bool:
        return passages.budget.count(write_premise(passages, rows, query).text) <= room

    if len(among) <= _CANDIDATES and (not len(among) or fits(among.tolist())):
        return write_premise(passages, among.tolist(), query)
    matches, others = scores(passages, query)
    totals = matches.sum(axis=0) + others
    ranked = among[np.argsort(-totals[among], kind="stable")]
    candidates = without_repeats(passages, ranked)
    least, matches, chosen = (
        LEAST_SHARE * totals[candidates[0]],
        matches[:, candidates],
        list[int](),
    )
    gains, is_open = totals[candidates], np.ones(len(candidates), bool)
    while (gains := np.where(is_open, gains, -1)).max() > least or (not chosen and is_open.any()):
        best = int(gains.argmax())
        is_open[best] = False
        alone = [row for row in with_its_context(passages, candidates[best]) if row not in chosen]
        if fits(chosen + alone) or (not chosen and fits(alone := [candidates[best]])):
            chosen += alone
            # A term that has been found earns no other sentence a place.
            matches[matches[:, best] > 0] = 0
            gains = matches.sum(axis=0) + others[candidates]
    return write_premise(passages, chosen, query)


def scores(passages: Passages, query: Query) -> tuple[Doubles, Doubles]:
    """Score the rows: by BM25 for each of the claim's terms, and by meaning and surroundings."""
    wanted = dict.fromkeys(passages.terms(query.hypothesis, query.language))
    whole = sum(map(passages.weight, wanted))
    lengths = 1 + _LENGTH_SHARE * (passages.lengths / max(passages.lengths.mean(), 1) - 1)
    saturated = (_SATURATION + 1) / (_SATURATION * lengths + 1)
    matches, around = np.zeros((len(wanted), len(passages))), np.zeros(len(passages))
    for at, term in enumerate(wanted):
        if len(rows := passages.rows_with(term)):
            weight = passages.weight(term) / whole
            matches[at, rows] = weight * saturated[rows]
            around += weight * _nearness(passages, rows)
    # Encoders differ in their range of cosines, so each is placed between the usual and the best.
    cosines = passages.cosines(query.hypothesis)
    excess = (cosines - np.median(cosines)).clip(min=0)
    meaning = excess / (excess.max() or 1)
    return matches, MEANING_WEIGHT * meaning + SURROUNDINGS_WEIGHT * around


def with_its_context(
    passages: Passages, row: int, pronoun: re.Pattern[str] = _PRONOUN
) -> list[int]:
    """List a row with what it cannot be read without: its question, its answer or its noun."""
    wording, rows = passages.sentences[row].wording, [row]
    if share_a_section(passages, row - 1, row) and (
        pronoun.match(wording) or _asks(passages.sentences[row - 1].wording)
    ):
        rows.insert(0, row - 1)
    is_last = passages.document_ids[row + 1 : row + 2].tolist() != [passages.document_ids[row]]
    return [*rows, row + 1] if _asks(wording) and not is_last else rows


def _asks(sentence: str) -> bool:
    return sentence.endswith(("?", "？"))


def _nearness(passages: Passages, rows: Longs) -> Doubles:
    """Give each row `FADING` to the power of its distance from the nearest of `rows`."""
    every = np.arange(len(passages))
    after = rows.searchsorted(every)
    nearest = rows[np.stack([after - 1, after]).clip(0, len(rows) - 1)]
    is_beside = passages.document_ids[nearest] == passages.document_ids
    return np.asarray((is_beside * FADING ** np.abs(nearest - every)).max(axis=0))


def without_repeats(passages: Passages, order: Longs) -> list[int]:
    """Take the first rows of an order, and of those that say the same only one."""
    rows: dict[object, int] = {}
    for row in order[: 10 * _CANDIDATES].tolist():
        said = (passages.sentences[each] for each in with_its_context(passages, row))
        rows.setdefault(tuple((heading_of(each), each.wording.lower()) for each in said), row)
    return list(rows.values())[:_CANDIDATES]
