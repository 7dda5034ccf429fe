"""A user's own function as a classifier."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from crossgloss.core.arrays import Doubles
from crossgloss.core.errors import InputError
from crossgloss.nli.classifier import MAX_BATCH, Traits
from crossgloss.nli.labels import model_labels

ModelFunction = Callable[[list[str], list[str]], ArrayLike]

# Wide enough for probabilities that were rounded, or computed in half precision.
_SUM_TOLERANCE = 0.02


class FunctionClassifier:
    """Calls `function(premises, hypotheses)` in small batches and checks what comes back."""

    def __init__(self, function: ModelFunction, labels: Sequence[str]) -> None:
        self.labels = model_labels(labels)
        self.traits = Traits(name=getattr(function, "__name__", type(function).__name__))
        self._function = function

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Doubles:
        """Return a row for each pair and a column for each label."""
        result = np.empty((len(premises), len(self.labels)))
        for start in range(0, len(premises), MAX_BATCH):
            rows = slice(start, start + MAX_BATCH)
            answer = self._function(list(premises[rows]), list(hypotheses[rows]))
            result[rows] = self._checked(answer, len(result[rows]))
        return result

    def _checked(self, answer: ArrayLike, pairs: int) -> Doubles:
        wanted = f"an array of shape ({pairs}, {len(self.labels)}): pairs by labels"
        try:
            # tolist() also frees a tensor from its device and its gradient.
            rows = np.array(answer.tolist() if hasattr(answer, "tolist") else answer, dtype=float)
        except (TypeError, ValueError) as error:
            raise InputError(f"the model function must return {wanted}.") from error
        if rows.shape != (pairs, len(self.labels)):
            raise InputError(f"the model function returned shape {rows.shape}; return {wanted}.")
        valid = (rows >= 0).all(axis=1) & (np.abs(rows.sum(axis=1) - 1) <= _SUM_TOLERANCE)
        if not valid.all():
            raise InputError(
                f"the model function returned {rows[~valid][0].tolist()}; return probabilities "
                "that sum to 1, by applying softmax to logits."
            )
        return rows
