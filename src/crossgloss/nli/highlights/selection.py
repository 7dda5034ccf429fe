"""The one rule that turns scores into a set of words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from crossgloss.core.arrays import Doubles, Mask
from crossgloss.nli.highlights.attribution import PREMISE
from crossgloss.nli.highlights.emphasis import emphasize, scaled
from crossgloss.text.words import Token


@dataclass(frozen=True)
class Selection:
    """Select the tokens whose strength is above zero and reaches their side's threshold.

    `scale` says what strength is:

    - `absolute`: the score.
    - `relative`: its share of the sentence's largest magnitude.
    - `diluted`: that share over the root of all shares' sum, which asks more of a word where many
      words compete.
    - `emphasized`: the same for the scores' square roots, after `emphasize`.

    With `clears_neutral`, a neutral verdict selects nothing in the premise, since the hypothesis
    then says what the premise does not speak to. Under entailment, strengths are multiplied by
    `entailment_weight`: one word can contradict a claim, but all of its words need support.
    """

    premise: float
    hypothesis: float
    scale: Literal["absolute", "relative", "diluted", "emphasized"] = "relative"
    clears_neutral: bool = True
    entailment_weight: float = 1.0

    def strengths(self, tokens: Sequence[Token], scores: Doubles, side: int, label: str) -> Doubles:
        """The values that are held against the threshold; 0 for a token that is ruled out."""
        if self.clears_neutral and side == PREMISE and label == "neutral":
            return np.zeros(len(tokens))
        if self.scale == "emphasized":
            scores = emphasize(tokens, np.sqrt(scores.clip(min=0)))
        shares = scores if self.scale == "absolute" else scaled(scores)
        strengths: Doubles = np.nan_to_num(shares).clip(min=0)
        if self.scale in ("diluted", "emphasized"):
            strengths /= math.sqrt(max(strengths.sum(), 1))
        return strengths * (self.entailment_weight if label == "entailment" else 1)

    def select(self, tokens: Sequence[Token], scores: Doubles, side: int, label: str) -> Mask:
        """Mark the selected tokens of one sentence, given the verdict's `label`."""
        strengths = self.strengths(tokens, scores, side, label)
        return (strengths > 0) & (strengths >= (self.premise, self.hypothesis)[side])


# For a tagger's probabilities, until they are tuned. One annotator marks less than a union does.
TAGGER_SELECTION = Selection(0.25, 0.25, "absolute")
