"""What comes of a gate."""

from dataclasses import dataclass
from typing import Annotated

from crossgloss.checking.findings import Finding, TextFindings
from crossgloss.core.results import OMIT, Result


@dataclass(frozen=True)
class GatedText(Result):
    """A text's `failures` at the gate, and the findings that the baseline has made `known`."""

    id: str | None
    question: str | None
    failures: tuple[Finding, ...]
    known: Annotated[tuple[Finding, ...], OMIT]
    text: Annotated[TextFindings, OMIT]


@dataclass(frozen=True)
class GateOutcome(Result):
    """Whether a run has `passed`, and why not.

    Attributes:
        failing: The texts that count against it. If too few claims are supported, those are all
            that have an unsupported one.
        known: How many failures do not count, since the baseline has them too.
        supported_share: Of the claims, less the unsupported ones that are known.
        min_supported: The least share that passes.
        texts: All the texts, failing or not.
    """

    passed: bool
    failing: tuple[GatedText, ...]
    known: int
    supported_share: float | None
    min_supported: float | None
    texts: Annotated[tuple[GatedText, ...], OMIT]

    @property
    def shortfall(self) -> str | None:
        """Say that too few claims are supported, if that is so."""
        share, least = self.supported_share, self.min_supported
        # One refusal is no false statement, but a run of nothing else has shown nothing.
        if least and self.texts[1:] and not any(text.text.claims for text in self.texts):
            return f"none of the {len(self.texts):,} texts makes a claim"
        if share is None or least is None or share >= least:
            return None
        digits = 1 if least - share > 0.001 else 4
        return f"{share:.{digits}%} of the claims are supported, under {least:.{digits}%}"

    @property
    def summary(self) -> str:
        """Say in a sentence or two what came of it."""
        known = f" Known from the baseline, and not counted: {self.known:,}." if self.known else ""
        if self.passed:
            return f"The gate passes.{known}"
        failures = sum(len(text.failures) for text in self.failing)
        if not failures:
            return f"The gate fails: {self.shortfall}."
        found = f"{failures:,} finding{'s' * (failures > 1)}"
        if self.texts[1:]:
            found += f" in {len(self.failing):,} of {len(self.texts):,} texts"
        return f"The gate fails on {found}{f': {self.shortfall}' if self.shortfall else ''}.{known}"
