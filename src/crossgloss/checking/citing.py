"""Find which sources a claim cites, and for which of its words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import regex

from crossgloss.checking.context import Query, subject_of
from crossgloss.readers.documents.document import Document
from crossgloss.readers.documents.normalising import normalised_text
from crossgloss.text.citations import CITATION, FILE_NAME, NUMBERED_SOURCE
from crossgloss.text.verbs import finite_verb

_IN_BRACKETS = re.compile(r"\[([^\[\]\n]{1,200})\](?![(:])")
_INSIDE = re.compile(r"(?:<sup>)?[\[(【]{0,2}\^?(.*?)(?:[\])】]|</sup>|\Z)")
_LABEL = re.compile(r"\A(?:sources?|refs?|references?|see|from|cite|citation):? ?", re.IGNORECASE)
_PAGE = re.compile(r",? (?:pp?\.|page) ?\d.*")
_ONLY_NUMBERS = regex.compile(rf"[\d, –-]+|(?:.* )?{NUMBERED_SOURCE}")
_NUMBERS = re.compile(r"(\d{1,3})(?:[-–](\d{1,3}))?")
_JOINT = re.compile(r"\A[\s,;:]*(?:(?:and|but|while|whereas|although|yet) )?")
_FEWEST_WORDS = 3


@dataclass(frozen=True)
class Cited:
    """A `marker`, the number of the document that it names if there is one, and for what."""

    marker: str
    document: int | None
    query: Query


class SourceNames:
    """The ways in which a text may name the documents: by number, name, file name or stem."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._count, self._numbers = len(documents), dict[str, int]()
        for spelt in (str, lambda s: PurePath(s).name, lambda s: PurePath(s).stem):
            for number, document in enumerate(documents):
                self._numbers.setdefault(spelt(document.source).casefold(), number)

    def masked(self, text: str) -> str:
        """Put a marker of the same length for each name in brackets, so that it is read as one."""

        def mask(found: re.Match[str]) -> str:
            is_name = self._named(found[1]) is not None and found[1].strip().lower() not in "x"
            return f"【{'0' * len(found[1])}】" if is_name else found[0]

        return _IN_BRACKETS.sub(mask, text)

    def cited(self, query: Query, text: str) -> Iterator[Cited]:
        """List the markers of a statement of `text`, each with the words that it follows."""
        said, groups = query.statement, list[tuple[int, int, list[tuple[str, int | None]]]]()
        masked = self.masked(said.text)
        for found in CITATION.finditer(masked):
            start, end = found.span()
            if not (named := self._documents(said.text[start:end], text)):
                continue
            if groups and not any(map(str.isalnum, masked[groups[-1][1] : start])):
                start, _, earlier = groups.pop()
                named = earlier + named
            groups.append((start, end, named))
        done = 0
        for start, end, named in groups:
            is_whole = not done and not any(map(str.isalnum, normalised_text(masked[end:])))
            part = query if is_whole else _clause(query, masked[done:start], is_first=not done)
            yield from (Cited(marker, number, part) for marker, number in dict.fromkeys(named))
            done = end

    def _documents(self, marker: str, text: str) -> list[tuple[str, int | None]]:
        """Resolve a marker. An author, an address or a footnote is none of the evidence."""
        inside = found[1] if (found := _INSIDE.match(marker)) else ""
        if (number := self._named(inside)) is not None:
            return [(marker, number)]
        if regex.fullmatch(FILE_NAME, _LABEL.sub("", inside)):
            return [(marker, None)]
        if not _ONLY_NUMBERS.fullmatch(inside) or (marker[1:2] == "^" and f"{marker}:" in text):
            return []
        ends = (sorted([int(a), int(b or a)]) for a, b in _NUMBERS.findall(inside))
        # Of a range's numbers past the last document, its end stands for them all.
        numbers = [n for a, b in ends for n in (*range(a, min(b, self._count + 1)), b)]
        return [
            (f"[{n}]" if numbers[1:] else marker, n - 1 if 0 < n <= self._count else None)
            for n in numbers
        ]

    def _named(self, inside: str) -> int | None:
        spellings = (
            each.strip().casefold() for each in (inside, _PAGE.sub("", _LABEL.sub("", inside)))
        )
        return next((self._numbers[s] for s in spellings if s in self._numbers), None)


def _clause(query: Query, typed: str, *, is_first: bool) -> Query:
    """Make a claim of a part of a sentence. A few words that state nothing stand for the whole."""
    clause = _JOINT.sub("", normalised_text(typed))
    words = clause.split()
    is_clause = query.language != "en" or not is_first or finite_verb([*words, "."])
    if len(words) < _FEWEST_WORDS or not is_clause:
        return query
    prefix = query.prefix
    if (
        not is_first
        and not finite_verb(words)
        and (subject := subject_of(query.statement.normalised))
    ):
        prefix += f"{subject}: "
    return replace(
        query, statement=replace(query.statement, normalised=f"{clause}."), prefix=prefix
    )
