"""The options of the jobs that write, review and export a draft."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from crossgloss.core.errors import InputError
from crossgloss.core.options import Encoding, Flag, LlmUrl, Offensive, OneOf, Options, Seed, about
from crossgloss.dictionary.entry import PartOfSpeech
from crossgloss.dictionary.formats.registry import EXPORT_FORMATS
from crossgloss.dictionary.options import EvidenceOptions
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


def typed_note(text: str) -> str:
    """Tidy a note, and refuse one that is too long or holds a control character."""
    return _typed(text, "note", MAX_NOTE_CHARACTERS)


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
_Note = Annotated[str, AfterValidator(typed_note)]
_NoNames = Annotated[bool, about("Leave out the names of people, places and the like.")]
Kind = Literal["new", "known", "name", "phrase", "noted", "doubtful", "offensive", "withheld"]
Sort = Literal["priority", "confidence", "doubt", "frequency", "headword"]


class ListOptions(Options):
    """Which entries to list, and in what order."""

    q: Annotated[
        _Query, about("A part of a headword, form or translation. Case and accents are ignored.")
    ] = ""
    status: Annotated[Status | None, about("Only entries in this state.")] = None
    kind: Annotated[
        Kind | None,
        about("Only this kind: `known` has a seed, `doubtful` a headword that is likely wrong."),
    ] = None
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


_Pos = Annotated[Sequence[PartOfSpeech], about("Its parts of speech.")]
_Some = Field(min_length=1)


class AddOptions(Options):
    """An entry that no run has drafted."""

    headword: Annotated[_Word, about("The new headword.")]
    targets: Annotated[Sequence[_Word], about("Its translations, which are accepted.")] = ()
    pos: _Pos = ()


class SplitOptions(Options):
    """What leaves an entry, and for which headword."""

    headword: Annotated[_Word, about("The headword that gets them. Its entry is made if need be.")]
    forms: Annotated[Sequence[str], about("The forms that leave, with their examples.")] = ()
    targets: Annotated[
        Sequence[str], about("The translations that leave, with their decisions.")
    ] = ()
    pos: _Pos = ()


class TargetsOptions(Options):
    """Some of an entry's translations."""

    targets: Annotated[Sequence[str], about("Some of the entry's translations."), _Some]


class SensesOptions(Options):
    """Some of an entry's senses."""

    senses: Annotated[Sequence[int], about("Their numbers, as each candidate's `sense` has them.")]


class LabelOptions(Options):
    """The usage labels of a headword or a translation."""

    usage: Annotated[
        Sequence[_Word], about("All its labels, such as informal; none to clear them.")
    ]
    target: Annotated[str | None, about("The translation to label, and not the headword.")] = None


class ExampleOptions(Options):
    """The sentence that is to be an entry's example."""

    text: Annotated[str, about("The `text` of one of the concordance's lines.")]
    target: Annotated[str | None, about("A translation of the sense that it shows.")] = None


class ExportOptions(Options):
    """What to export. A rejected headword or translation never is."""

    accepted: Annotated[bool, about("Only the translations that a reviewer accepted.")] = False
    min_precision: Annotated[
        float | None,
        about("Keep the likeliest unreviewed translations, so that this share is right.", 0, 1),
        Flag(metavar="P"),
    ] = None
    top: Annotated[
        int | None, about("At most this many unreviewed translations of a headword.", 0, 100)
    ] = None
    all: Annotated[
        bool, about("Keep the guesses under 0.5 in the formats for readers too, as tables do.")
    ] = False
    max_entries: Annotated[
        int | None, about("Only this many of the commonest headwords.", 1, 10**9), Flag(metavar="N")
    ] = None
    reverse: Annotated[bool, about("Write the index from the target language to the source.")] = (
        False
    )
    no_names: _NoNames = False
    title: Annotated[str | None, about("The dictionary's title; by default, its languages.")] = None


class ExportFileOptions(ExportOptions):
    """The further options of an export that may name a file, as no request to a server may."""

    format: Annotated[
        str | None,
        OneOf(EXPORT_FORMATS),
        about("In place of the one that the suffix names; OmegaT needs tbx-2008."),
    ] = None
    offensive: Offensive = None


DEFAULT_ENCODER = "sentence-transformers/LaBSE"

_TEXTS = Flag(metavar="TEXT", kind=list[Path])
_FILES = Flag(metavar="FILE", kind=list[Path])
_VECTORS = Flag(metavar="V", kind=Path)


class DraftOptions(EvidenceOptions):
    """What the user has, and how large the draft is to be."""

    source: Annotated[Any, about("Text in the source language. Repeatable."), _TEXTS] = ()
    target: Annotated[Any, about("Text in the target language. Repeatable."), _TEXTS] = ()
    source_vectors: Annotated[Any, about("Use these in place of training any."), _VECTORS] = None
    target_vectors: Annotated[Any, about("The same for the target."), _VECTORS] = None
    seeds: Annotated[
        Any, about("Known translations. Repeatable."), Flag(metavar="PAIRS", kind=list[Path])
    ] = ()
    source_treebank: Annotated[
        Any, about("CoNLL-U or a vertical, for lemmas and parts of speech. Repeatable."), _FILES
    ] = ()
    target_treebank: Annotated[Any, about("The same for the target. Repeatable."), _FILES] = ()
    lemma_table: Annotated[
        Any,
        about("The source's forms, their lemmas and perhaps parts of speech; it overrules all."),
        Flag(metavar="FILE", kind=Path),
    ] = None
    pretokenized: Annotated[bool, about("The texts are split into words by spaces already.")] = (
        False
    )
    examples_from: Annotated[
        Any, about("Quote this one of the texts before the others. Repeatable."), _FILES
    ] = ()
    no_names: _NoNames = False
    words: Annotated[
        Any, about("The headwords that are wanted."), Flag(metavar="FILE", kind=Path)
    ] = None
    max_words: Annotated[int, about("Take this many of the commonest headwords.", 1, 10**6)] = (
        22_000
    )
    encoder: Annotated[
        Any,
        about("A multilingual encoder from the hub, or none."),
        Flag(metavar="MODEL", kind=str, panel="Evidence"),
    ] = DEFAULT_ENCODER
    llm: Annotated[
        str | None,
        about("Send new headwords with examples to this LLM, to pick and add translations."),
        Flag(metavar="MODEL"),
    ] = None
    llm_url: LlmUrl = None
    offensive: Offensive = None
    seed: Seed = 0
    encoding: Encoding = None

    @model_validator(mode="after")
    def _check_inputs(self) -> Self:
        if self.languages is None:
            raise InputError("give the two languages' codes, as in `languages='hu,en'`.")
        return self
