"""Plain signs that a claim goes beyond its evidence: the numbers, names and terms that it lacks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from crossgloss.checking.context import WordedClaim
from crossgloss.checking.passages import PassageIndex
from crossgloss.checking.retrieval import Gathered
from crossgloss.core.arrays import Doubles
from crossgloss.nli.labels import CONTRADICTION, ENTAILMENT
from crossgloss.text.words import Token, tokenize

CLAIM_SIGNS = (
    "entailment", "contradiction", "entailment_log_odds", "contradiction_log_odds",
    "missing_share", "missing_count", "missing_number", "missing_name", "unread_share",
    "shared_pairs", "best_share", "length",
)  # fmt: skip
WORD_SIGNS = (
    "content", "missing", "unread", "number", "name", "missing_number", "missing_name",
    "missing_nearby", "missing_around", "shared_pair", "position",
)  # fmt: skip

# A term that stands only further from what was read, in sentences, says nothing of the claim.
_VICINITY = 30
_SUREST = 1e-3
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Signs:
    """`claim` has a value for each of `CLAIM_SIGNS`, and `words` each token's `WORD_SIGNS`."""

    claim: Doubles
    words: Doubles
    tokens: Sequence[Token]


def find_signs(
    index: PassageIndex, query: WordedClaim, gathered: Gathered, chances: dict[str, float]
) -> Signs:
    """Compare a statement with the sentences that were read, and with those around them."""
    around = {
        near
        for row in gathered.rows
        for near in range(max(row - _VICINITY, 0), min(row + _VICINITY + 1, len(index)))
        if index.owners[near] == index.owners[row]
    }
    read = set(chain.from_iterable(index.term_lists[row] for row in gathered.rows))
    known = set(chain.from_iterable(index.term_lists[row] for row in around))
    known.update(index.terms(query.context))
    pairs = set(chain.from_iterable(pairwise(index.term_lists[row]) for row in around))

    tokens = tokenize(query.statement.wording)
    terms = _terms_of(tokens, index)
    content = np.array([bool(own) for own in terms])
    missing = np.array([not known.issuperset(own) for own in terms])
    unread = np.array([not read.issuperset(own) for own in terms])
    number = np.array([any(map(_DIGIT.match, own)) for own in terms])
    name = content & [bool(at) and token.text[0].isupper() for at, token in enumerate(tokens)]
    paired = np.zeros(len(tokens))
    for left, right in pairwise(np.flatnonzero(content)):
        paired[[left, right]] += ((terms[left][-1], terms[right][0]) in pairs) / 2
    count = max(content.sum(), 1)
    entailment, contradiction = (chances.get(label, 0) for label in (ENTAILMENT, CONTRADICTION))
    claim = [
        entailment,
        contradiction,
        _log_odds(entailment),
        _log_odds(contradiction),
        missing.sum() / count,
        np.log1p(missing.sum()),
        (missing & number).any(),
        (missing & name).any(),
        unread.sum() / count,
        paired.sum() / count,
        gathered.share,
        np.log1p(count),
    ]
    words = [
        *(content, missing, unread, number, name, missing & number, missing & name),
        *(_smoothed(missing, reach) / _smoothed(content, reach).clip(min=1) for reach in (2, 5)),
        paired,
        np.linspace(0, 1, len(tokens)),
    ]
    return Signs(np.array(claim, float), np.column_stack(words).astype(float), tokens)


def _terms_of(tokens: Sequence[Token], index: PassageIndex) -> list[list[str]]:
    """The parts of `1,200,000` all get the whole number's term."""
    terms = [index.terms(token.text) for token in tokens]
    first = 0
    for at in range(2, len(tokens)):
        before, comma, group = tokens[at - 2 : at + 1]
        if comma.text == "," and before.end + 1 == group.start and before.text.isdigit():
            first = first if terms[at - 2] is terms[first] else at - 2
            whole = index.terms("".join(token.text for token in tokens[first : at + 1]))
            for part in range(first, at + 1, 2):
                terms[part] = whole
    return terms


def _smoothed(marks: np.ndarray, reach: int) -> Doubles:
    return np.convolve(marks.astype(float), np.ones(2 * reach + 1))[reach:-reach]


def _log_odds(probability: float) -> float:
    clipped = min(max(probability, _SUREST), 1 - _SUREST)
    return float(np.log(clipped / (1 - clipped)))
