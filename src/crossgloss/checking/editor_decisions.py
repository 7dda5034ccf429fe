"""What an editor makes of a check's verdicts, and the labelled rows that follow from it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from crossgloss.checking.options import SUPPORTED
from crossgloss.checking.verdicts import CheckedText, Claim
from crossgloss.core.errors import InputError
from crossgloss.readers.documents.document import Document


@dataclass(frozen=True)
class EditorDecision:
    """An editor has `confirmed` or `dismissed` the finding on the claim that begins at `start`."""

    start: int
    decision: Literal["confirmed", "dismissed"]
    note: str = ""


def by_claim(
    checked: CheckedText, decisions: Sequence[EditorDecision]
) -> dict[int, EditorDecision]:
    """Key decisions by the start of their claim, and refuse one that has no claim."""
    keyed = {each.start: each for each in decisions}
    for start in keyed.keys() - {claim.start for claim in checked.claims}:
        raise InputError(f"no claim begins at {start}; give the `start` of one of this check's.")
    return keyed


def labelled_rows(
    checked: CheckedText, evidence: Sequence[Document], decisions: Mapping[int, EditorDecision]
) -> Iterator[dict[str, Any]]:
    """Make a row for `claims calibrate` of each claim that was decided, as the model read it."""
    for claim in (each for each in checked.claims if each.start in decisions):
        decided = decisions[claim.start]
        yield {
            "text": claim.hypothesis or claim.text,
            "label": SUPPORTED if _holds(claim, decided) else "unsupported",
            "verdict": claim.verdict,
            "decision": decided.decision,
            "note": decided.note,
            "evidence": {document.source: document.text for document in evidence},
        }


def _holds(claim: Claim, decided: EditorDecision) -> bool:
    """Tell whether the evidence backs a claim. A wrong citation has no bearing on that."""
    is_flagged = claim.verdict != SUPPORTED or claim.dispute is not None
    if claim.is_miscited and not is_flagged:
        return True
    return is_flagged == (decided.decision == "dismissed")
