"""TEI: Lex-0 is written and read, and so is the older markup of FreeDict read."""

from collections.abc import Collection, Iterator
from pathlib import Path

from lxml import etree

from crossgloss.dictionary.entry import (
    USAGE_LABELS,
    Candidate,
    Entry,
    PartOfSpeech,
    Quotation,
    labels_of,
)
from crossgloss.dictionary.formats.base import (
    DOUBTFUL,
    Edition,
    Equivalent,
    ExportFormat,
    general_examples,
    numbered_senses,
)
from crossgloss.dictionary.formats.glosses import part_of_speech, without_notes
from crossgloss.dictionary.formats.vetting import is_unreviewed
from crossgloss.dictionary.formats.xml_files import (
    ID,
    child,
    language_of,
    text_of,
    write_xml,
    xml_text,
)
from crossgloss.files.text_file import TextFile
from crossgloss.files.xml import LANG, Element, read_elements

_TRANSLATIONS = ("translationEquivalent", "translation", "trans")
_SURE = 0.8
_CERTAIN = {"high", "1", "1.0"}
_CREDIT = "Drafted with crossgloss."


def read_tei(file: TextFile) -> Iterator[Equivalent]:
    """Return each headword with the translations of its senses, but not those of its examples."""
    certain = _CERTAIN
    for element in read_elements(file, {"entry", "availability"}):
        if element.tag == "entry":
            yield from _equivalents(element, [], None, None, certain)
        elif text_of(element).startswith(_CREDIT):
            # Here even a high certainty is that of a guess.
            certain = _CERTAIN - {"high"}


def _is_doubted(element: Element, certain: Collection[str]) -> bool:
    return element.get("cert", "1") not in certain or is_unreviewed(element.get("status"))


def _equivalents(
    element: Element,
    headwords: list[str],
    pos: PartOfSpeech | None,
    language: str | None,
    certain: Collection[str],
) -> Iterator[Equivalent]:
    """Read an entry's translations. `certain` holds the values of `cert` that vouch for one."""
    certain = () if _is_doubted(element, certain) else certain
    forms = [form for form in element.findall("form") if form.get("type") != "inflected"]
    if forms or element.tag in ("entry", "re"):
        own = [text_of(orth) for form in forms for orth in form.findall("orth")]
        # A nested entry with no form of its own is another part of speech of the same word.
        headwords = own or headwords
        pos, language = None if own else pos, language_of(element) or language
    tags = [
        text_of(tag) or tag.get("norm")
        for holder in (element, *forms)
        for tag in (*holder.findall("gramGrp/pos"), *holder.findall("gramGrp/gram[@type='pos']"))
    ]
    if tags:
        pos = part_of_speech(tags[0]) if len(set(tags)) == 1 else None
    for inner in element:
        if inner.tag in ("sense", "entry", "hom", "re"):
            yield from _equivalents(inner, headwords, pos, language, certain)
        elif inner.tag == "trans" or (inner.tag == "cit" and inner.get("type") in _TRANSLATIONS):
            targets = [text_of(orth) for orth in inner.findall("form/orth")]
            targets += [without_notes(text_of(e)) for e in inner if e.tag in ("quote", "tr")]
            languages = language, language_of(*inner.iter())
            doubted = any(_is_doubted(each, certain) for each in inner.iter())
            yield from (
                Equivalent(s, t, pos, languages, doubted) for s in headwords for t in targets
            )


def _write(edition: Edition, path: Path) -> None:
    root = etree.Element("TEI", xmlns="http://www.tei-c.org/ns/1.0", type="lex-0")
    header = child(root, "teiHeader")
    description = child(header, "fileDesc")
    child(description, "titleStmt/title", edition.title)
    publication = child(description, "publicationStmt/publisher")
    child(publication, "availability/p", f"{_CREDIT} No licence has been named.")
    usage = child(child(header, "profileDesc"), "langUsage")
    for code, role in zip(edition.languages, ("sourceLanguage", "targetLanguage"), strict=True):
        child(usage, "language", code, ident=code, role=role)
    entries = (
        _entry(article, f"e{number}", edition.languages)
        for number, article in enumerate(edition.articles, 1)
    )
    write_xml(path, root, child(child(root, "text"), "body"), entries)


def _entry(article: Entry, name: str, languages: tuple[str, str]) -> Element:
    entry = etree.Element("entry", {ID: name, LANG: languages[0], "type": "mainEntry"})
    if article.homograph:
        entry.set("n", str(article.homograph))
    child(entry, "form/orth", article.source, type="lemma")
    for form in article.forms:
        if form != article.source:
            child(entry, "form/orth", form, type="inflected")
    senses = numbered_senses(article)
    shared = {sense.pos for sense in senses}
    for pos in article.pos if len(shared) > 1 or None in shared else filter(None, shared):
        _add_pos(entry, pos)
    _add_usage(entry, article)
    for number, own_pos, candidates, examples in senses:
        sense = child(entry, "sense", **{ID: f"{name}.{number}", "n": str(number)})
        if own_pos and len(shared) > 1:
            _add_pos(sense, own_pos)
        for each in candidates:
            _add_translation(sense, each, languages[1])
        for example in examples:
            _add_example(sense, example, languages[1])
    for example in general_examples(article):
        _add_example(entry, example, languages[1])
    if article.note:
        child(entry, "note", article.note)
    return entry


def _add_translation(sense: Element, candidate: Candidate, language: str) -> None:
    cit = child(sense, "cit/form/orth", candidate.target, type="translationEquivalent")
    cit.set(LANG, language)
    _add_usage(cit, candidate)
    if not candidate.status:
        grade = (candidate.confidence >= DOUBTFUL) + (candidate.confidence >= _SURE)
        cit.set("cert", ("low", "medium", "high")[grade])


def _add_usage(parent: Element, word: Entry | Candidate) -> None:
    for label in labels_of(word):
        child(parent, "usg", label, type=USAGE_LABELS.get(label, "hint"))


def _add_pos(parent: Element, pos: str) -> None:
    child(child(parent, "gramGrp"), "gram", pos, type="pos")


def _add_example(parent: Element, example: Quotation, target_language: str) -> None:
    cit = child(parent, "cit", type="example")
    quote = child(cit, "quote", example.text[: example.start])
    word = child(quote, "ref", example.text[example.start : example.end], type="oRef")
    word.tail = xml_text(example.text[example.end :])
    if example.translation:
        child(cit, "cit/quote", example.translation, type="translation").set(LANG, target_language)
    child(cit, "bibl/title", example.source)


TEI = ExportFormat("TEI Lex-0", _write, for_readers=True)
