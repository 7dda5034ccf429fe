"""Decide whether a run fails, and refuse a gate that never could."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from crossgloss.checking.verdicts import CONTRADICTED, DISPUTED, NOT_FOUND
from crossgloss.core.errors import InputError
from crossgloss.nli.labels import CONTRADICTION


@dataclass(frozen=True)
class Gate:
    """Fails a run that has any verdict of `fail_on`. With None, nothing fails."""

    fail_on: Sequence[str] | None

    def require_possible(self, labels: Collection[str], threshold: float) -> None:
        """Refuse a gate that a model with these labels would pass whatever the text."""
        if self.fail_on is None:
            return
        if not self.fail_on:
            raise InputError("`fail_on` names no verdict, so it could never fail; name one.")
        if CONTRADICTION not in labels and {*self.fail_on} <= {CONTRADICTED, DISPUTED}:
            problem = "this model has no contradiction label, so this gate could never fail"
            raise InputError(f"{problem}; add not_found to `fail_on`, or give another `model`.")
        if not threshold and {*self.fail_on} <= {CONTRADICTED, NOT_FOUND}:
            problem = "with a `threshold` of 0 any passage supports a claim"
            raise InputError(f"{problem}, so this gate could never fail; raise it.")

    def fails(self, counts: Mapping[str, int], *, unchecked: int = 0) -> bool:
        """Judge a run by its verdicts. A row that could not be checked fails any gate."""
        return any(unchecked or counts[verdict] for verdict in self.fail_on or ())
