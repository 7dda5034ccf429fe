"""What a check finds, and its form in JSON."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from crossgloss.checking.claims import PassedOver
from crossgloss.checking.gate_outcome import GateOutcome
from crossgloss.checking.options import DISPUTED, MISCITED, SUPPORTED, VERDICTS
from crossgloss.core.results import Result
from crossgloss.nli.highlights.explanation import Explanation
from crossgloss.readers.documents.document import Document
from crossgloss.readers.documents.structure import Unread


@dataclass(frozen=True)
class Quote:
    """The slice `start:end` of a document, with the headings above it, and any page or speaker.

    Its `wording` is how a model reads it: without markup, and with a table's headers.
    """

    document: Document = field(repr=False)
    start: int
    end: int
    headings: tuple[str, ...] = ()
    page: int | None = None
    first_line: int | None = field(default=None, repr=False)
    speaker: str = ""
    wording: str = field(default="", repr=False)

    @property
    def text(self) -> str:
        """The words of the passage."""
        return self.document.text[self.start : self.end]

    @property
    def line(self) -> int:
        """The line on which the passage begins, counted from 1."""
        return self.first_line or self.document.text.count("\n", 0, self.start) + 1

    @property
    def place(self) -> str:
        """The source with the page or line, as a reader would cite it."""
        source = self.document.source
        return f"{source}, page {self.page}" if self.page else f"{source}:{self.line}"

    @property
    def context(self) -> tuple[str, ...]:
        """Its headings, and then who says it if the passage itself does not tell."""
        return self.headings + (self.speaker,) * (self.speaker not in self.text)

    def to_dict(self) -> dict[str, Any]:
        """Convert to the keys `source` and `passage`."""
        passage = {"start": self.start, "end": self.end, "line": self.line, "text": self.text}
        return {"source": self.document.source, "passage": passage}

    def cited(self) -> dict[str, Any]:
        """Convert to an item of a claim's `passages`."""
        fields = self.to_dict()
        known = {
            key: value for key, value in (("page", self.page), ("speaker", self.speaker)) if value
        }
        return {
            "source": fields["source"],
            **fields["passage"],
            "headings": [*self.headings],
        } | known


@dataclass(frozen=True)
class Span:
    """Words that the evidence does not back: `start:end` of the whole text, and how surely."""

    start: int
    end: int
    score: float


@dataclass(frozen=True)
class Dispute:
    """A passage that contradicts a claim which another supports."""

    passage: Quote
    explanation: Explanation


@dataclass(frozen=True)
class Citation:
    """A `marker` such as `[2]`, and whether its `source` alone backs what it is cited for.

    `source` is None if the marker names none of the evidence. `instead` is a source that would do.
    """

    marker: str
    source: str | None
    supported: bool
    instead: str | None = None


@dataclass(frozen=True)
class SecondOpinion:
    """What the LLM `model` said of a doubtful claim, or the `error` for which it said nothing.

    `support_before` and `verdict_before` are what the claim had without it.
    """

    model: str
    support_before: float
    verdict_before: str
    verdict: str | None = None
    reason: str | None = None
    error: str | None = None


@dataclass(frozen=True)
class Claim:
    """The sentence `start:end` of the checked text, with its verdict.

    The premise of `explanation` is the deciding `passage`. A claim that is `not_found` has neither,
    but may have a `closest` passage to look at.

    Attributes:
        support: The probability that the evidence backs all of the claim.
        unsupported: In a claim that fails, the words to blame.
        passages: All that the model read for this verdict.
        probabilities: The model's own for each label, or None if there was no evidence to read.
        citations: What became of each of its markers.
        hypothesis: The sentence as the model read it, after any words that it leans on.
        llm: The second opinion, if one was asked for. It is counted in `support` and `verdict`.
    """

    text: str
    start: int
    end: int
    verdict: str
    passage: Quote | None = None
    explanation: Explanation | None = None
    dispute: Dispute | None = None
    closest: Quote | None = None
    support: float = 0.0
    unsupported: tuple[Span, ...] = ()
    passages: tuple[Quote, ...] = ()
    probabilities: dict[str, float] | None = None
    citations: tuple[Citation, ...] = ()
    hypothesis: str = field(default="", repr=False)
    llm: SecondOpinion | None = None

    @property
    def is_miscited(self) -> bool:
        """Whether the evidence supports it, and a source that it cites does not."""
        return self.verdict == SUPPORTED and not all(each.supported for each in self.citations)

    @property
    def source(self) -> str | None:
        """The name of the document that decided the verdict."""
        return self.passage.document.source if self.passage else None

    def moved_to(self, start: int) -> "Claim":
        """Return the same claim at another place in its text."""
        by = start - self.start
        spans = tuple(Span(each.start + by, each.end + by, each.score) for each in self.unsupported)
        return replace(self, start=start, end=self.end + by, unsupported=spans)

    def to_dict(self) -> dict[str, Any]:
        """Convert to JSON values."""
        dispute = self.dispute
        return {
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "verdict": self.verdict,
            "support": self.support,
            "probabilities": self.probabilities,
            "citations": list(map(asdict, self.citations)),
            "unsupported": list(map(asdict, self.unsupported)),
            "passages": [quote.cited() for quote in self.passages],
            **(self.passage.to_dict() if self.passage else {"source": None, "passage": None}),
            "explanation": self.explanation.to_dict() if self.explanation else None,
            "dispute": dispute
            and dispute.passage.to_dict() | {"explanation": dispute.explanation.to_dict()},
            "closest": self.closest.to_dict() if self.closest else None,
        } | ({"llm": asdict(self.llm)} if self.llm else {})


@dataclass(frozen=True)
class CheckedText(Result):
    """A text with a verdict on each of its claims, and the model that gave them.

    Attributes:
        gate: What came of the gate, if one was asked for.
        unread: The files, and the parts of files, that could not be read.
        language: The text's, as given or detected.
        row: If it came from a row, that row's other columns.
    """

    text: str = field(repr=False)
    claims: tuple[Claim, ...]
    model: str
    passed_over: tuple[PassedOver, ...] = ()
    threshold: float = 0.5
    id: str | None = None
    gate: GateOutcome | None = None
    unread: tuple[Unread, ...] = ()
    language: str = "en"
    question: str | None = None
    row: Mapping[str, Any] | None = None

    @property
    def fails_gate(self) -> bool:
        """Whether a gate was asked for, and the text does not pass it."""
        return self.gate is not None and not self.gate.passed

    @property
    def supported_share(self) -> float | None:
        """The share of the claims that are supported, or None for a text that has no claim."""
        return self.counts[SUPPORTED] / len(self.claims) if self.claims else None

    @property
    def support(self) -> float | None:
        """The support of the weakest claim, or None for a text that has no claim."""
        return min((claim.support for claim in self.claims), default=None)

    @property
    def is_supported(self) -> bool | None:
        """Whether every claim is supported, or None for a text that has no claim."""
        return all(claim.verdict == SUPPORTED for claim in self.claims) if self.claims else None

    @property
    def counts(self) -> dict[str, int]:
        """How many claims got each verdict, and how many are disputed or miscited."""
        verdicts = Counter(claim.verdict for claim in self.claims)
        return {verdict: verdicts[verdict] for verdict in VERDICTS} | {
            DISPUTED: sum(claim.dispute is not None for claim in self.claims),
            MISCITED: sum(claim.is_miscited for claim in self.claims),
        }

    def to_dict(self) -> dict[str, Any]:
        """Convert to what `crossgloss check --json` prints."""
        return {
            **_present(id=self.id, question=self.question),
            "model": self.model,
            "language": self.language,
            "support": self.support,
            "supported_share": self.supported_share,
            "threshold": self.threshold,
            "counts": self.counts,
            "claims": [claim.to_dict() for claim in self.claims],
            "passed_over": list(map(asdict, self.passed_over)),
            "unread": [part.to_dict() for part in self.unread],
            **_present(row=self.row, gate=self.gate and self.gate.to_dict()),
        }


@dataclass(frozen=True)
class UncheckedRow(Result):
    """Stands in the results for a row that could not be checked."""

    id: str
    error: str
    question: str | None
    row: Mapping[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """Convert to a line of `-o`."""
        return _present(id=self.id, question=self.question, error=self.error, row=self.row)


def _present(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}
