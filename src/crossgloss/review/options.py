"""The options of a draft's review: what to list, and what to change."""

import unicodedata
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, ValidationInfo

from crossgloss.core.errors import InputError
from crossgloss.core.options import Options, about
from crossgloss.dictionary.articles import PartOfSpeech
from crossgloss.review.events import Status
from crossgloss.text.words import compose

MAX_WORD_CHARACTERS = 200
MAX_NOTE_CHARACTERS = 10_000
MAX_PAGE = 1000


def typed_word(text: str, option: str) -> str:
    """Tidy a word or phrase that a reviewer typed, and refuse what cannot be one."""
    word = " ".join(_typed(text, option, MAX_WORD_CHARACTERS).split())
    if not word:
        raise InputError(f"`{option}` is empty; type a word or a phrase.")
    return word


def _typed(text: str, option: str, limit: int) -> str:
    if len(text) > limit:
        raise InputError(f"`{option}` has {len(text):,} characters; the limit is {limit:,}.")
    for character in text:
        if unicodedata.category(character) in ("Cc", "Cs") and not character.isspace():
            raise InputError(f"`{option}` holds the character U+{ord(character):04X}; remove it.")
    return compose(text).strip()


def _word(text: str, field: ValidationInfo) -> str:
    return typed_word(text, str(field.field_name))


_Word = Annotated[str, AfterValidator(_word)]
_Query = Annotated[str, AfterValidator(lambda text: _typed(text, "q", MAX_WORD_CHARACTERS))]
_Note = Annotated[str, AfterValidator(lambda text: _typed(text, "note", MAX_NOTE_CHARACTERS))]
Kind = Literal["new", "known", "name", "phrase", "noted", "offensive"]
Sort = Literal["priority", "confidence", "doubt", "frequency", "headword"]


class ListOptions(Options):
    """Which entries to list, and in what order."""

    q: Annotated[
        _Query, about("A part of a headword, form or translation. Case and accents are ignored.")
    ] = ""
    status: Annotated[Status | None, about("Only entries in this state.")] = None
    kind: Annotated[Kind | None, about("Only entries of this kind; `known` ones have a seed.")] = (
        None
    )
    pos: Annotated[PartOfSpeech | None, about("Only this part of speech.")] = None
    min_confidence: Annotated[float, about("Only entries at least this likely.", 0, 1)] = 0.0
    sort: Annotated[
        Sort, about("The order; `priority` puts the frequent, likely entries first.")
    ] = "priority"
    limit: Annotated[int, about("How many entries to give.", 0, MAX_PAGE)] = 50
    offset: Annotated[int, about("How many to pass over first.", 0, 10**9)] = 0


class EditOptions(Options):
    """What to change in an entry. All else stays as it is."""

    headword: Annotated[_Word | None, about("The headword's new spelling.")] = None
    headword_rejected: Annotated[
        bool | None, about("Keep the entry out of the dictionary, or let it in again.")
    ] = None
    pos: Annotated[Sequence[PartOfSpeech] | None, about("Its parts of speech.")] = None
    note: Annotated[_Note | None, about("A remark, which exports carry; empty to remove it.")] = (
        None
    )
    add: Annotated[_Word | None, about("A translation to add and accept.")] = None
    instead_of: Annotated[str | None, about("The candidate that `add` corrects.")] = None
