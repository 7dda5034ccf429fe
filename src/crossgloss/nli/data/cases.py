"""Hold a model's token scores against people's marks, which are on spaced words."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from crossgloss.core.arrays import Doubles, Longs, Mask
from crossgloss.core.errors import InputError
from crossgloss.nli.classifier import Classifier
from crossgloss.nli.data.labelled import LabelledPair
from crossgloss.nli.highlights.agreement import best_threshold
from crossgloss.nli.highlights.explanation import Attribution
from crossgloss.nli.highlights.selection import Selection
from crossgloss.nli.pairs import PREMISE, SIDES, Both
from crossgloss.nli.windows import Focus, focus

logger = logging.getLogger(__name__)

_SPACED_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Case:
    """A labelled pair, and the part of it that a model reads."""

    example: LabelledPair
    read: Focus

    @cached_property
    def word_of_token(self) -> Both[Longs]:
        """For each token that is read, the number of the spaced word in which it lies."""
        return self._word_numbers(0), self._word_numbers(1)

    def on_words(self, side: int, values: Doubles | Mask, unseen: float = 0) -> Doubles:
        """Give each spaced word the largest value among its tokens, and at least `unseen`."""
        words = np.full(len(self.example.pair.texts[side].split()), unseen, float)
        np.fmax.at(words, self.word_of_token[side], values)
        return words

    def gold(self, side: int) -> Mask:
        """Return the marks on one side. Only for a case that has highlights."""
        assert self.example.highlights is not None
        return self.example.highlights[side]

    def gold_tokens(self, side: int) -> Mask:
        """Mark every token of a marked word."""
        return self.gold(side)[self.word_of_token[side]]

    def _word_numbers(self, side: int) -> Longs:
        offset = self.read.passage.start if self.read.passage and side == PREMISE else 0
        ends = [word.end() for word in _SPACED_WORD.finditer(self.example.pair.texts[side])]
        starts = [offset + token.start for token in self.read.pair.tokens[side]]
        return np.searchsorted(ends, starts, side="right")


def make_cases(classifier: Classifier, examples: Iterable[LabelledPair]) -> list[Case]:
    """Choose the window of each long premise, and leave out pairs that fit in none."""
    cases = []
    for example in examples:
        try:
            cases.append(Case(example, focus(classifier, example.pair)))
        except InputError as error:
            logger.warning("Skipped pair %s: %s", example.id, error)
    if not cases:
        raise InputError("no pair fits this model; give shorter ones.")
    return cases


def selected_words(
    selection: Selection,
    cases: Sequence[Case],
    found: Sequence[Attribution],
    side: int,
    labels: Sequence[str],
) -> list[Mask]:
    """Mark in each case the spaced words that hold a selected token."""
    return [
        case.on_words(side, selection.select_both(case.read.pair, item, labels)[side]) > 0
        for case, item in zip(cases, found, strict=True)
    ]


def tune(
    selection: Selection, cases: Sequence[Case], found: Sequence[Attribution], labels: Sequence[str]
) -> Selection:
    """Move a rule's thresholds to where they give the best F1 on cases that have highlights."""
    premise, hypothesis = (
        best_threshold(
            [
                _word_strengths(selection, *item, side, labels)
                for item in zip(cases, found, strict=True)
            ],
            [case.gold(side) for case in cases],
        )
        for side in SIDES
    )
    return replace(
        selection,
        premise=premise or selection.premise,
        hypothesis=hypothesis or selection.hypothesis,
    )


def _word_strengths(
    selection: Selection, case: Case, found: Attribution, side: int, labels: Sequence[str]
) -> Doubles:
    tokens, label = case.read.pair.tokens[side], labels[found.verdict]
    return case.on_words(side, selection.strengths(tokens, found.scores[side], side, label))
