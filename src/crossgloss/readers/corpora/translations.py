"""Translation memories and message catalogues: TMX, and gettext's `.po` and `.mo`."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath, join_within_limit
from crossgloss.files.text_file import TextFile
from crossgloss.files.xml import LANG, local_name, read_elements
from crossgloss.readers.corpora.base import CorpusFormat, Wanted
from crossgloss.readers.corpora.wikitext import without_tags
from crossgloss.readers.named_languages import require_languages
from crossgloss.text.languages import find_language

logger = logging.getLogger(__name__)

Unit = tuple[int, dict[str, str]]
"""A line, and one text in each language. The source language comes first."""

UNNAMED = "an unnamed language"

_CODES_OF_THE_ORIGINAL = {"bpt", "ept", "it", "ph", "ut", ""}
_PLACEHOLDER = re.compile(r"%(\(\w+\)|\d+\$)?[-#\d.]*l*[sdifux]\b|%\d|\$?\{[\w:,.]*\}")
_FORMATTING = re.compile(r"</?[a-z]\d+>")
_SHORTCUT_MARK = re.compile(r"(?<![A-Z])&(?=\w)|&(?=[a-z])")
_UNDERLINED = re.compile(r"[^_]*_[^\W_][^_]*")
_CATALOGUE = re.compile(r'(?:\s|#.*\n)*+(?:msgctxt|msgid)\s+"')


def _wording(message: str) -> str:
    """Drop what a program fills in, and the marks of keyboard shortcuts."""
    # OmegaT's tags, such as <f0>, mark a change of font, which may come inside a word.
    message = _FORMATTING.sub("", message)
    text = _PLACEHOLDER.sub(" ", without_tags(message) if re.search("[<;]", message) else message)
    return " ".join(_SHORTCUT_MARK.sub("", text).split())


def _segment_text(element: Any) -> str:
    parts = [element.text or ""]
    for child in element:
        name = local_name(child.tag)
        inside = " " * (name == "ph") if name in _CODES_OF_THE_ORIGINAL else _segment_text(child)
        parts += [inside, child.tail or ""]
    return "".join(parts)


def tmx_units(file: TextFile) -> Iterator[Unit]:
    """Read each translation unit, without the codes of the document that it came from."""
    source = ""
    for element in read_elements(file, {"header", "tu"}):
        if element.tag == "header":
            source = element.get("srclang", "").lower()
            continue
        texts = {
            (variant.get(LANG) or variant.get("lang") or UNNAMED).lower(): _segment_text(text)
            for variant in element.iterfind("tuv")
            for text in variant.iterfind("seg")
        }
        languages = sorted(texts, key=lambda language: language != source)
        yield element.sourceline, {language: _wording(texts[language]) for language in languages}


def catalogue_units(source: TextFile | Path) -> Iterator[Unit]:
    """Read the finished translations of a `.po` file that is open, or of a `.mo` file."""
    import polib

    path = source if isinstance(source, Path) else source.path
    try:
        if isinstance(source, Path):
            catalogue = polib.mofile(str(source))
        else:
            catalogue = polib.pofile(join_within_limit(source.blocks(), path), encoding="utf-8")
    except InputError:
        raise
    # Damage surfaces as whatever struct, a codec or polib then raises.
    except Exception as error:
        raise InputError(f"the catalogue is damaged ({error}); mend it.", path) from error
    original = catalogue.metadata.get("X-Source-Language") or "en"
    language = catalogue.metadata.get("Language") or UNNAMED
    language += "-translated" * (language == original)
    unfinished = 0
    for number, entry in enumerate(catalogue, 1):
        translation = entry.msgstr or entry.msgstr_plural.get(0)
        if not translation or entry.obsolete or "fuzzy" in getattr(entry, "flags", ()):
            unfinished += 1
            continue
        texts = (_wording(_without_underline(text)) for text in (entry.msgid, translation))
        line = getattr(entry, "linenum", None) or number
        yield line, dict(zip((original, language), texts, strict=True))
    if unfinished:
        message = "%s: passed over messages that are untranslated, fuzzy or obsolete: %s."
        logger.info(message, path, f"{unfinished:,}")


def _without_underline(message: str) -> str:
    """GTK marks the one letter of a shortcut as in `Save _As`."""
    return message.replace("_", "") if _UNDERLINED.fullmatch(message) else message


def in_languages(
    units: Iterable[Unit], languages: Sequence[str] | None, path: FilePath
) -> Iterator[tuple[int, list[str]]]:
    """Return each unit's texts in these languages, or in the first two that stand together."""
    named: dict[str, None] = {}
    found = lacking = 0
    for line, texts in units:
        names = list(texts)
        named |= dict.fromkeys(names)
        if not languages and names[1:]:
            languages = names[:2]
            logger.info("%s: reading %s as the source and %s as the target.", path, *languages)
        places = [find_language(language, names) for language in languages or [UNNAMED] * 2]
        if places.count(None) == 1 and UNNAMED in names:
            places[places.index(None)] = names.index(UNNAMED)
        if None in places or len(set(places)) < len(places):
            lacking += 1
            continue
        found += 1
        yield line, [texts[names[place]] for place in places if place is not None]
    if named and not found:
        require_languages(languages or ["a source", "a target"], list(named), path)
    if lacking:
        logger.warning("%s: skipped units that lack a language: %s.", path, f"{lacking:,}")


def as_corpus(units: Iterable[Unit], wanted: Wanted, path: FilePath) -> Iterator[str]:
    """Return the texts of one language or, with a warning, of all."""
    if wanted.language:
        yield from (texts[0] for _, texts in in_languages(units, [wanted.language], path))
        return
    named: dict[str, None] = {}
    for _, texts in units:
        named |= dict.fromkeys(texts)
        yield from texts.values()
    if len(named) > 1:
        logger.warning("%s: read %s together; `language` takes one.", path, " and ".join(named))


TMX = CorpusFormat(
    "TMX",
    lambda file: file.root == "tmx",
    lambda file, wanted: as_corpus(tmx_units(file), wanted, file.path),
)
GETTEXT = CorpusFormat(
    "a gettext catalogue",
    lambda file: bool(_CATALOGUE.match(file.head)),
    lambda file, wanted: as_corpus(catalogue_units(file), wanted, file.path),
)
