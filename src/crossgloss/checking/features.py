"""The features of a claim for the scorer: the numbers, names and terms that its evidence lacks."""

import re
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from scipy.special import logit

from crossgloss.checking.context import Query
from crossgloss.checking.passages import PassageIndex
from crossgloss.checking.retrieval import Retrieved
from crossgloss.core.arrays import Doubles
from crossgloss.nli.labels import CONTRADICTION, ENTAILMENT

CLAIM_FEATURES = (
    "entailment", "contradiction", "entailment_log_odds", "contradiction_log_odds",
    "missing_share", "missing_count", "missing_number", "missing_name", "unread_share",
    "shared_pairs", "best_share", "length",
)  # fmt: skip
WORD_FEATURES = (
    "content", "missing", "unread", "number", "name", "missing_number", "missing_name",
    "missing_nearby", "missing_around", "shared_pair", "position",
)  # fmt: skip

# A term that stands only further from what was read, in sentences, says nothing of the claim.
_VICINITY = 30
_SUREST = 1e-3
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class ClaimFeatures:
    """The `CLAIM_FEATURES` of a `claim`, and a row of `WORD_FEATURES` for each of its `words`."""

    claim: Doubles
    words: Doubles


def extract_features(
    index: PassageIndex, query: Query, retrieved: Retrieved, probabilities: dict[str, float]
) -> ClaimFeatures:
    """Compare a statement with the sentences that were read, and with those around them."""
    around = {
        near
        for row in retrieved.rows
        for near in range(max(row - _VICINITY, 0), min(row + _VICINITY + 1, len(index)))
        if index.document_ids[near] == index.document_ids[row]
    }
    read = set(chain.from_iterable(index.term_lists[row] for row in retrieved.rows))
    known = set(chain.from_iterable(index.term_lists[row] for row in around))
    known.update(query.context_terms)
    pairs = set(chain.from_iterable(pairwise(index.term_lists[row]) for row in around))

    tokens, terms = query.tokens, query.token_terms
    content = np.array([bool(own) for own in terms])
    missing = np.array([not known.issuperset(own) for own in terms])
    unread = np.array([not read.issuperset(own) for own in terms])
    number = np.array([any(map(_DIGIT.match, own)) for own in terms])
    name = content & [bool(at) and token.text[0].isupper() for at, token in enumerate(tokens)]
    paired = np.zeros(len(tokens))
    for left, right in pairwise(np.flatnonzero(content)):
        paired[[left, right]] += ((terms[left][-1], terms[right][0]) in pairs) / 2
    count = max(content.sum(), 1)
    entailment, contradiction = (
        probabilities.get(label, 0) for label in (ENTAILMENT, CONTRADICTION)
    )
    claim = [
        entailment,
        contradiction,
        *logit(np.clip([entailment, contradiction], _SUREST, 1 - _SUREST)),
        missing.sum() / count,
        np.log1p(missing.sum()),
        (missing & number).any(),
        (missing & name).any(),
        unread.sum() / count,
        paired.sum() / count,
        retrieved.share,
        np.log1p(count),
    ]
    words = [
        *(content, missing, unread, number, name, missing & number, missing & name),
        *(_smoothed(missing, reach) / _smoothed(content, reach).clip(min=1) for reach in (2, 5)),
        paired,
        np.linspace(0, 1, len(tokens)),
    ]
    return ClaimFeatures(np.array(claim, float), np.column_stack(words).astype(float))


def _smoothed(marks: np.ndarray, reach: int) -> Doubles:
    return np.convolve(marks.astype(float), np.ones(2 * reach + 1))[reach:-reach]
