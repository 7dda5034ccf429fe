"""Find translations and parts of speech in a cell or a gloss that was written for people."""

import re

from crossgloss.dictionary.entry import PartOfSpeech
from crossgloss.text.words import fold

MAX_GLOSS_WORDS = 3

_BETWEEN_TRANSLATIONS = re.compile(r"(?<=\S) ?(?:[;|]|,(?!\d)| / ) ?(?=\S)")
# Brackets inside a word, as in colo(u)r, are a part of it.
_NOTE = re.compile(r"(?<!\S)(?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\])(?!\w)")
_ARTICLE = re.compile(r"^(?:[Aa]n?|[Tt]he) (?=\w)")
_DESCRIBING = {"or", "someone", "something", "etc", "used", "who", "which"}

# Abbreviations, Universal Dependencies, and the languages in which FLEx is most often run.
_NAMES: dict[PartOfSpeech, str] = {
    "noun": "n noun subst substantive nome substantivo sustantivo nom substantiv fn főnév",
    "proper noun": "pn prop propn propernoun name tulajdonnév",
    "verb": "v vb vi vt verb verbo verbe aux ige",
    "adjective": "adj adjective adjectivo adjetivo adjectif adjektiv mn melléknév",
    "adverb": "adv adverb advérbio adverbio adverbe határozószó",
    "pronoun": "pron pronoun pronome pronombre pronom névmás",
    "determiner": "det determiner art article névelő",
    "numeral": "num numeral számnév",
    "adposition": "adp adposition prep preposition postp postposition preposição preposición"
    " préposition névutó",
    "conjunction": "conj cconj sconj conjunction conjunção conjunción conjonction kötőszó",
    "particle": "part ptcl particle partícula",
    "interjection": "int intj interj interjection interjeição interjección indulatszó",
}
_BY_NAME = {name: pos for pos, names in _NAMES.items() for name in names.split()}


def without_notes(text: str) -> str:
    """Drop remarks in brackets, unless nothing else is there."""
    if "(" not in text and "[" not in text:
        return text
    return " ".join(_NOTE.sub("", text).split()) or text


def listed_translations(cell: str) -> list[str]:
    """Split a list such as `house (building, home); household`, or one on several lines."""
    lines = [line for line in cell.splitlines() if line.strip()] or [cell]
    tidied = (" ".join(without_notes(line.rstrip(" ,;") or line).split()) for line in lines)
    return [word for line in tidied for word in _BETWEEN_TRANSLATIONS.split(line)]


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


def part_of_speech(tag: object) -> PartOfSpeech | None:
    """Read a tag such as `n.`, `PROPN` or `Transitive verb`. An unclear one gives None."""
    if not isinstance(tag, str):
        return None
    words = fold(tag).replace(".", " ").split()
    if whole := _BY_NAME.get("".join(words)):
        return whole
    named = {_BY_NAME[word] for word in words if word in _BY_NAME and len(word) > 3}
    return named.pop() if len(named) == 1 and "phrase" not in words else None
