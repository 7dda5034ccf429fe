"""A dictionary as a lexicographer sees it: what a draft stores, and what the exporters write."""

from dataclasses import dataclass
from itertools import groupby
from typing import Literal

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


@dataclass(frozen=True, slots=True)
class Quotation:
    """A whole sentence with the headword at `text[start:end]`. `source` names where it stood."""

    text: str
    start: int
    end: int
    source: str
    translation: str | None = None


@dataclass(frozen=True, slots=True)
class Translation:
    """A lemma or phrase of the target language, offered for a headword.

    Attributes:
        target: The translation.
        confidence: The probability that it is right; 1 if it is known or a reviewer added it.
        known: It was among the seeds.
        sense: Near-synonyms share this number. It counts from 1 within an article.
        pos: The headword's part of speech in this meaning, if an input tells it.
        frequency: How often its forms occur in the target texts.
        forms: The commonest of those forms.
        evidence: The kinds of evidence that speak for it.
        decision: A reviewer's, with their name in `reviewer` and an ISO 8601 time in `decided`.
        offensive: It is on a list of offensive words.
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


@dataclass(frozen=True, slots=True)
class Article:
    """A headword with all that is said of it.

    Attributes:
        source: The headword: a lemma or a phrase, spelt as a dictionary would print it.
        candidates: Its translations, known ones first and then by falling confidence.
        pos: Its parts of speech, as far as the inputs tell them.
        name: It is written with a capital inside sentences, as names are.
        frequency: How often its forms occur in the source texts.
        forms: The commonest of those forms.
        examples: Up to three sentences.
        note: A reviewer's remark.
        offensive: The headword is on a list of offensive words.
    """

    source: str
    candidates: tuple[Translation, ...]
    pos: tuple[PartOfSpeech, ...] = ()
    name: bool = False
    frequency: int | None = None
    forms: tuple[str, ...] = ()
    examples: tuple[Quotation, ...] = ()
    note: str = ""
    offensive: bool = False

    @property
    def senses(self) -> list[list[Translation]]:
        """The candidates, in groups of near-synonyms."""
        ordered = sorted(self.candidates, key=lambda candidate: candidate.sense)
        return [list(group) for _, group in groupby(ordered, lambda candidate: candidate.sense)]
