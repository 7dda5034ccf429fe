"""The options of `Mapping.fit` and `translate`."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from crossgloss.core.errors import InputError, require_choice
from crossgloss.core.options import Flag, Options, about
from crossgloss.dictionary.mapping.registry import MAPPINGS
from crossgloss.vectors.options import MAX_WORDS

MAX_TOP = 100


Retrieval = Literal["csls", "cosine", "euclidean"]


_FITTING = Flag(panel="Mapping")


_HUNSPELL = Flag(metavar="LANG", panel="Mapping")


class MappingOptions(Options):
    """The options of `Mapping.fit`."""

    mapping: Annotated[
        str,
        about(f"{', '.join(MAPPINGS)}, or auto for the best closed form on held-out seeds."),
        Flag(metavar="NAME", panel="Mapping"),
    ] = "auto"
    retrieval: Annotated[Retrieval, about("How translations are ranked."), _FITTING] = "csls"
    frequency_prior: Annotated[
        float | None,
        about("This times the log of a target's rank comes off its cosine. auto chooses it.", 0, 1),
        _FITTING,
    ] = None
    self_learning: Annotated[
        bool, about("Add the mapping's surest pairs to the seeds, and refit."), _FITTING
    ] = False
    identical: Annotated[bool, about("Take identically spelt words as seeds."), _FITTING] = False
    rounds: Annotated[
        int, about("The most rounds of RCSLS and of self-learning.", 1, 1000), _FITTING
    ] = 10
    max_seeds: Annotated[
        int | None,
        about(
            "Fit to this many seed words: by default all, or 5,000 for least-squares.", 2, MAX_WORDS
        ),
        _FITTING,
    ] = None
    max_words: Annotated[
        int | None, about("Use this many words of each language.", 1, MAX_WORDS), _FITTING
    ] = None
    spell_source: Annotated[
        str | None, about("Keep source words that this Hunspell dictionary accepts."), _HUNSPELL
    ] = None
    spell_target: Annotated[
        str | None, about("Keep target words that this Hunspell dictionary accepts."), _HUNSPELL
    ] = None

    @model_validator(mode="after")
    def _check_mapping(self) -> Self:
        if self.mapping != "auto" and self.mapping not in MAPPINGS:
            require_choice("mapping", self.mapping, ["auto", *MAPPINGS])
        if self.frequency_prior and self.retrieval == "euclidean":
            raise InputError("`frequency_prior` lowers a cosine; use `retrieval='csls'` or cosine.")
        return self


class TopOptions(Options):
    """The options of `translate`."""

    top: Annotated[int, about("How many candidates each word gets.", 1, MAX_TOP)] = 5
