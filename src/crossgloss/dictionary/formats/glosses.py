"""Find the translations in a cell or a gloss that was written for people to read."""

import re

from crossgloss.dictionary.entry import PartOfSpeech

MAX_GLOSS_WORDS = 3

_BETWEEN_TRANSLATIONS = re.compile(r"(?<=\S) ?(?:[;|]|,(?!\d)| / ) ?(?=\S)")
# Brackets inside a word, as in colo(u)r, are a part of it.
_NOTE = re.compile(r"(?<!\S)(?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\])(?!\w)")
_ARTICLE = re.compile(r"^(?:[Aa]n?|[Tt]he) (?=\w)")
_DESCRIBING = {"or", "someone", "something", "etc", "used", "who", "which"}


def without_notes(text: str) -> str:
    """Drop remarks in brackets, unless nothing else is there."""
    if "(" not in text and "[" not in text:
        return text
    return " ".join(_NOTE.sub("", text).split()) or text


def listed_translations(cell: str) -> list[str]:
    """Split a list such as `house (building, home); household`."""
    return _BETWEEN_TRANSLATIONS.split(" ".join(without_notes(cell).split()))


def short_glosses(gloss: str, pos: PartOfSpeech | None) -> list[str]:
    """Keep the parts of an English definition that could stand for the word."""
    found = []
    for part in listed_translations(gloss.strip().removesuffix(".")):
        bare = re.sub("^[Tt]o ", "", part) if pos == "verb" else _ARTICLE.sub("", part)
        words = bare.split()
        is_whole = words and not set("()[]").intersection(bare[0] + bare[-1])
        if is_whole and len(words) <= MAX_GLOSS_WORDS and not _DESCRIBING.intersection(words[1:]):
            found.append(bare)
    return found
