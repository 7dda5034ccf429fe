"""The multiple-instance regularisers of Thorne et al. (2019), section 3.1."""

from collections.abc import Mapping

import torch
from torch import Tensor

from crossgloss.core.errors import InputError, require_choice, require_range
from crossgloss.nli.pairs import Both
from crossgloss.nli.word_models.base import normalize

DEFAULT_WEIGHTS = {"R1": 0.003, "R2": 0.03, "R3": 0.03}

_MAX_WEIGHT = 1000


def mil_weights(mil: str | Mapping[str, float] | None) -> dict[str, float]:
    """Read `R1,R2=0.1,R3`, or a mapping. A name without a weight gets the default one."""
    parts = (
        [part.partition("=")[::2] for part in mil.split(",") if part.strip()]
        if isinstance(mil, str)
        else [(name, str(weight)) for name, weight in (mil or {}).items()]
    )
    weights = {}
    for spelling, number in parts:
        name = spelling.strip().upper()
        require_choice("mil", name, DEFAULT_WEIGHTS)
        try:
            weights[name] = float(number or DEFAULT_WEIGHTS[name])
        except ValueError as error:
            raise InputError(f"`mil` gives {name} the weight {number!r}; give a number.") from error
        require_range(f"the weight of {name}", weights[name], 0, _MAX_WEIGHT)
    return dict(sorted(weights.items()))


def regularisers(salience: Both[Tensor], masks: Both[Tensor], neutral: Tensor) -> dict[str, Tensor]:
    """Return each regulariser's value for each pair.

    R1 is the entropy of the normalised attention. R2 pulls each sentence's largest tanh(score) to
    1, or to 0 in the premise of a neutral pair. R3 pulls the smallest to 0. The paper puts R2 and
    R3 on the normalised weights, but weights that sum to 1 cannot all go to 0.
    """
    entropy, largest, smallest = [], [], []
    for scores, mask, wanted in zip(
        salience, masks, ((~neutral).float(), torch.ones(())), strict=True
    ):
        weights = normalize(scores)
        entropy.append(-(weights * weights.clamp(min=1e-12).log()).sum(dim=1))
        largest.append((scores.amax(dim=1).tanh() - wanted) ** 2)
        smallest.append(scores.masked_fill(~mask, torch.inf).amin(dim=1).tanh() ** 2)
    return {name: p + h for name, (p, h) in {"R1": entropy, "R2": largest, "R3": smallest}.items()}
