"""What the readers and the writers of dictionary formats have in common."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from crossgloss.dictionary.entry import Candidate, Decisions, Entry, PartOfSpeech, Quotation
from crossgloss.text.languages import primary_language

DOUBTFUL = 0.5
"""Below this confidence, a translation that no one vouches for is not for readers."""

Languages = tuple[str | None, str | None]
"""The codes of a source and a target language, with None for one that is not known."""


class Equivalent(NamedTuple):
    """A pair as a file gives it. It is `unreviewed` if marked as a guess, or as withdrawn."""

    source: str
    target: str
    pos: PartOfSpeech | None = None
    languages: Languages = (None, None)
    unreviewed: bool = False

    def swapped(self) -> "Equivalent":
        """Return the pair in the other direction."""
        return self._replace(source=self.target, target=self.source, languages=self.languages[::-1])


@dataclass(frozen=True)
class Edition:
    """A dictionary that is ready to be written.

    Attributes:
        title: What it is called.
        languages: The tags of the source and the target language.
        articles: The chosen entries, in their order. They are a list, unless the format `streams`.
        review: The decisions so far, in a ranking that is written to be reviewed, as by `build`.
    """

    title: str
    languages: tuple[str, str]
    articles: Iterable[Entry]
    review: Decisions | None = None


@dataclass(frozen=True)
class ExportFormat:
    """A way to write a dictionary.

    Attributes:
        name: What people call it.
        write: Writes an edition to a temporary path, and any other parts beside it.
        parts: The suffixes of those other files.
        for_readers: It is read as a dictionary, so an export leaves its weak guesses out.
        streams: It goes through the entries only once, so they need not all be in memory.
    """

    name: str
    write: Callable[[Edition, Path], None]
    parts: tuple[str, ...] = ()
    for_readers: bool = False
    streams: bool = False


class Sense(NamedTuple):
    """One meaning of an article, with the examples that are known to show it."""

    number: int
    pos: PartOfSpeech | None
    candidates: list[Candidate]
    examples: list[Quotation]


def numbered_senses(article: Entry) -> list[Sense]:
    """Find an article's senses from 1, split where their translations differ in part of speech."""
    kinds = {(candidate.sense, candidate.pos) for candidate in article.candidates}
    if len(kinds) == 1:
        own, pos = kinds.pop()
        pos = pos or (article.pos[0] if len(set(article.pos)) == 1 else None)
        return [
            Sense(1, pos, [*article.candidates], [e for e in article.examples if e.sense == own])
        ]
    groups: dict[tuple[int, PartOfSpeech | None], list[Candidate]] = {}
    for sense in article.senses:
        told = {candidate.pos for candidate in sense} - {None} or set(article.pos)
        common = told.pop() if len(told) == 1 else None
        for candidate in sense:
            groups.setdefault((candidate.sense, candidate.pos or common), []).append(candidate)
    examples = {own: [e for e in article.examples if e.sense == own] for own, _ in groups}
    return [
        Sense(number, pos, candidates, examples.pop(own, []))
        for number, ((own, pos), candidates) in enumerate(groups.items(), 1)
    ]


def general_examples(article: Entry) -> list[Quotation]:
    """List the examples that belong to no sense in particular."""
    return [example for example in article.examples if example.sense is None]


def language_code(tag: object) -> str | None:
    """Reduce a tag such as `en-GB` or `eng` to its language."""
    return primary_language(tag) or None if isinstance(tag, str) else None
