"""Dictionaries as JSON Lines: our own, and Wiktionary's as wiktextract writes it for kaikki.org."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import regex
from pydantic import AfterValidator, BaseModel, ConfigDict

from crossgloss.core.errors import InputError
from crossgloss.core.results import adapter
from crossgloss.dictionary.entry import Entry, PartOfSpeech
from crossgloss.dictionary.formats.base import (
    Edition,
    Equivalent,
    ExportFormat,
    Languages,
    language_code,
)
from crossgloss.dictionary.formats.glosses import part_of_speech, short_glosses
from crossgloss.dictionary.formats.vetting import vetted
from crossgloss.files.json_lines import json_line
from crossgloss.files.opening import FilePath, read_lines

_Row = tuple[int, dict[str, str]]
_FOR_REVIEWERS = {"form_counts", "doubtful"}
_STRESS = regex.compile(r"(?<=[аеёиоуыэюяіїєъ])[\u0300\u0301]|(?<=р)\u0301", regex.IGNORECASE)


def read_json_entries(
    path: FilePath, wanted: Languages, encoding: str | None = None
) -> Iterator[Equivalent]:
    """Read entries of Wiktionary, entries with `candidates`, or rows of `source` and `target`."""
    rows: list[_Row] = []
    languages: Languages = None, None
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
            if "source" in fields and ("target" in fields or "candidates" in fields):
                rows += [
                    (number, _as_text(fields | each)) for each in fields.get("candidates", [{}])
                ]
                first, second = map(language_code, fields.get("languages", languages))
                languages = first, second
            elif "redirect" not in fields:
                yield from kaikki_equivalents(fields, wanted)
        except (AttributeError, RecursionError, TypeError, ValueError) as error:
            problem = "this is no entry of a dictionary; give JSON Lines from kaikki.org, or with"
            raise InputError(
                f"{problem} `source` and `target` on each line.", path, number
            ) from error
    for equivalent in vetted(rows, path):
        yield equivalent._replace(languages=languages)


def _as_text(fields: dict[str, Any]) -> dict[str, str]:
    return {key: str(v) if isinstance(v, str | int) else "" for key, v in fields.items()}


def _write(edition: Edition, path: Path) -> None:
    with path.open("wb") as file:
        for entry in edition.articles:
            if edition.review is None:
                fields = adapter(Entry).dump_python(entry, mode="json", exclude=_FOR_REVIEWERS)
                file.write(json_line(fields | {"languages": edition.languages}))
            else:
                file.write(json_line(entry.to_dict()))


JSON_LINES = ExportFormat("JSON Lines", _write, streams=True)


class _Model(BaseModel):
    model_config = ConfigDict(defer_build=True)


def _as_running_text(word: str) -> str:
    """Drop the marks of stress, which Cyrillic has only in dictionaries."""
    return _STRESS.sub("", word)


_Word = Annotated[str, AfterValidator(_as_running_text)]


class _Translation(_Model):
    word: _Word = ""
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
    word: _Word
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
    # Chinese is given in both of its scripts, as in `帶來 /带来`.
    translations = [
        each.model_copy(update={"word": word.strip()})
        for each in translations
        for word in each.word.split(" /")
        if word.strip() and each.language
    ]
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
    """Find a sense's own gloss, below its headings. `plural of X` names no meaning."""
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
