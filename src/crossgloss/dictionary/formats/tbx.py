"""TBX, the termbases of translation tools: TBX-Basic of 2019, and that of 2008 for OmegaT."""

from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from crossgloss.core.errors import InputError
from crossgloss.dictionary.entry import Entry, PartOfSpeech, labels_of
from crossgloss.dictionary.formats.base import (
    Edition,
    Equivalent,
    ExportFormat,
    general_examples,
    numbered_senses,
)
from crossgloss.dictionary.formats.glosses import part_of_speech
from crossgloss.dictionary.formats.vetting import withholds
from crossgloss.dictionary.formats.xml_files import child, language_of, text_of, write_xml
from crossgloss.files.tables import column_key
from crossgloss.files.text_file import TextFile
from crossgloss.files.xml import LANG, Element, read_elements

MAX_TERMS = 1000
# TBX-Basic has no status for a term that is only proposed.
_NOT_REVIEWED = "Not reviewed; confidence"
_TAGS_OF_2008 = {"conceptEntry": "termEntry", "langSec": "langSet", "termSec": "tig"}
_BASIC_PARTS = {name: name for name in ("noun", "verb", "adjective", "adverb")}
_BASIC_PARTS["proper noun"] = "noun"


def read_tbx(file: TextFile) -> Iterator[Equivalent]:
    """Pair the terms of each concept across its languages, the file's main language first."""
    for concept in read_elements(file, {"conceptEntry", "termEntry"}):
        root = concept.getroottree().getroot()
        sections = [
            (language_of(section), list(_terms(section)))
            for section in concept
            if section.tag in ("langSec", "langSet")
        ]
        if len(sections) + sum(len(terms) for _, terms in sections) > MAX_TERMS:
            raise InputError(
                f"a concept has over {MAX_TERMS:,} terms; is this a termbase?", file.path
            )
        is_withheld = any(
            _withholds(e)
            for part in concept
            for e in (part, *part)
            if part.tag not in ("langSec", "langSet")
        )
        sections.sort(key=lambda section: section[0] != language_of(root))
        for (first, sources), (second, targets) in combinations(sections, 2):
            for source, target in product(sources, targets):
                unreviewed = is_withheld or source.unreviewed or target.unreviewed
                pos = source.pos or target.pos
                yield Equivalent(source.text, target.text, pos, (first, second), unreviewed)


class _Term(NamedTuple):
    text: str
    pos: PartOfSpeech | None
    unreviewed: bool


def _terms(section: Element) -> Iterator[_Term]:
    is_withheld = any(map(_withholds, section))
    for group in section:
        if (term := group.find(".//term")) is not None:
            tags = [
                *group.findall(".//termNote[@type='partOfSpeech']"),
                *group.iter("partOfSpeech"),
            ]
            pos = part_of_speech(text_of(tags[0])) if tags else None
            yield _Term(text_of(term), pos, is_withheld or any(map(_withholds, group.iter())))


def _withholds(element: Element) -> bool:
    """Tell a mark, named by its type or its tag, that a term or concept is not approved."""
    category, value = element.get("type", element.tag), text_of(element)
    is_our_note = category == "note" and value.startswith(_NOT_REVIEWED)
    return is_our_note or withholds(column_key(category), value)


def _write(edition: Edition, path: Path) -> None:
    attributes = {"type": "TBX-Basic", "style": "dca", LANG: edition.languages[0]}
    root = etree.Element("tbx", attributes, xmlns="urn:iso:std:iso:30042:ed-2")
    _fill(root, "tbxHeader", edition, path, {})


def _write_2008(edition: Edition, path: Path) -> None:
    root = etree.Element("martif", {"type": "TBX", LANG: edition.languages[0]})
    _fill(root, "martifHeader", edition, path, _TAGS_OF_2008)


def _fill(root: Element, header: str, edition: Edition, path: Path, tags: dict[str, str]) -> None:
    description = child(child(root, header), "fileDesc")
    child(description, "titleStmt/title", edition.title)
    child(description, "sourceDesc/p", "Drafted with crossgloss.")

    def concepts() -> Iterator[Element]:
        for number, article in enumerate(edition.articles, 1):
            for concept in _concepts(article, f"c{number}", edition.languages):
                for element in concept.iter(*tags) if tags else ():
                    element.tag = tags[str(element.tag)]
                yield concept

    write_xml(path, root, child(child(root, "text"), "body"), concepts())


def _concepts(article: Entry, name: str, languages: tuple[str, str]) -> Iterator[Element]:
    for number, pos, candidates, examples in numbered_senses(article):
        concept = etree.Element("conceptEntry", id=f"{name}.{number}")
        if article.note:
            child(concept, "note", article.note)
        source, target = (child(concept, "langSec", **{LANG: code}) for code in languages)
        headword = child(source, "termSec/term", article.source)
        if pos:
            child(headword, "termNote", _BASIC_PARTS.get(pos, "other"), type="partOfSpeech")
        if article.homograph:
            child(headword, "note", f"Homograph {article.homograph}.")
        for label in labels_of(article):
            child(headword, "note", label)
        for example in examples + general_examples(article) * (number == 1):
            context = child(headword, "descripGrp")
            child(context, "descrip", example.text, type="context")
            child(context, "admin", example.source, type="source")
        for candidate in candidates:
            term = child(target, "termSec/term", candidate.target)
            for label in labels_of(candidate):
                child(term, "note", label)
            if not candidate.status:
                child(term, "note", f"{_NOT_REVIEWED} {candidate.confidence:.2f}.")
        yield concept


TBX = ExportFormat("TBX", _write, for_readers=True)
TBX_2008 = ExportFormat("TBX of 2008", _write_2008, for_readers=True)
