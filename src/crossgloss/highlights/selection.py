"""The one rule that turns scores into a set of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from crossgloss.highlights.attribution import PREMISE, Doubles, Mask
from crossgloss.highlights.emphasis import emphasize, scaled
from crossgloss.text.words import Token


@dataclass(frozen=True)
class Selection:
    """Select the tokens whose strength is above zero and reaches their side's threshold.

    `scale` says what strength is. `absolute`: the score. `relative`: its share of the sentence's
    largest. `shared`: for scores that sum up a verdict, their emphasized square roots, which count
    for less where many words share the work. With `clears_neutral`, a neutral verdict selects
    nothing in the premise, since the hypothesis then says what the premise does not speak to.
    """

    premise: float
    hypothesis: float
    scale: Literal["absolute", "relative", "shared"] = "relative"
    clears_neutral: bool = True

    def strengths(self, tokens: Sequence[Token], scores: Doubles, side: int, label: str) -> Doubles:
        """Give the values that are held against the threshold; 0 for a token that is ruled out."""
        if self.clears_neutral and side == PREMISE and label == "neutral":
            return np.zeros(len(tokens))
        if self.scale == "shared":
            scores = emphasize(tokens, np.sqrt(scores.clip(min=0)))
            scores = scores / np.sqrt(max(np.nansum(scores), 1))
        elif self.scale == "relative":
            scores = scaled(scores)
        return np.nan_to_num(scores).clip(min=0)

    def select(self, tokens: Sequence[Token], scores: Doubles, side: int, label: str) -> Mask:
        """Mark the selected tokens of one sentence, given the verdict's `label`."""
        strengths = self.strengths(tokens, scores, side, label)
        return (strengths > 0) & (strengths >= (self.premise, self.hypothesis)[side])


# For a tagger's probabilities, until they are tuned. One annotator marks less than a union does.
TAGGER_SELECTION = Selection(0.25, 0.25, "absolute")
