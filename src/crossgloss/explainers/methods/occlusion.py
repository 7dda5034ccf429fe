"""Occlusion: how far the verdict's probability falls when one word is removed."""

from collections.abc import Sequence

import numpy as np

from crossgloss.core.arrays import Doubles
from crossgloss.explainers.method import Method, Settings
from crossgloss.explainers.methods.probing import Prober
from crossgloss.nli.classifier import Classifier
from crossgloss.nli.highlights.explanation import Attribution
from crossgloss.nli.highlights.selection import Selection
from crossgloss.nli.pairs import SIDES, Pair

_DEFAULT_CALLS = 2_000
# In all calls together, which makes the calls fewer for a long text.
_DEFAULT_TOKENS = 2_000_000


def _attribute(model: Classifier, pairs: Sequence[Pair], settings: Settings) -> list[Attribution]:
    return [_occlude(model, pair, settings) for pair in pairs]


def _occlude(classifier: Classifier, pair: Pair, settings: Settings) -> Attribution:
    lengths = list(map(len, pair.tokens))
    spare = (settings.max_calls or max(min(_DEFAULT_CALLS, _DEFAULT_TOKENS // sum(lengths)), 3)) - 1
    width = max(sum(lengths) // spare, 1)
    while sum(-(-length // width) for length in lengths) > spare:
        width += 1
    prober = Prober(classifier, pair, settings, 1 + min(spare, sum(lengths)))
    premise, hypothesis = (_drops(prober, side, width) for side in SIDES)
    note = f"To stay within {spare + 1:,} calls, tokens were removed {width} at a time."
    notes = (note,) if width > 1 else ()
    return Attribution(prober.original, (premise, hypothesis), prober.calls, notes=notes)


def _drops(prober: Prober, side: int, width: int) -> Doubles:
    blocks = np.arange(len(prober.pair.tokens[side])) // width
    remaining = prober.without(side, (blocks != block for block in range(blocks[-1] + 1)))
    drops: Doubles = prober.original[prober.verdict] - remaining[blocks]
    return drops


OCCLUSION = Method(
    "occlusion",
    _attribute,
    Selection(premise=0.1, hypothesis=0.1),
    summary="The probability that is lost when one word is removed",
    full_score=0.5,
)
