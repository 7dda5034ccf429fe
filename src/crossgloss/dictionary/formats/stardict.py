"""StarDict, which GoldenDict, KOReader and sdcv open: an .ifo file, with its .idx and .dict."""

import html
import logging
import re
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

from crossgloss.core.errors import InputError
from crossgloss.dictionary.formats.article_html import article_html, equivalents_in
from crossgloss.dictionary.formats.base import (
    Edition,
    Equivalent,
    ExportFormat,
    Languages,
    language_code,
)
from crossgloss.dictionary.formats.glosses import short_glosses
from crossgloss.files.opening import FilePath, open_bytes, read_lines

logger = logging.getLogger(__name__)

MAGIC = "StarDict's dict ifo file"
MAX_PART_BYTES = 1 << 29
MAX_ARTICLE_BYTES = 1 << 20
_MAX_WORD_BYTES = 255
_TEXT_TYPES = "mghx"
_BREAKS = re.compile(r"</?(?:br|div|p|li|dtrn|def)\b[^<>]*+>", re.IGNORECASE)
_NO_TRANSLATION = re.compile(r"<(k|tr|ex|abr|co|i)>[^<>]*+</\1>|<[^<>]*+>")
_NUMBERING = re.compile(r"^\s*\d+[.)]\s*")


def read_stardict(path: FilePath, wanted: Languages) -> Iterator[Equivalent]:
    """Return our own articles' translations exactly, and of others the short parts of each line."""
    facts = dict(line.partition("=")[::2] for line in read_lines(path))
    index, articles = _part(path, ".idx", ".idx.gz"), _part(path, ".dict", ".dict.dz")
    place = struct.Struct(">QI" if facts.get("idxoffsetbits") == "64" else ">II")
    language, types = language_code(facts.get("lang")), facts.get("sametypesequence", "")
    at = without = 0
    try:
        while at < len(index):
            end = index.index(b"\0", at)
            word, (start, size) = index[at:end].decode(), place.unpack_from(index, end + 1)
            if start + size > len(articles) or size > MAX_ARTICLE_BYTES:
                raise ValueError(f"the article of {word!r:.40} is cut short or too long")
            fields = _fields(articles[start : start + size], types)
            found = [each for field in fields for each in _equivalents(word, *field, language)]
            without += not found
            yield from found
            at = end + 1 + place.size
    except (ValueError, struct.error) as error:
        raise InputError(f"the dictionary is damaged ({error}); fetch it again.", path) from error
    if without:
        logger.warning("%s: skipped %d entries that have no short translation.", path, without)


def _part(path: FilePath, *suffixes: str) -> bytes:
    for part in (Path(path).with_suffix(suffix) for suffix in suffixes):
        if part.is_file():
            with open_bytes(part) as stream:
                if len(data := stream.read(MAX_PART_BYTES + 1)) > MAX_PART_BYTES:
                    raise InputError("this part of a StarDict dictionary passes 512 MiB.", part)
                return data
    raise InputError(f"its {' or '.join(suffixes)} file is missing; put it beside this one.", path)


def _fields(data: bytes, types: str) -> Iterator[tuple[str, str]]:
    """Split an article. A field of a lower-case type ends in NUL; another starts with its size."""
    at = count = 0
    while at < len(data):
        kind = types[count] if types else chr(data[at])
        at, count = at + (not types), count + 1
        if count == len(types):
            start, end, at = at, len(data), len(data)
        elif kind.islower():
            start, end = at, data.index(b"\0", at)
            at = end + 1
        else:
            start = at + 4
            at = end = start + struct.unpack_from(">I", data, at)[0]
        if kind in _TEXT_TYPES:
            yield kind, data[start:end].decode()


def _equivalents(word: str, kind: str, text: str, language: str | None) -> list[Equivalent]:
    if kind == "h" and '<span class="translation"' in text:
        return list(equivalents_in([text], word, language))
    if kind != "m":
        text = html.unescape(_NO_TRANSLATION.sub("", _BREAKS.sub("\n", text)))
    lines = (_NUMBERING.sub("", line) for line in text.splitlines())
    return [Equivalent(word, target) for line in lines for target in short_glosses(line, None)]


def _write(edition: Edition, path: Path) -> None:
    articles = sorted(edition.articles, key=lambda article: _order(article.source))
    index, forms = bytearray(), []
    with path.with_suffix(".dict").open("wb") as file:
        for number, article in enumerate(articles):
            if len(word := article.source.encode()) > _MAX_WORD_BYTES or b"\0" in word:
                problem = f"StarDict cannot hold the headword {article.source!r:.60}"
                raise InputError(f"{problem}; shorten it to {_MAX_WORD_BYTES} bytes, or reject it.")
            text = article_html(article, edition.languages).encode()
            index += word + struct.pack(">xII", file.tell(), len(text))
            file.write(text)
            forms += [(form, number) for form in _other_forms(article.forms, article.source)]
    path.with_suffix(".idx").write_bytes(index)
    forms.sort(key=lambda form: _order(form[0]))
    synonyms = (form.encode() + struct.pack(">xI", number) for form, number in forms)
    path.with_suffix(".syn").write_bytes(b"".join(synonyms))
    facts = {
        "version": "3.0.0",
        "bookname": " ".join(edition.title.split()),
        "wordcount": len(articles),
        "synwordcount": len(forms),
        "idxfilesize": len(index),
        "sametypesequence": "h",
        "lang": "-".join(edition.languages),
    }
    lines = [MAGIC, *(f"{name}={value}" for name, value in facts.items()), ""]
    path.write_bytes("\n".join(lines).encode())


def _other_forms(forms: Iterable[str], headword: str) -> Iterator[str]:
    """List the forms from which an e-reader is led to each headword."""
    return (f for f in forms if f != headword and len(f.encode()) <= _MAX_WORD_BYTES)


def _order(word: str) -> tuple[bytes, bytes]:
    """Sort as programs search the index: by ASCII letters folded, and then by bytes."""
    return word.encode().lower(), word.encode()


STARDICT = ExportFormat("StarDict", _write, parts=(".idx", ".dict", ".syn"), for_readers=True)
