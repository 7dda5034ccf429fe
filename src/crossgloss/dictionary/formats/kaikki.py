"""Wiktionary as wiktextract parses it, which kaikki.org offers as JSON Lines."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

from pydantic import BaseModel, ConfigDict

from crossgloss.dictionary.entry import PartOfSpeech
from crossgloss.dictionary.formats.base import Equivalent, Languages, language_code
from crossgloss.dictionary.formats.glosses import short_glosses
from crossgloss.dictionary.formats.parts_of_speech import part_of_speech


class _Model(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Translation(_Model):
    word: str = ""
    code: str | None = None
    lang_code: str | None = None
    sense: str | None = None

    @property
    def language(self) -> str | None:
        return language_code(self.lang_code or self.code)


class _Sense(_Model):
    glosses: list[str] = []
    tags: list[str] = []
    translations: list[_Translation] = []


class _Entry(_Model):
    word: str
    lang_code: str | None = None
    pos: str | None = None
    pos_title: str | None = None
    """Only editions in other languages than English have it."""
    senses: list[_Sense] = []
    translations: list[_Translation] = []


def kaikki_equivalents(fields: dict[str, Any], wanted: Languages) -> Iterator[Equivalent]:
    """Return an entry's translations, or else the short ones among its English glosses.

    If two other languages are `wanted`, their translations of the same sense are paired.
    """
    entry = _Entry.model_validate(fields)
    language, pos = language_code(entry.lang_code), part_of_speech(entry.pos)
    translations = [*entry.translations, *(t for s in entry.senses for t in s.translations)]
    translations = [each for each in translations if each.word and each.language]
    if all(wanted) and language not in wanted:
        yield from _through_senses(translations, wanted, pos)
    for each in translations:
        yield Equivalent(entry.word, each.word, pos, (language, each.language))
    # A gloss in the entry's own language is a definition.
    if not (translations or entry.pos_title or language == "en"):
        for sense in entry.senses:
            for target in short_glosses(_own_gloss(sense), pos):
                yield Equivalent(entry.word, target, pos, (language, "en"))


def _own_gloss(sense: _Sense) -> str:
    """Glosses run from a heading to the sense itself. `plural of X` names no meaning."""
    gloss = next((each for each in reversed(sense.glosses) if not each.startswith("[")), "")
    return gloss.partition(";")[2] if {"form-of", "alt-of"}.intersection(sense.tags) else gloss


def _through_senses(
    translations: list[_Translation], wanted: Languages, pos: PartOfSpeech | None
) -> Iterator[Equivalent]:
    words = defaultdict(list)
    for each in translations:
        words[each.sense, each.language].append(each.word)
    for sense in dict.fromkeys(each.sense for each in translations if each.sense):
        for source, target in product(words[sense, wanted[0]], words[sense, wanted[1]]):
            yield Equivalent(source, target, pos, wanted)
