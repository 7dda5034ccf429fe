"""What a method finds out about one pair, before any word is selected."""

from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from crossgloss.core.arrays import Doubles, Mask
from crossgloss.nli.highlights.explanation import Anchor

_T = TypeVar("_T")

# Whatever exists once for each sentence is a tuple, indexed by side.
Both: TypeAlias = tuple[_T, _T]
PREMISE, HYPOTHESIS = SIDES = (0, 1)
SIDE_NAMES = ("premise", "hypothesis")


@dataclass(frozen=True)
class Attribution:
    """The probability of each label, and a score for each token; NaN marks an unseen token.

    `affinity` has a row for each premise token and a column for each hypothesis token, and is
    large where the two stand against each other. `best_path` is a tagger's Viterbi decoding.
    """

    probabilities: Doubles
    scores: Both[Doubles]
    model_calls: int = 1
    affinity: Doubles | None = None
    standard_errors: Both[Doubles] | None = None
    anchors: Both[Anchor] | None = None
    best_path: Both[Mask] | None = None
    notes: tuple[str, ...] = ()

    @property
    def verdict(self) -> int:
        """The index of the most probable label."""
        return int(self.probabilities.argmax())
