"""Mark words: those of a claim that are to blame, and those that it shares with a passage."""

import re
from collections.abc import Iterator

import numpy as np

from crossgloss.checking.claims import Statement
from crossgloss.checking.scorer import Scores
from crossgloss.checking.terms import Terms
from crossgloss.checking.verdicts import Span
from crossgloss.core.arrays import Mask
from crossgloss.nli.highlights.explanation import Explanation, ScoredToken, Sentence
from crossgloss.text.words import tokenize

# People mark phrases, so a short gap between two marked tokens is filled.
_BRIDGED_TOKENS = 2
# A figure is several tokens, and is marked whole.
_FIGURE = re.compile(r"[$£€¥]?\d+(?:[.,:]\d+)*%?")


def unsupported_spans(statement: Statement, scores: Scores, share: float) -> Iterator[Span]:
    """Mark the words of a failed claim whose risk is at least a `share` of the highest.

    A model that marks tokens itself keeps its spans: those that it finds likelier wrong than right.
    """
    tokens = tokenize(statement.normalised)
    is_word: Mask = np.array([token.is_word for token in tokens])
    if scores.has_marked:
        risks, least, bridged = scores.risks, min(0.5, scores.risks.max()), 0
    else:
        risks = scores.risks * is_word
        least, bridged = share * risks.max(), _BRIDGED_TOKENS
    marked = np.flatnonzero(risks >= least)
    for run in np.split(marked, np.flatnonzero(np.diff(marked) > bridged + 1) + 1):
        start, end = tokens[run[0]].start, tokens[run[-1]].end
        for figure in _FIGURE.finditer(statement.normalised):
            if figure.start() < end and start < figure.end():
                start, end = min(start, figure.start()), max(end, figure.end())
        yield Span(*statement.locate(start, end), float(risks[run].max()))


def overlap_explanation(
    passage: str, claim: str, terms: Terms, probabilities: dict[str, float], *, shared: bool
) -> Explanation:
    """Explain a verdict by the terms that the two texts have `shared`, or else by the others."""

    def marked(text: str, other: str) -> Sentence:
        held, tokens = set(terms(other)), tokenize(text)
        own = terms.of_tokens(text, tokens, terms.language)
        marks = (bool(each) and held.issuperset(each) == shared for each in own)
        scored = (
            ScoredToken(token.text, token.start, token.end, float(on), on)
            for token, on in zip(tokens, marks, strict=True)
        )
        return Sentence(text, tuple(scored))

    label = max(probabilities, key=probabilities.__getitem__)
    sides = marked(passage, claim), marked(claim, passage)
    return Explanation(label, probabilities, "overlap", 1, *sides)
