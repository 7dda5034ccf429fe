"""What a format of corpora declares, and plain text, which is the default one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from crossgloss.core.errors import InputError
from crossgloss.files.text_file import TextFile

_OPENINGS = {
    r"\{\\rtf": "RTF",
    r"(%.*\n|\s)*+\\documentclass": "LaTeX",
    r"WEBVTT|\d+\n\d\d:\d\d:\d\d,\d+ -->": "subtitles with their times",
    r"(\d+ \d+\s*\n)?\S+( -?\d+\.\d+(e-?\d+)?){4,} *\n": "word vectors",
    r"[^\t\n]+\t[^\t\n]+\t[A-Z.]+(;[A-Z\d.+]+)+\n": "UniMorph's list of word forms",
    r"(([^\t\n]+\t){3,4}\d+\n){3}": "a list of word forms with their tags and counts",
}
_LEXICONS = {"lift": "a LIFT lexicon", "tbx": "a TBX term base", "martif": "a TBX term base"}
# Corpora for language models open with <s> or <unk>, and are plain text all the same.
_MARKUP = re.compile(r"""<\?xml|<!DOCTYPE|<[\w:.-]+\s+[\w:.-]+=["']|<(?!s>|unk>)\w+>\s*<\w""")


@dataclass(frozen=True)
class Wanted:
    """What is to be taken from a corpus. A language or a field matters where there are several."""

    lemmas: bool = False
    language: str | None = None
    field: str | None = None


@dataclass(frozen=True)
class CorpusFormat:
    """One way to store a corpus as text.

    Attributes:
        title: What messages call it.
        recognises: Judges by the start of a file.
        read: Gives paragraphs or sentences, with no line end inside one.
        has_lemmas: Whether it can give lemmas in place of forms.
    """

    title: str
    recognises: Callable[[TextFile], bool]
    read: Callable[[TextFile, Wanted], Iterator[str]]
    has_lemmas: bool = False


def unreadable_kind(file: TextFile) -> str | None:
    """Name what a file is, if its markup or its numbers would be learnt as words."""
    head = file.head[:20_000].lstrip()
    if file.root and _MARKUP.match(head):
        return _LEXICONS.get(file.root, f"XML of an unknown kind, <{file.root}>")
    return next((kind for opening, kind in _OPENINGS.items() if re.match(opening, head)), None)


def require_plain(file: TextFile) -> None:
    """Refuse a file that is no running text, and that no reader has recognised."""
    if kind := unreadable_kind(file):
        remedy = "give running text, or read all of it as words with `corpus_format='text'`"
        raise InputError(f"this is {kind}; {remedy}.", file.path)


PLAIN_TEXT = CorpusFormat("plain text", lambda file: False, lambda file, wanted: file.lines())
