"""What a format of corpora declares."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from crossgloss.files.text_file import TextFile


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
