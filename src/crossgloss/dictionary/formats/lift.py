"""LIFT 0.13, which FieldWorks (FLEx), WeSay and The Combine exchange."""

import uuid
from collections.abc import Iterator
from pathlib import Path

from crossgloss.dictionary.entry import Candidate, Entry, PartOfSpeech, Quotation, labels_of
from crossgloss.dictionary.formats.base import (
    Edition,
    Equivalent,
    ExportFormat,
    general_examples,
    numbered_senses,
)
from crossgloss.dictionary.formats.glosses import listed_translations, part_of_speech, short_glosses
from crossgloss.dictionary.formats.vetting import is_unreviewed
from crossgloss.dictionary.formats.xml_files import (
    ENTRIES,
    block,
    escaped,
    language_of,
    text_of,
    write_xml,
)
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
    frame = block(f'lift version="0.13" producer="{_PRODUCER}"', ENTRIES)
    write_xml(path, frame, (_entry(each, *edition.languages) for each in edition.articles))


def _entry(article: Entry, source: str, target: str) -> str:
    # The same in every export, so that FLEx merges a second import with the first.
    key = getattr(article, "stored_as", article.source)
    guid = uuid.uuid5(uuid.NAMESPACE_URL, f"{_PRODUCER}:{source}:{target}:{key!a}")

    def sense(tag: str, candidate: Candidate, pos: str | None, *more: str) -> str:
        labels = map(escaped, labels_of(article, candidate))
        return block(
            f'{tag} id="{uuid.uuid5(guid, ascii(candidate.target))}"',
            f'<grammatical-info value="{pos.capitalize()}"/>' if pos else "",
            _text(candidate.target, target, "gloss"),
            f'<trait name="status" value="{"Confirmed" if candidate.status else "Tentative"}"/>',
            *(f'<trait name="usage-type" value="{label}"/>' for label in labels),
            *more,
        )

    def example(quoted: Quotation) -> str:
        return block(
            f'example source="{escaped(quoted.source)}"',
            _text(quoted.text, source),
            block("translation", _text(quoted.translation, target)) if quoted.translation else "",
        )

    senses = (
        sense(
            "sense",
            first,
            pos,
            # FLEx keeps one gloss a language in a sense, so further translations are subsenses.
            *(sense("subsense", each, pos) for each in others),
            # LIFT has examples only in senses.
            *map(example, examples + general_examples(article) * (number == 1)),
        )
        for number, pos, (first, *others), examples in numbered_senses(article)
    )
    homograph = f' order="{article.homograph}"' if article.homograph else ""
    return block(
        f'entry id="{guid}" guid="{guid}"{homograph}',
        block("lexical-unit", _text(article.source, source)),
        article.note and block("note", _text(article.note, "en")),
        *senses,
    )


def _text(text: str, language: str, tag: str = "form") -> str:
    return f'<{tag} lang="{escaped(language)}"><text>{escaped(text)}</text></{tag}>'


LIFT = ExportFormat("LIFT", _write, for_readers=True, streams=True)
