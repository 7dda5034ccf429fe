"""TEI: Lex-0 is written and read, and so is the older markup of FreeDict read."""

from collections.abc import Collection, Iterator
from pathlib import Path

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
    ENTRIES,
    block,
    escaped,
    language_of,
    text_of,
    write_xml,
)
from crossgloss.files.text_file import TextFile
from crossgloss.files.xml import Element, read_elements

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
    source, target = map(escaped, edition.languages)
    description = block(
        "fileDesc",
        f"<titleStmt><title>{escaped(edition.title)}</title></titleStmt>",
        block(
            "publicationStmt",
            "<publisher/>",
            f"<availability><p>{_CREDIT} No licence has been named.</p></availability>",
        ),
    )
    usage = block(
        "langUsage",
        f'<language ident="{source}" role="sourceLanguage">{source}</language>',
        f'<language ident="{target}" role="targetLanguage">{target}</language>',
    )
    frame = block(
        'TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0"',
        block("teiHeader", description, block("profileDesc", usage)),
        block("text", block("body", ENTRIES)),
    )
    numbered = enumerate(edition.articles, 1)
    write_xml(path, frame, (_entry(each, f"e{n}", source, target) for n, each in numbered))


def _entry(article: Entry, name: str, source: str, target: str) -> str:
    senses = numbered_senses(article)
    shared = {sense.pos for sense in senses}
    homograph = f' n="{article.homograph}"' if article.homograph else ""
    return block(
        f'entry xml:id="{name}" xml:lang="{source}" type="mainEntry"{homograph}',
        f'<form type="lemma"><orth>{escaped(article.source)}</orth></form>',
        *[
            f'<form type="inflected"><orth>{escaped(form)}</orth></form>'
            for form in article.forms
            if form != article.source
        ],
        *map(_grammar, article.pos if len(shared) > 1 or None in shared else shared),
        _usage(article),
        *[
            block(
                f'sense xml:id="{name}.{number}" n="{number}"',
                _grammar(pos) if len(shared) > 1 else "",
                *[_translation(each, target) for each in candidates],
                *[_example(each, target) for each in examples],
            )
            for number, pos, candidates, examples in senses
        ],
        *[_example(each, target) for each in general_examples(article)],
        article.note and f"<note>{escaped(article.note)}</note>",
    )


def _translation(candidate: Candidate, language: str) -> str:
    grade = (candidate.confidence >= DOUBTFUL) + (candidate.confidence >= _SURE)
    certainty = "" if candidate.status else f' cert="{("low", "medium", "high")[grade]}"'
    return (
        f'<cit type="translationEquivalent" xml:lang="{language}"{certainty}>'
        f"<form><orth>{escaped(candidate.target)}</orth></form>{_usage(candidate)}</cit>"
    )


def _usage(word: Entry | Candidate) -> str:
    if not (word.usage or word.offensive):
        return ""
    return "".join(
        f'<usg type="{USAGE_LABELS.get(label, "hint")}">{escaped(label)}</usg>'
        for label in labels_of(word)
    )


def _grammar(pos: PartOfSpeech | None) -> str:
    return f'<gramGrp><gram type="pos">{pos}</gram></gramGrp>' if pos else ""


def _example(example: Quotation, language: str) -> str:
    text, start, end = example.text, example.start, example.end
    word = f'<ref type="oRef">{escaped(text[start:end])}</ref>'
    translation = example.translation and f"<quote>{escaped(example.translation)}</quote>"
    return block(
        'cit type="example"',
        f"<quote>{escaped(text[:start])}{word}{escaped(text[end:])}</quote>",
        f'<cit type="translation" xml:lang="{language}">{translation}</cit>' if translation else "",
        f"<bibl><title>{escaped(example.source)}</title></bibl>",
    )


TEI = ExportFormat("TEI Lex-0", _write, for_readers=True, streams=True)
