"""What a dictionary is made of."""

from dataclasses import dataclass
from typing import Any, Literal

from crossgloss.core.results import Result
from crossgloss.dictionary.decisions import Decisions

Status = Literal["", "seed", "accepted"]


@dataclass(frozen=True, slots=True)
class Candidate:
    """A possible translation, with the estimated probability that it is right.

    `cosine` is None where a word has no vector. `status` tells a pair that is among the seeds, or
    that a reviewer accepted. `evidence` names the kinds of evidence that speak for it.
    """

    target: str
    cosine: float | None
    confidence: float
    status: Status = ""
    evidence: tuple[str, ...] = ()

    def marked(self, status: Status) -> "Candidate":
        """Return the same candidate with another status."""
        return Candidate(self.target, self.cosine, self.confidence, status, self.evidence)


@dataclass(frozen=True, slots=True)
class Entry(Result):
    """A headword with its candidates, best first.

    `seed` says that the mapping was fitted to this word. A lemma lists its pooled `forms`.
    """

    source: str
    candidates: tuple[Candidate, ...]
    frequency: int | None = None
    seed: bool = False
    forms: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the entry as JSON values, with figures to four decimals."""
        candidates = [
            {
                "target": candidate.target,
                "rank": rank,
                "cosine": None if candidate.cosine is None else round(candidate.cosine, 4),
                "confidence": round(candidate.confidence, 4),
                "status": candidate.status,
                "known": candidate.status == "seed",
                "evidence": list(candidate.evidence),
            }
            for rank, candidate in enumerate(self.candidates, 1)
        ]
        return {
            "source": self.source,
            "frequency": self.frequency,
            "seed": self.seed,
            "forms": list(self.forms),
            "candidates": candidates,
        }


@dataclass(frozen=True)
class Dictionary(Result):
    """Entries, with the reviewer's decisions so far and the cut-off that `min_precision` chose."""

    entries: tuple[Entry, ...]
    decisions: Decisions
    min_confidence: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """Convert to JSON values."""
        entries = [entry.to_dict() for entry in self.entries]
        return {"expected_precision": self.expected_precision, "entries": entries}

    @property
    def expected_precision(self) -> float | None:
        """The mean confidence of the first candidates, over entries that are new."""
        new = [entry.candidates[0].confidence for entry in self.entries if is_new(entry)]
        return sum(new) / len(new) if new else None


def is_new(entry: Entry) -> bool:
    """Tell an entry that the mapping found for itself from a seed word or a reviewed one."""
    return not entry.seed and bool(entry.candidates) and not entry.candidates[0].status
