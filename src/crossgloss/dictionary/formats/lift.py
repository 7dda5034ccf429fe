"""LIFT 0.13, which FieldWorks (FLEx), WeSay and The Combine exchange."""

import uuid
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from crossgloss.dictionary.entry import Entry
from crossgloss.dictionary.formats.base import (
    OFFENSIVE,
    Edition,
    Equivalent,
    ExportFormat,
    numbered_senses,
)
from crossgloss.dictionary.formats.glosses import listed_translations, part_of_speech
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
                for gloss in part.findall("gloss"):
                    text = text_of(gloss.find("text"))
                    is_ours = root.get("producer") == _PRODUCER
                    languages = language_of(headword), language_of(gloss)
                    for target in [text] if is_ours else listed_translations(text):
                        yield Equivalent(
                            text_of(headword.find("text")), target, pos, languages, unreviewed
                        )


def _write(edition: Edition, path: Path) -> None:
    root = etree.Element("lift", version="0.13", producer=_PRODUCER)
    write_xml(path, root, root, (_entry(each, *edition.languages) for each in edition.articles))


def _entry(article: Entry, source: str, target: str) -> Element:
    # The same in every export, so that FLEx merges a second import with the first.
    key = getattr(article, "drafted_as", article.source)
    guid = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{_PRODUCER}:{source}:{target}:{key!a}"))
    entry = etree.Element("entry", id=guid, guid=guid)
    child(child(entry, "lexical-unit"), "form/text", article.source, lang=source)
    if article.note:
        child(child(entry, "note"), "form/text", article.note, lang="en")
    for _, pos, candidates in numbered_senses(article):
        # FLEx keeps one gloss a language in a sense, so each translation is a sense of its own.
        for candidate in candidates:
            sense = child(
                entry, "sense", id=str(uuid.uuid5(uuid.UUID(guid), ascii(candidate.target)))
            )
            if pos:
                child(sense, "grammatical-info", value=pos.capitalize())
            child(sense, "gloss/text", candidate.target, lang=target)
            status = "Confirmed" if candidate.status else "Tentative"
            child(sense, "trait", name="status", value=status)
            if article.offensive or candidate.offensive:
                child(sense, "trait", name="usage-type", value=OFFENSIVE)
    # LIFT has examples only in senses, and a draft does not know which sense one shows.
    for first in entry.findall("sense")[:1]:
        for each in article.examples:
            example = child(first, "example", source=each.source)
            child(example, "form/text", each.text, lang=source)
            if each.translation:
                child(child(example, "translation"), "form/text", each.translation, lang=target)
    return entry


LIFT = ExportFormat("LIFT", _write)
