"""Find sentences that each nearly state a claim, since the sources may disagree on it."""

import numpy as np

from crossgloss.checking.context import Query
from crossgloss.checking.passages import Passages
from crossgloss.checking.retrieval import without_repeats

# In shares of the claim's terms. Each rival costs a pass, so few claims should have any.
_NEARLY_STATES, _SPEAKS_OF = 0.75, 0.5
_MOST_RIVALS = 2


def rivals(passages: Passages, query: Query) -> tuple[int, list[int]] | None:
    """Give the sentence that nearly states a claim and its rivals, if there are both."""
    terms = set(passages.terms(query.hypothesis, query.language))
    shares = np.zeros(len(passages))
    for term in terms:
        shares[passages.rows_with(term)] += 1 / len(terms)
    ranked = np.argsort(-shares.round(6), kind="stable")[: (shares > _SPEAKS_OF - 1e-6).sum()]
    if not len(ranked) or shares[ranked[0]] < _NEARLY_STATES - 1e-6:
        return None
    best, *others = without_repeats(passages, ranked)
    found = [row for row in others if _are_comparable(passages, best, row)][:_MOST_RIVALS]
    return (best, found) if found else None


def _are_comparable(passages: Passages, first: int, second: int) -> bool:
    """In one document, another section or row is about another thing, and a neighbour goes on."""
    one, other = passages.sentences[first], passages.sentences[second]
    return bool(passages.document_ids[first] != passages.document_ids[second]) or (
        one.headings == other.headings and other.kind == "prose" and abs(first - second) > 1
    )
