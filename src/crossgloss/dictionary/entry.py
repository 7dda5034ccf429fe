"""What a dictionary is made of: entries, with their candidate translations and examples."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated, Any, Literal, NamedTuple

from crossgloss.core.results import OMIT, Result
from crossgloss.text.words import fold

Pair = tuple[str, str]
Decisions = Mapping[Pair, bool]
"""True for an accepted pair, False for a rejected one."""
Decision = Literal["accepted", "rejected"]
PartOfSpeech = Literal[
    "noun",
    "proper noun",
    "verb",
    "adjective",
    "adverb",
    "pronoun",
    "determiner",
    "numeral",
    "adposition",
    "conjunction",
    "particle",
    "interjection",
]

OFFENSIVE = "offensive"
USAGE_LABELS = {
    **dict.fromkeys(["formal", "informal", "slang", "literary"], "socioCultural"),
    **dict.fromkeys(["dated", "archaic"], "temporal"),
    "rare": "frequency",
    "regional": "geographic",
    "technical": "domain",
    "figurative": "meaningType",
    **dict.fromkeys(["humorous", "derogatory", OFFENSIVE], "attitude"),
}
"""The usual labels, each with its type in TEI Lex-0. A reviewer may write others."""


class Line(NamedTuple):
    """A sentence of a concordance, with the folded `form` that it shows."""

    form: str
    text: str
    translation: str | None
    source: str


@dataclass(frozen=True, slots=True)
class Quotation:
    """A whole sentence with the headword at `text[start:end]`. `source` names where it stood.

    `sense` is the one that it shows, if the entry has several. A `reviewer` may have chosen it.
    """

    text: str
    start: int
    end: int
    source: str
    translation: str | None = None
    sense: int | None = None
    reviewer: str | None = None


@dataclass(frozen=True, slots=True)
class Candidate:
    """A word or phrase of the target language, offered as a translation.

    Attributes:
        target: The translation.
        confidence: The probability that it is right; 1 if it is known or a reviewer added it.
        known: It was among the seeds.
        sense: Translations of one meaning share this number. It counts from 1 within an entry.
        pos: The headword's part of speech in this meaning, if an input tells it.
        frequency: How often its forms occur in the target texts.
        forms: The commonest of those forms.
        evidence: The kinds of evidence that speak for it.
        decision: A reviewer's, with their name in `reviewer` and an ISO 8601 time in `decided`.
        offensive: It is on a list of offensive words.
        cosine: That of the two mapped vectors, where both words have one. A draft keeps none.
        usage: The labels that a reviewer gave it, such as `informal`.
    """

    target: str
    confidence: float
    known: bool = False
    sense: int = 1
    pos: PartOfSpeech | None = None
    frequency: int | None = None
    forms: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    decision: Decision | None = None
    reviewer: str | None = None
    decided: str | None = None
    offensive: bool = False
    cosine: Annotated[float | None, OMIT] = None
    usage: tuple[str, ...] = ()

    @property
    def status(self) -> Literal["", "seed", "accepted"]:
        """Who vouches for it: a reviewer, the seeds, or no one."""
        return "accepted" if self.decision == "accepted" else "seed" if self.known else ""


@dataclass(frozen=True, slots=True)
class Entry(Result):
    """A headword with all that is said of it.

    Attributes:
        source: The headword.
        candidates: Its translations, those that someone vouches for first, and then the likeliest.
        frequency: How often its forms occur in the source texts.
        seed: The word is among the seeds.
        forms: Those forms, the commonest first.
        pos: Its part of speech, if that can be told. A reviewer may give it several.
        name: It is written with a capital inside sentences, as names are.
        examples: Up to three sentences.
        note: A reviewer's remark.
        offensive: The headword is on a list of offensive words.
        homograph: Its number among the entries that are spelt alike, from 1 for the commonest.
        usage: The labels that a reviewer gave the headword, such as `informal`.
        form_counts: How often each of `forms` occurs, where that is known.
        doubtful: The headword may well be only a form of another word.
    """

    source: str
    candidates: tuple[Candidate, ...]
    frequency: int | None = None
    seed: Annotated[bool, OMIT] = False
    forms: tuple[str, ...] = ()
    pos: tuple[PartOfSpeech, ...] = ()
    name: bool = False
    examples: tuple[Quotation, ...] = ()
    note: str = ""
    offensive: bool = False
    homograph: int | None = None
    usage: tuple[str, ...] = ()
    form_counts: tuple[int, ...] = ()
    doubtful: bool = False

    @property
    def senses(self) -> list[list[Candidate]]:
        """The candidates, in groups by their meaning."""
        ordered = sorted(self.candidates, key=lambda candidate: candidate.sense)
        return [list(group) for _, group in groupby(ordered, lambda candidate: candidate.sense)]

    @property
    def is_new(self) -> bool:
        """Whether its first translation is a guess, and its headword no seed."""
        return not self.seed and bool(self.candidates) and not self.candidates[0].status

    def to_dict(self) -> dict[str, Any]:
        """Return the ranking as JSON values, with figures to four decimals."""
        candidates = [
            {
                "target": candidate.target,
                "rank": rank,
                "cosine": None if candidate.cosine is None else round(candidate.cosine, 4),
                "confidence": round(candidate.confidence, 4),
                "status": candidate.status,
                "known": candidate.known,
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


def labels_of(*words: Entry | Candidate) -> list[str]:
    """List the usage labels of headwords and translations, with that of the offensive words."""
    labels: tuple[str, ...] = ()
    for word in words:
        labels += (*word.usage, OFFENSIVE) if word.offensive else word.usage
    return [*dict.fromkeys(labels)] if labels else []


def fold_pair(pair: Pair) -> Pair:
    """Return the form in which pairs are compared, without regard to case."""
    return fold(pair[0]), fold(pair[1])


def by_source(pairs: Iterable[Pair]) -> dict[str, dict[str, str]]:
    """Group pairs by their folded source, and then give each folded target its first spelling."""
    grouped: dict[str, dict[str, str]] = {}
    for source, target in pairs:
        grouped.setdefault(fold(source), {}).setdefault(fold(target), target)
    return grouped


def decided(decisions: Decisions, verdict: bool) -> list[Pair]:
    """List the accepted pairs, or the rejected ones."""
    return [pair for pair, is_right in decisions.items() if is_right == verdict]


def unrejected(pairs: Iterable[Pair], decisions: Decisions) -> list[Pair]:
    """Leave out the pairs that a reviewer rejected, in whatever capitals."""
    rejected = set(map(fold_pair, decided(decisions, False)))
    return [pair for pair in pairs if fold_pair(pair) not in rejected]
