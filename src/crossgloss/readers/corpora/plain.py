"""Plain text, and the kinds of file that must not be mistaken for it."""

import re

from crossgloss.core.errors import InputError
from crossgloss.files.text_file import TextFile
from crossgloss.readers.corpora.base import CorpusFormat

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


FORMAT = CorpusFormat("plain text", lambda file: False, lambda file, wanted: file.lines())
