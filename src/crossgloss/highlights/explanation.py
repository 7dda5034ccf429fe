"""A verdict with the words that decided it, and its form in JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class ScoredToken:
    """The slice `start:end` of a sentence. `score` is None where the model did not see it."""

    text: str
    start: int
    end: int
    score: float | None
    selected: bool
    standard_error: float | None = None


@dataclass(frozen=True)
class Anchor:
    """How firmly a sentence's selected words hold the verdict while its other words change.

    `precision` is the share of such changes that kept the verdict, and `coverage` the share of all
    changes that leave these words in place. `reached` says whether the guarantee was established.
    """

    precision: float
    coverage: float
    reached: bool


@dataclass(frozen=True)
class Sentence:
    """A premise or a hypothesis, exactly as it was given, with its tokens."""

    text: str
    tokens: tuple[ScoredToken, ...]
    anchor: Anchor | None = None

    @property
    def selected(self) -> list[str]:
        """The selected words, in order."""
        return [token.text for token in self.tokens if token.selected]

    def to_dict(self) -> dict[str, Any]:
        """Give the sentence as JSON values, with only the fields that its method fills."""
        tokens = [
            {"text": t.text, "start": t.start, "end": t.end, "score": t.score}
            | {"selected": t.selected}
            | ({} if t.standard_error is None else {"standard_error": t.standard_error})
            for t in self.tokens
        ]
        anchor = {} if self.anchor is None else {"anchor": asdict(self.anchor)}
        return {"text": self.text, "tokens": tokens, **anchor}

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        """Undo `to_dict`."""
        tokens = tuple(ScoredToken(**token) for token in fields["tokens"])
        anchor = Anchor(**fields["anchor"]) if "anchor" in fields else None
        return cls(fields["text"], tokens, anchor)


@dataclass(frozen=True)
class Link:
    """A premise token and the hypothesis token that it stands against, by their indices."""

    premise: int
    hypothesis: int
    score: float


@dataclass(frozen=True)
class Passage:
    """The slice `start:end` of a longer text."""

    start: int
    end: int


@dataclass(frozen=True)
class Explanation:
    """A model's verdict on a pair, with a score for each word and the words that decided it.

    `model_calls` counts the pairs sent to the model. `passage` is the part of a long premise on
    which the verdict rests. `notes` say in words what a reader must know about this result.
    """

    label: str
    probabilities: Mapping[str, float]
    method: str
    model_calls: int
    premise: Sentence
    hypothesis: Sentence
    links: tuple[Link, ...] = ()
    passage: Passage | None = None
    notes: tuple[str, ...] = ()
    id: str | None = None

    @property
    def linked_words(self) -> list[tuple[str, str]]:
        """The premise word and the hypothesis word of each link, the strongest first."""
        return [
            (self.premise.tokens[link.premise].text, self.hypothesis.tokens[link.hypothesis].text)
            for link in self.links
        ]

    def to_dict(self) -> dict[str, Any]:
        """Give what `crossgloss explain --json` prints."""
        return {
            "id": self.id,
            "label": self.label,
            "probabilities": dict(self.probabilities),
            "method": self.method,
            "model_calls": self.model_calls,
            "premise": self.premise.to_dict(),
            "hypothesis": self.hypothesis.to_dict(),
            "links": [asdict(link) for link in self.links],
            **({"passage": asdict(self.passage)} if self.passage else {}),
            **({"notes": list(self.notes)} if self.notes else {}),
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        """Undo `to_dict`."""
        return cls(
            label=fields["label"],
            probabilities=fields["probabilities"],
            method=fields["method"],
            model_calls=fields["model_calls"],
            premise=Sentence.from_dict(fields["premise"]),
            hypothesis=Sentence.from_dict(fields["hypothesis"]),
            links=tuple(Link(**link) for link in fields["links"]),
            passage=Passage(**fields["passage"]) if "passage" in fields else None,
            notes=tuple(fields.get("notes", ())),
            id=fields["id"],
        )

    def _repr_html_(self) -> str:
        from crossgloss.report.explanations import notebook_card

        return notebook_card(self)


@dataclass(frozen=True)
class FailedRow:
    """Stands in the results for a row of a file that could not be explained."""

    id: str
    error: str

    def to_dict(self) -> dict[str, Any]:
        """Give the row's line of `OUT.jsonl`."""
        return asdict(self)
