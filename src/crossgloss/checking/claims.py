"""What a check finds, and its form in JSON."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from crossgloss.checking.documents import Document
from crossgloss.highlights.explanation import Explanation

SUPPORTED, CONTRADICTED, NOT_FOUND = VERDICTS = ("supported", "contradicted", "not_found")
DISPUTED = "disputed"


@dataclass(frozen=True)
class Quote:
    """The slice `start:end` of a document."""

    document: Document = field(repr=False)
    start: int
    end: int

    @property
    def text(self) -> str:
        """The words of the passage."""
        return self.document.text[self.start : self.end]

    @property
    def line(self) -> int:
        """The line on which the passage begins, counted from 1."""
        return self.document.text.count("\n", 0, self.start) + 1

    def holds(self, other: "Quote") -> bool:
        """Say whether another passage lies inside this one."""
        return self.overlaps(other) and self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Quote") -> bool:
        """Say whether two passages share any text."""
        return self.document is other.document and self.start < other.end and other.start < self.end

    def to_dict(self) -> dict[str, Any]:
        """Give the keys `source` and `passage`."""
        passage = {"start": self.start, "end": self.end, "line": self.line, "text": self.text}
        return {"source": self.document.source, "passage": passage}


@dataclass(frozen=True)
class Dispute:
    """A passage that contradicts a claim which another supports."""

    passage: Quote
    explanation: Explanation


@dataclass(frozen=True)
class Claim:
    """The sentence `start:end` of the checked text, with its verdict.

    The premise of `explanation` is the deciding `passage`. A claim that is `not_found` has neither,
    but may have a `closest` passage to look at.
    """

    text: str
    start: int
    end: int
    verdict: str
    passage: Quote | None = None
    explanation: Explanation | None = None
    dispute: Dispute | None = None
    closest: Quote | None = None

    @property
    def source(self) -> str | None:
        """The name of the document that decided the verdict."""
        return self.passage.document.source if self.passage else None

    def to_dict(self) -> dict[str, Any]:
        """Give the claim as JSON values."""
        dispute = self.dispute
        return {
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "verdict": self.verdict,
            **(self.passage.to_dict() if self.passage else {"source": None, "passage": None}),
            "explanation": self.explanation.to_dict() if self.explanation else None,
            "dispute": dispute
            and dispute.passage.to_dict() | {"explanation": dispute.explanation.to_dict()},
            "closest": self.closest.to_dict() if self.closest else None,
        }


@dataclass(frozen=True)
class CheckedText:
    """A text with a verdict on each of its claims, and the model that gave them."""

    text: str = field(repr=False)
    claims: tuple[Claim, ...]
    model: str

    @property
    def counts(self) -> dict[str, int]:
        """How many claims got each verdict, and how many of the supported ones are disputed."""
        verdicts = Counter(claim.verdict for claim in self.claims)
        disputed = sum(claim.dispute is not None for claim in self.claims)
        return {verdict: verdicts[verdict] for verdict in VERDICTS} | {DISPUTED: disputed}

    def to_dict(self) -> dict[str, Any]:
        """Give what `crossgloss check --json` prints."""
        claims = [claim.to_dict() for claim in self.claims]
        return {"model": self.model, "counts": self.counts, "claims": claims}
