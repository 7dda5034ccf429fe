"""Single sentences found for a claim, for programs that ask an index as release 0.2 allowed."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from crossgloss.checking.claims import Quote
from crossgloss.highlights.explanation import Passage
from crossgloss.nli.windows import WindowCutter

if TYPE_CHECKING:
    from crossgloss.checking.passages import PassageIndex

_MOST_LEADS = 5
# Evidence this short is returned whole when no word of the claim is in it.
_FEW_SENTENCES = 12


@dataclass(frozen=True)
class Lead:
    """A retrieved sentence and the window around it, with their shares of the claim's terms."""

    sentence: Quote
    window: Quote
    sentence_share: float
    window_share: float
    needs_context: bool


def find_leads(index: "PassageIndex", claim: str) -> list[Lead]:
    """Rank the sentences by the weight of the claim's terms that they hold."""
    wanted = set(index.terms(claim))
    held = np.zeros(len(index))
    for term in sorted(wanted):
        held[index.rows_with(term)] += index.weight(term)
    rows = np.argsort(-held, kind="stable")
    if held.any() or len(index) > _FEW_SENTENCES:
        rows = rows[: min(np.count_nonzero(held), _MOST_LEADS)]
    return [_lead(index, row, wanted) for row in rows.tolist()]


def _lead(index: "PassageIndex", row: int, wanted: set[str]) -> Lead:
    document = index.documents[index.owners[row]]
    first, last = index.owners.searchsorted(index.owners[row] + np.arange(2))
    parts = [Passage(each.start, each.end) for each in index.sentences[first:last]]
    around = WindowCutter(document.text, index.count_pieces, index.size).window(parts, row - first)
    quotes = [Quote(document, span.start, span.end) for span in (parts[row - first], around)]
    own, with_context = (
        len(wanted.intersection(index.terms(quote.text))) / max(len(wanted), 1) for quote in quotes
    )
    needs_context = with_context > own or index.terms.has_pronoun(quotes[0].text)
    return Lead(quotes[0], quotes[1], own, with_context, needs_context)
