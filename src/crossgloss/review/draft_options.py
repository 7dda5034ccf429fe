"""The options of `draft_dictionary`."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import model_validator

from crossgloss.core.errors import InputError
from crossgloss.core.options import Encoding, Flag, Offensive, Resume, Seed, about
from crossgloss.dictionary.options import EvidenceOptions

DEFAULT_ENCODER = "sentence-transformers/LaBSE"

_TEXTS = Flag(metavar="TEXT", kind=list[Path])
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
    words: Annotated[
        Any, about("The headwords that are wanted."), Flag(metavar="FILE", kind=Path)
    ] = None
    max_words: Annotated[int, about("Take this many of the commonest headwords.", 1, 10**6)] = (
        20_000
    )
    encoder: Annotated[
        Any,
        about("A multilingual encoder from the hub, or none."),
        Flag(metavar="MODEL", kind=str, panel="Evidence"),
    ] = DEFAULT_ENCODER
    offensive: Offensive = None
    seed: Seed = 0
    encoding: Encoding = None
    resume: Resume = False

    @model_validator(mode="after")
    def _check_inputs(self) -> Self:
        if self.languages is None:
            raise InputError("give the two languages' codes, as in `languages='hu,en'`.")
        return self
