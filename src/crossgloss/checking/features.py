"""Compare a claim with its evidence: which sentence decided, and what the evidence lacks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from scipy.special import logit

from crossgloss.checking.context import Query
from crossgloss.checking.passages import Passages
from crossgloss.checking.premises import Premise
from crossgloss.checking.retrieval import scores
from crossgloss.core.arrays import Doubles, Floats
from crossgloss.nli.labels import CONTRADICTION, ENTAILMENT
from crossgloss.text.quantities import find_quantities
from crossgloss.text.words import tokenize

CLAIM_FEATURES = (
    "entailment", "contradiction", "denial", "length", "missing_number",
    "missing_name", "missing_count", "deciding_share", "unrelated", "denied_share",
    "dropped_hedge",
)  # fmt: skip
WORD_FEATURES = (
    "content", "number", "name", "position", "missing_number", "missing_name",
    "missing", "unread", "missing_nearby", "missing_around", "shared_pair",
)  # fmt: skip
SAME_LANGUAGE = CLAIM_FEATURES[5:] + WORD_FEATURES[5:]
"""The features that mean nothing when the evidence is in another language."""

# A term that stands further from the deciding sentence, in sentences, says nothing of the claim.
_VICINITY = 30
_SUREST = 1e-4
_HEDGE = re.compile(
    r"\b(?:may(?! \d)|might|could|perhaps|possibl[ey]|probabl[ey]|likely|allegedl?y?|reportedly"
    r"|suspect(?:s|ed)|(?:appears?|seems?|thought|believed|expected) to"
    r"|if|unless|except|only when|provided that|as long as|subject to|apart from)\b",
    re.IGNORECASE,
)
_SOFTENED = re.compile(
    rf"{_HEDGE.pattern}|\b(?:can|should|would|when|only|some\w*)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class ClaimFeatures:
    """The `CLAIM_FEATURES` of a `claim`, and a row of `WORD_FEATURES` for each of its `words`.

    A claim `is_crossed` if the sentence that decided is in another language, and it
    `has_slip` if that sentence has one of its figures with another value, as 2.5 m for 2.5 km.
    """

    claim: Doubles
    words: Doubles
    is_crossed: bool
    has_slip: bool


def deciding_row(passages: Passages, query: Query, premise: Premise, affinity: Floats) -> int:
    """Find the sentence whose states the claim's words took after, or else the best retrieved."""
    if not affinity.size:
        matches, others = scores(passages, query)
        return max(premise.rows, key=(matches.sum(axis=0) + others).__getitem__)
    own = tokenize(query.hypothesis)
    terms = passages.terms.of_tokens(query.hypothesis, own, query.language)
    weights = np.array([bool(each) for each in terms]) + 0.01
    places = np.searchsorted(premise.ends, [t.start for t in tokenize(premise.text)], "right")
    held = {at: weights @ affinity[:, places == at].max(axis=1) for at in np.unique(places)}
    return premise.rows[int(max(held, key=held.__getitem__))]


def extract_features(
    passages: Passages, query: Query, premise: Premise, row: int, probabilities: Mapping[str, float]
) -> ClaimFeatures:
    """Compare a statement with what was read, and with the sentences around the deciding `row`."""
    nearby = range(max(row - _VICINITY, 0), min(row + _VICINITY + 1, len(passages)))
    around = [r for r in nearby if passages.document_ids[r] == passages.document_ids[row]]
    read = {*passages.terms(premise.text, query.language)}
    read.update(chain.from_iterable(passages.term_lists[r] for r in premise.rows))
    known = read.union(*(passages.term_lists[r] for r in around))
    pairs = {pair for r in {*around, *premise.rows} for pair in pairwise(passages.term_lists[r])}

    sentence = query.statement.normalised
    tokens = tokenize(sentence)
    terms = passages.terms.of_tokens(sentence, tokens, query.language)
    content = np.array([bool(own) for own in terms])
    missing, unread, undecided = (
        np.array([not held.issuperset(own) for own in terms])
        for held in (known, read, set(passages.term_lists[row]))
    )
    number = np.array([any(term[0].isdigit() for term in own) for own in terms])
    name = content & [bool(at) and token.text[0].isupper() for at, token in enumerate(tokens)]
    name &= query.language != "de"  # German gives every noun a capital.
    paired = np.zeros(len(tokens))
    for left, right in pairwise(np.flatnonzero(content)):
        paired[[left, right]] += ((terms[left][-1], terms[right][0]) in pairs) / 2
    count = max(content.sum(), 1)
    share = 1 - undecided.sum() / count
    entailment = probabilities[ENTAILMENT]
    contradiction = probabilities.get(CONTRADICTION, (1 - entailment) / 2)
    denial = contradiction / max(1 - entailment, _SUREST)
    drops_a_hedge = _HEDGE.search(passages.sentences[row].wording) and not _SOFTENED.search(
        sentence
    )
    claim = [
        *logit(np.clip([entailment, contradiction, denial], _SUREST, 1 - _SUREST)),
        np.log1p(count),
        (missing & number).any(),
        (missing & name).any(),
        np.log1p(missing.sum()),
        share,
        not share,
        # The model's doubt counts the more where the claim has that very sentence's words.
        share * contradiction,
        share * (1 - entailment) * bool(drops_a_hedge),
    ]
    words = [
        *(content, number, name, np.linspace(0, 1, len(tokens)), missing & number, missing & name),
        *(missing, unread),
        *(_summed(missing, reach) / _summed(content, reach).clip(min=1) for reach in (2, 5)),
        paired,
    ]
    is_crossed = passages.language(row) != query.language
    arrays = np.array(claim, float), np.column_stack(words).astype(float)
    return ClaimFeatures(*arrays, is_crossed, _has_slip(passages, query, premise, row))


def _has_slip(passages: Passages, query: Query, premise: Premise, row: int) -> bool:
    read = list(find_quantities(premise.text, query.language))
    deciding = list(find_quantities(passages.sentences[row].wording, passages.language(row)))
    return any(
        any(map(own.is_slip_for, deciding)) and not any(map(own.equals, read))
        for own in find_quantities(query.statement.normalised, query.language)
    )


def _summed(marks: np.ndarray, reach: int) -> Doubles:
    return np.convolve(marks.astype(float), np.ones(2 * reach + 1))[reach:-reach]
