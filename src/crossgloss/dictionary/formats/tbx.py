"""TBX, the termbases of translation tools: TBX-Basic of 2019, and that of 2008 for OmegaT."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from crossgloss.core.errors import InputError
from crossgloss.dictionary.entry import Candidate, Entry, PartOfSpeech, Quotation, labels_of
from crossgloss.dictionary.formats.base import (
    Edition,
    Equivalent,
    ExportFormat,
    general_examples,
    numbered_senses,
)
from crossgloss.dictionary.formats.glosses import part_of_speech
from crossgloss.dictionary.formats.vetting import withholds
from crossgloss.dictionary.formats.xml_files import (
    ENTRIES,
    block,
    escaped,
    language_of,
    text_of,
    write_xml,
)
from crossgloss.files.tables import column_key
from crossgloss.files.text_file import TextFile
from crossgloss.files.xml import Element, read_elements

MAX_TERMS = 1000
# TBX-Basic has no status for a term that is only proposed.
_NOT_REVIEWED = "Not reviewed; confidence"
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


class _Dialect(NamedTuple):
    """What one edition of the standard calls the elements in which the editions differ."""

    root: str
    header: str
    concept: str
    language: str
    term: str


_OF_2019 = _Dialect(
    'tbx xmlns="urn:iso:std:iso:30042:ed-2" type="TBX-Basic" style="dca"',
    *("tbxHeader", "conceptEntry", "langSec", "termSec"),
)
_OF_2008 = _Dialect('martif type="TBX"', "martifHeader", "termEntry", "langSet", "tig")


def _write(tags: _Dialect, edition: Edition, path: Path) -> None:
    languages = [f'xml:lang="{escaped(code)}"' for code in edition.languages]
    description = block(
        "fileDesc",
        f"<titleStmt><title>{escaped(edition.title)}</title></titleStmt>",
        "<sourceDesc><p>Drafted with crossgloss.</p></sourceDesc>",
    )
    body = block("text", block("body", ENTRIES))
    concepts = (
        block(
            f'{tags.concept} id="c{at}.{number}"',
            article.note and _note(article.note),
            block(
                f"{tags.language} {languages[0]}",
                _headword(tags, article, pos, examples + general_examples(article) * (number == 1)),
            ),
            block(f"{tags.language} {languages[1]}", *(_term(tags, each) for each in candidates)),
        )
        for at, article in enumerate(edition.articles, 1)
        for number, pos, candidates, examples in numbered_senses(article)
    )
    frame = block(f"{tags.root} {languages[0]}", block(tags.header, description), body)
    write_xml(path, frame, concepts)


def _headword(
    tags: _Dialect, article: Entry, pos: PartOfSpeech | None, examples: list[Quotation]
) -> str:
    contexts = (
        block(
            "descripGrp",
            f'<descrip type="context">{escaped(each.text)}</descrip>',
            f'<admin type="source">{escaped(each.source)}</admin>',
        )
        for each in examples
    )
    return block(
        tags.term,
        f"<term>{escaped(article.source)}</term>",
        f'<termNote type="partOfSpeech">{_BASIC_PARTS.get(pos, "other")}</termNote>' if pos else "",
        _note(f"Homograph {article.homograph}.") if article.homograph else "",
        *map(_note, labels_of(article)),
        *contexts,
    )


def _term(tags: _Dialect, candidate: Candidate) -> str:
    return block(
        tags.term,
        f"<term>{escaped(candidate.target)}</term>",
        *map(_note, labels_of(candidate)),
        "" if candidate.status else _note(f"{_NOT_REVIEWED} {candidate.confidence:.2f}."),
    )


def _note(text: str) -> str:
    return f"<note>{escaped(text)}</note>"


TBX = ExportFormat("TBX", partial(_write, _OF_2019), for_readers=True, streams=True)
TBX_2008 = ExportFormat("TBX of 2008", partial(_write, _OF_2008), for_readers=True, streams=True)
