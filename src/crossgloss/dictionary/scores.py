"""The results of `dictionary evaluate`."""

from dataclasses import asdict, dataclass
from typing import Any

from crossgloss.core.results import Result
from crossgloss.dictionary.mapping.mapping import Mapping
from crossgloss.vectors.scoring.shares import share, share_interval

RANKS = (1, 5, 10)


@dataclass(frozen=True)
class Score:
    """Of `words` test words, `tested` could be answered, and `correct[k]` were right by rank k."""

    words: int
    tested: int
    correct: dict[int, int]

    @property
    def coverage(self) -> float | None:
        """The share of the test words that could be answered."""
        return share(self.tested, self.words)

    @property
    def precision(self) -> dict[int, float | None]:
        """The share of the tested words with a right translation among the first k."""
        return {k: share(right, self.tested) for k, right in self.correct.items()}

    @property
    def precision_of_all(self) -> dict[int, float | None]:
        """The same, with a word that could not be answered counted as wrong."""
        return {k: share(right, self.words) for k, right in self.correct.items()}

    def interval(self, k: int) -> tuple[float, float] | None:
        """Return Wilson's 95% interval for the precision at `k`."""
        return share_interval(self.correct[k], self.tested)

    def to_dict(self) -> dict[str, Any]:
        """Return the score as JSON values, under the keys "1", "5" and "10"."""
        return {
            "precision": {str(k): value for k, value in self.precision.items()},
            "interval": {str(k): self.interval(k) for k in self.correct},
            "precision_of_all": {str(k): value for k, value in self.precision_of_all.items()},
            "tested": self.tested,
            "words": self.words,
            "coverage": self.coverage,
        }


@dataclass(frozen=True)
class Cutoff:
    """What a cut-off keeps: `vocabulary` source words, and among them the test words of `score`.

    It is either a `cosine`, or a `promised` precision with the `confidence` that it comes to.
    `expected` is the mean confidence of those test words, to set beside their precision at 1.
    """

    vocabulary: int
    score: Score
    expected: float | None
    cosine: float | None = None
    promised: float | None = None
    confidence: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return a row of the cut-off table as JSON values."""
        if self.cosine is not None:
            kind: dict[str, Any] = {"cosine": self.cosine}
        else:
            kind = {"promised": self.promised, "confidence": self.confidence}
        score = self.score.to_dict()
        kept = {"vocabulary": self.vocabulary, "gold": self.score.tested, "expected": self.expected}
        return kind | kept | {"precision": score["precision"], "interval": score["interval"]}


@dataclass(frozen=True)
class DictionaryEvaluation(Result):
    """How a dictionary did on test words, none of which it was fitted to.

    In `score` any listed translation counts. `variants` count only the first, or leave out
    identically spelt pairs, or both. `cutoffs` is the paper's Table 10; `promises` shows what
    `min_precision` delivers. `overlap` counts the test words that were among the seeds.
    A draft has no `mapping`, and no `cutoffs` on the cosine.
    """

    mapping: Mapping | None
    score: Score
    variants: dict[str, Score]
    cutoffs: tuple[Cutoff, ...]
    promises: tuple[Cutoff, ...]
    overlap: int
    evidence: tuple[str, ...] = ("vectors",)

    def to_dict(self) -> dict[str, Any]:
        """Return what `crossgloss dictionary evaluate --json` prints."""
        mapping = self.mapping
        return {
            "mapping": mapping and mapping.method,
            "retrieval": mapping and mapping.retrieval,
            "frequency_prior": mapping and mapping.frequency_prior,
            **self.score.to_dict(),
            **{name: score.to_dict() for name, score in self.variants.items()},
            "cutoffs": [cutoff.to_dict() for cutoff in self.cutoffs],
            "promises": [promise.to_dict() for promise in self.promises],
            "seeds": mapping and asdict(mapping.seed_report),
            "overlap": self.overlap,
            "evidence": list(self.evidence),
        }
