"""Tell offensive words and phrases, by published lists and the user's own."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import regex

from crossgloss.text.languages import primary_language, supported_language
from crossgloss.text.words import fold

LISTS = Path(__file__).with_name("lists")
EXEMPT = "!"
"""In a user's list, this before a word says that it is not offensive."""

_AMENDMENTS = Path(__file__).with_name("amendments.toml")
# Hyphens and apostrophes part words too, so that a compound or a possessive is found.
_PART = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_LONGEST_PHRASE = 6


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

    @cached_property
    def telling(self) -> frozenset[str]:
        """The longest word of each listed phrase. A text that has none of these is clean."""
        return frozenset(max(phrase.split(), key=len) for phrase in self.listed)


@lru_cache(maxsize=16)
def offensive_words(language: str | None, own: tuple[str, ...] = ()) -> OffensiveWords:
    """Load a language's list, if there is one, and add the user's `own` words to it."""
    code = shipped_list(language) or primary_language(language or "")
    shipped = (LISTS / f"{code}.txt").read_text("utf-8").splitlines() if shipped_list(code) else []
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
