"""The fewest words that keep a verdict, and the smallest edit that removes a contradiction."""

import numpy as np

from crossgloss.core.arrays import Mask
from crossgloss.explainers.methods.probing import keeping
from crossgloss.nli.classifier import Classifier
from crossgloss.nli.highlights.explanation import Attribution, Edit
from crossgloss.nli.highlights.selection import Selection, content_words
from crossgloss.nli.labels import CONTRADICTION, ENTAILMENT
from crossgloss.nli.pairs import HYPOTHESIS, PREMISE, SIDES, Both, Pair
from crossgloss.text.words import fold

_SIZES_AT_ONCE = 4
_SIZES = 40
_EDITED_WORDS = 3
_WIDEST_EDIT = 4


def minimal_selection(
    classifier: Classifier, pair: Pair, found: Attribution, rule: Selection
) -> Both[Mask]:
    """Take the strongest words, one more at a time, until they alone give the same verdict."""
    label = classifier.labels[found.verdict]
    sides = [rule.strengths(pair.tokens[side], found.scores[side], side, label) for side in SIDES]
    # Each sentence's best word comes first; a premise that the rule clears comes last.
    strengths = np.concatenate([side / (side.max() or 1) for side in sides])
    ranks = np.argsort(np.argsort(-strengths, kind="stable"))
    fewest = max(sum(side.any() for side in sides), 1)
    sizes = np.unique(np.geomspace(fewest, len(ranks), _SIZES).round())
    marks = [np.split(ranks < size, [len(sides[0])]) for size in sizes]
    for start in range(0, len(marks), _SIZES_AT_ONCE):
        tried = marks[start : start + _SIZES_AT_ONCE]
        texts = ([keeping(pair, side, each[side]) for each in tried] for side in SIDES)
        for each, row in zip(tried, classifier.probabilities(*texts), strict=True):
            if row.argmax() == found.verdict:
                return each[PREMISE], each[HYPOTHESIS]
    return marks[-1][PREMISE], marks[-1][HYPOTHESIS]


def smallest_edit(classifier: Classifier, pair: Pair, found: Attribution) -> Edit | None:
    """Put the premise's strongest words in place of the hypothesis's, the shortest spans first."""
    wrong, right = (_spans(pair, found, side) for side in (HYPOTHESIS, PREMISE))
    labels = classifier.labels
    for width in range(1, _WIDEST_EDIT + 1):
        edits = [
            (start, end, words, pair.hypothesis[:start] + words + pair.hypothesis[end:])
            for start, end, size in wrong
            for first, last, length in right
            if max(size, length) == width and abs(size - length) <= 1
            for words in [pair.premise[first:last]]
        ]
        if not edits:
            continue
        rows = classifier.probabilities([pair.premise] * len(edits), [edit[3] for edit in edits])
        mended = rows.argmax(axis=1) != labels.index(CONTRADICTION)
        if mended.any():
            merit = rows[:, labels.index(ENTAILMENT)] if ENTAILMENT in labels else rows.max(axis=1)
            best = int(np.where(mended, merit, -1).argmax())
            return Edit(*edits[best], labels[rows[best].argmax()])
    return None


def _spans(pair: Pair, found: Attribution, side: int) -> list[tuple[int, int, int]]:
    """List runs that begin or end at a strong word which the other sentence lacks."""
    tokens, other = pair.tokens[side], {fold(token.text) for token in pair.tokens[1 - side]}
    free = content_words(tokens) & [fold(token.text) not in other for token in tokens]
    strongest = np.argsort(-np.nan_to_num(found.scores[side]), kind="stable")
    anchors = strongest[free[strongest]][:_EDITED_WORDS].tolist()
    runs = {
        (first, first + width - 1)
        for anchor in anchors
        for width in range(1, _WIDEST_EDIT + 1)
        for first in (anchor, anchor - width + 1)
        if first >= 0 and first + width <= len(tokens) and free[first] and free[first + width - 1]
    }
    return [(tokens[a].start, tokens[b].end, b - a + 1) for a, b in sorted(runs)]
