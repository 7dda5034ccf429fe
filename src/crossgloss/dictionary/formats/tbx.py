"""TBX, the termbases of translation tools: TBX-Basic of 2019 is written, and 2008's also read."""

from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from xml.etree.ElementTree import Element

from crossgloss.dictionary.articles import Article, PartOfSpeech
from crossgloss.dictionary.formats.base import (
    Edition,
    Equivalent,
    ExportFormat,
    Languages,
    is_settled,
    numbered_senses,
)
from crossgloss.dictionary.formats.parts_of_speech import part_of_speech
from crossgloss.dictionary.formats.xml_files import (
    LANG,
    child,
    language_of,
    read_elements,
    text_of,
    write_xml,
)
from crossgloss.errors import InputError
from crossgloss.files.opening import FilePath

MAX_TERMS = 1000
_BASIC_PARTS = {name: name for name in ("noun", "verb", "adjective", "adverb")}
_BASIC_PARTS["proper noun"] = "noun"


def read_tbx(path: FilePath, wanted: Languages) -> Iterator[Equivalent]:
    """Pair the terms of each concept across its languages, the file's main language first."""
    for concept, root in read_elements(path, {"conceptEntry", "termEntry"}):
        sections = [
            (language_of(section), list(_terms(section)))
            for section in concept
            if section.tag in ("langSec", "langSet")
        ]
        if len(sections) + sum(len(terms) for _, terms in sections) > MAX_TERMS:
            raise InputError(f"a concept has over {MAX_TERMS:,} terms; is this a termbase?", path)
        sections.sort(key=lambda section: section[0] != language_of(root))
        for (first, sources), (second, targets) in combinations(sections, 2):
            for (source, pos), (target, target_pos) in product(sources, targets):
                yield Equivalent(source, target, pos or target_pos, (first, second))


def _terms(section: Element) -> Iterator[tuple[str, PartOfSpeech | None]]:
    for group in section:
        if (term := group.find(".//term")) is not None:
            tags = [
                *group.findall(".//termNote[@type='partOfSpeech']"),
                *group.iter("partOfSpeech"),
            ]
            yield text_of(term), part_of_speech(text_of(tags[0])) if tags else None


def _write(edition: Edition, path: Path) -> None:
    attributes = {"type": "TBX-Basic", "style": "dca", LANG: edition.languages[0]}
    root = Element("tbx", attributes, xmlns="urn:iso:std:iso:30042:ed-2")
    description = child(child(root, "tbxHeader"), "fileDesc")
    child(description, "titleStmt/title", edition.title)
    child(description, "sourceDesc/p", "Drafted with crossgloss.")
    concepts = (
        concept
        for number, article in enumerate(edition.articles, 1)
        for concept in _concepts(article, f"c{number}", edition.languages)
    )
    write_xml(path, root, child(child(root, "text"), "body"), concepts)


def _concepts(article: Article, name: str, languages: tuple[str, str]) -> Iterator[Element]:
    for number, pos, candidates in numbered_senses(article):
        concept = Element("conceptEntry", id=f"{name}.{number}")
        if article.note:
            child(concept, "note", article.note)
        source, target = (child(concept, "langSec", **{LANG: code}) for code in languages)
        headword = child(source, "termSec/term", article.source)
        if pos:
            child(headword, "termNote", _BASIC_PARTS.get(pos, "other"), type="partOfSpeech")
        for example in article.examples if number == 1 else ():
            context = child(headword, "descripGrp")
            child(context, "descrip", example.text, type="context")
            child(context, "admin", example.source, type="source")
        for candidate in candidates:
            term = child(target, "termSec/term", candidate.target)
            if not is_settled(candidate):
                child(term, "note", f"Not reviewed; confidence {candidate.confidence:.2f}.")
        yield concept


TBX = ExportFormat("TBX", _write)
