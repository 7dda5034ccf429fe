"""Label offensive words by published lists and the user's own, and withhold them until accepted."""

import logging
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import filterfalse
from pathlib import Path
from typing import TypeVar

import regex

from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.text.languages import primary_language, supported_language
from crossgloss.text.words import fold

LISTS = Path(__file__).with_name("lists")
EXEMPT = "!"
"""In a user's list, this before a word says that it is not offensive."""

_AMENDMENTS = Path(__file__).with_name("amendments.toml")
# Hyphens and apostrophes part words too, so that a compound or a possessive is found.
_PART = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_LONGEST_PHRASE = 6

logger = logging.getLogger(__name__)

AnyEntry = TypeVar("AnyEntry", bound=Entry)


@dataclass(frozen=True)
class OffensiveWords:
    """One language's `listed` and `exempt` words and phrases, as `parts_of` spells them."""

    listed: frozenset[str]
    exempt: frozenset[str]

    def __contains__(self, text: str) -> bool:
        """Say whether a word, a phrase or a sentence holds a listed word."""
        parts = parts_of(text)
        if self.telling.isdisjoint(parts):
            return False
        return not self.listed.isdisjoint(_phrases(parts)) and " ".join(parts) not in self.exempt

    def may_be_in(self, texts: Iterable[str]) -> bool:
        """Look at many texts at once. If this is false, none of them holds a listed word."""
        pieces = fold(" ".join(texts)).split()
        parts = _PART.findall(" ".join(filterfalse(str.isalpha, pieces)))
        return not (self.telling.isdisjoint(pieces) and self.telling.isdisjoint(parts))

    @cached_property
    def telling(self) -> frozenset[str]:
        """The longest word of each listed phrase. A text that has none of these is clean."""
        return frozenset(max(phrase.split(), key=len) for phrase in self.listed)


@lru_cache(maxsize=16)
def offensive_words(language: str | None, own: tuple[str, ...] = ()) -> OffensiveWords:
    """Load a language's list, if there is one, and add the user's `own` words to it."""
    listed = shipped_list(language)
    code = listed or primary_language(language or "")
    shipped = (LISTS / f"{listed}.txt").read_text("utf-8").splitlines() if listed else []
    amended = tomllib.loads(_AMENDMENTS.read_text("utf-8"))
    further, harmless = (
        _spelt(amended[k].get(code, "").split()) for k in ("offensive", "harmless")
    )
    added = _spelt(word for word in own if not word.startswith(EXEMPT))
    exempt = (harmless - added) | _spelt(word for word in own if word.startswith(EXEMPT))
    return OffensiveWords((_spelt(shipped) | further | added) - exempt, exempt)


def shipped_list(language: str | None) -> str | None:
    """Name the list that is shipped for a language, if one is."""
    return supported_language(language or "", {path.stem for path in LISTS.iterdir()})


def parts_of(text: str) -> list[str]:
    """Split a text into runs of letters and digits, in lower case."""
    text = fold(text)
    return [text] if text.isalpha() else list(_PART.findall(text))


def _spelt(words: Iterable[str]) -> frozenset[str]:
    return frozenset(" ".join(parts_of(word)) for word in words) - {""}


def _phrases(parts: list[str]) -> Iterator[str]:
    for start in range(len(parts)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(parts)) + 1):
            yield " ".join(parts[start:end])


@dataclass(frozen=True)
class Labeller:
    """The offensive words of a dictionary's two languages."""

    source: OffensiveWords
    target: OffensiveWords

    @classmethod
    def of(cls, languages: Sequence[str | None], own: Iterable[str] = ()) -> "Labeller":
        """Load the lists. The user's `own` words count in both languages."""
        words = tuple(own)
        return cls(offensive_words(languages[0], words), offensive_words(languages[1], words))

    def __call__(self, article: AnyEntry) -> AnyEntry:
        """Set `offensive` on the headword and on each translation."""
        targets = [each.target for each in article.candidates]
        may_be = self.target.may_be_in(targets)
        marks = [may_be and target in self.target for target in targets]
        is_offensive = article.source in self.source
        if (is_offensive, marks) == (article.offensive, [c.offensive for c in article.candidates]):
            return article
        candidates = (
            replace(c, offensive=m) for c, m in zip(article.candidates, marks, strict=True)
        )
        return replace(article, offensive=is_offensive, candidates=tuple(candidates))

    def printable(self, article: AnyEntry) -> AnyEntry:
        """Label an article, and take out whatever is offensive and no reviewer has chosen."""
        if self._is_clean(article):
            return article
        article = self(article)
        kept = tuple(
            self._with_clean_forms(c) for c in article.candidates if not is_withheld(article, c)
        )
        if article.offensive:
            return replace(article, candidates=kept)
        examples = tuple(
            each
            for each in article.examples
            if each.reviewer
            or (each.text not in self.source and (each.translation or "") not in self.target)
        )
        forms = _clean(article.forms, self.source)
        return replace(article, candidates=kept, examples=examples, forms=forms)

    def _is_clean(self, article: Entry) -> bool:
        sources = [article.source, *article.forms, *[each.text for each in article.examples]]
        targets = [each.translation or "" for each in article.examples]
        for each in article.candidates:
            if each.offensive:
                return False
            targets += (each.target, *each.forms)
        return not (
            article.offensive or self.source.may_be_in(sources) or self.target.may_be_in(targets)
        )

    def _with_clean_forms(self, candidate: Candidate) -> Candidate:
        forms = _clean(candidate.forms, self.target)
        is_kept = candidate.offensive or forms == candidate.forms
        return candidate if is_kept else replace(candidate, forms=forms)


def is_withheld(article: Entry, candidate: Candidate) -> bool:
    """Tell a pair of a labelled article that waits for a reviewer. A seed is not enough."""
    return (article.offensive or candidate.offensive) and candidate.decision is None


def tell_of_missing_lists(languages: Iterable[str]) -> None:
    """Say for which languages no word will be withheld."""
    for language in (each for each in languages if not shipped_list(each)):
        logger.warning(
            "No list of offensive words is shipped for %s; `offensive` adds one.", language
        )


def _clean(forms: Sequence[str], offensive: OffensiveWords) -> tuple[str, ...]:
    return tuple(form for form in forms if form not in offensive)
