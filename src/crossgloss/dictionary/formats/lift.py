"""LIFT 0.13, which FieldWorks (FLEx), WeSay and The Combine exchange."""

import uuid
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from crossgloss.dictionary.entry import Candidate, Entry, PartOfSpeech, labels_of
from crossgloss.dictionary.formats.base import (
    Edition,
    Equivalent,
    ExportFormat,
    general_examples,
    numbered_senses,
)
from crossgloss.dictionary.formats.glosses import listed_translations, part_of_speech, short_glosses
from crossgloss.dictionary.formats.vetting import is_unreviewed
from crossgloss.dictionary.formats.xml_files import child, language_of, text_of, write_xml
from crossgloss.files.text_file import TextFile
from crossgloss.files.xml import Element, read_elements

_PRODUCER = "crossgloss"


def read_lift(file: TextFile) -> Iterator[Equivalent]:
    """Return each headword with its glosses. As in FLEx, a citation form goes before the stem."""
    for entry in read_elements(file, {"entry"}):
        root = entry.getroottree().getroot()
        forms = [*entry.findall("citation/form"), *entry.findall("lexical-unit/form")]
        headword = next(filter(text_of, forms), None)
        if headword is None or entry.get("dateDeleted"):
            continue
        for sense in entry.findall("sense"):
            for part in (sense, *sense.iter("subsense")):
                tags = [*part.findall("grammatical-info"), *sense.findall("grammatical-info")]
                pos = part_of_speech(tags[0].get("value")) if tags else None
                statuses = (
                    t for e in (entry, sense, part) for t in e.findall("trait[@name='status']")
                )
                unreviewed = any(is_unreviewed(trait.get("value")) for trait in statuses)
                for target, language in _meanings(part, pos, root.get("producer") == _PRODUCER):
                    word, languages = (
                        text_of(headword.find("text")),
                        (language_of(headword), language),
                    )
                    yield Equivalent(word, target, pos, languages, unreviewed)


def _meanings(
    sense: Element, pos: PartOfSpeech | None, is_ours: bool
) -> Iterator[tuple[str, str | None]]:
    """Give the glosses, and in a language that has none the short parts of the definition."""
    glosses = [(text_of(each.find("text")), language_of(each)) for each in sense.findall("gloss")]
    for text, language in glosses:
        yield from ((each, language) for each in ([text] if is_ours else listed_translations(text)))
    for form in sense.findall("definition/form"):
        if (language := language_of(form)) not in {glossed for text, glossed in glosses if text}:
            yield from ((each, language) for each in short_glosses(text_of(form.find("text")), pos))


def _write(edition: Edition, path: Path) -> None:
    root = etree.Element("lift", version="0.13", producer=_PRODUCER)
    write_xml(path, root, root, (_entry(each, *edition.languages) for each in edition.articles))


def _entry(article: Entry, source: str, target: str) -> Element:
    # The same in every export, so that FLEx merges a second import with the first.
    key = getattr(article, "stored_as", article.source)
    guid = uuid.uuid5(uuid.NAMESPACE_URL, f"{_PRODUCER}:{source}:{target}:{key!a}")
    entry = etree.Element("entry", id=str(guid), guid=str(guid))
    if article.homograph:
        entry.set("order", str(article.homograph))
    child(child(entry, "lexical-unit"), "form/text", article.source, lang=source)
    if article.note:
        child(child(entry, "note"), "form/text", article.note, lang="en")

    def add(parent: Element, tag: str, candidate: Candidate, pos: str | None) -> Element:
        sense = child(parent, tag, id=str(uuid.uuid5(guid, ascii(candidate.target))))
        if pos:
            child(sense, "grammatical-info", value=pos.capitalize())
        child(sense, "gloss/text", candidate.target, lang=target)
        child(sense, "trait", name="status", value="Confirmed" if candidate.status else "Tentative")
        for label in labels_of(article, candidate):
            child(sense, "trait", name="usage-type", value=label)
        return sense

    for number, pos, (first, *others), examples in numbered_senses(article):
        sense = add(entry, "sense", first, pos)
        # FLEx keeps one gloss a language in a sense, so the further translations are subsenses.
        for candidate in others:
            add(sense, "subsense", candidate, pos)
        # LIFT has examples only in senses.
        for each in examples + general_examples(article) * (number == 1):
            example = child(sense, "example", source=each.source)
            child(example, "form/text", each.text, lang=source)
            if each.translation:
                child(child(example, "translation"), "form/text", each.translation, lang=target)
    return entry


LIFT = ExportFormat("LIFT", _write, for_readers=True)
