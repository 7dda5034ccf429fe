"""The options of the jobs that fit mappings, rank translations and gather seed pairs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, model_validator

from crossgloss.core.errors import InputError, require_choice
from crossgloss.core.options import (
    COLUMN_FLAG,
    Cluster,
    Columns,
    Device,
    Encoding,
    Flag,
    Options,
    about,
    split_commas,
)
from crossgloss.dictionary.mapping.registry import MAPPINGS
from crossgloss.vectors.options import MAX_WORDS

MAX_TOP = 100

Retrieval = Literal["csls", "cosine", "euclidean"]

_FITTING = Flag(panel="Mapping")
_HUNSPELL = Flag(metavar="LANG", panel="Mapping")


def _tags(languages: Sequence[str] | None) -> tuple[str, ...]:
    from crossgloss.text.languages import language_tag

    if languages is None or len(languages) != 2:
        raise InputError(f"`languages` is {languages!r}; give two codes, such as hu,en.")
    return tuple(map(language_tag, languages))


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


class EvidenceOptions(Options):
    """The kinds of evidence beside the vectors."""

    languages: Annotated[
        Sequence[str] | None,
        AfterValidator(_tags),
        about("The codes of the two languages, for lemmas and for files that hold several."),
        Flag(metavar="A,B", kind=str, parse=split_commas, panel="Evidence"),
    ] = None
    parallel: Annotated[
        Any,
        about("Sentences with their translations: a table, TMX, gettext or OPUS zip. Repeatable."),
        Flag(metavar="FILE", kind=list[Path], panel="Evidence"),
    ] = ()
    pivots: Annotated[
        Any,
        about("Two dictionaries through a third language. Repeatable."),
        Flag("--pivot", "A-C B-C", list[Path], panel="Evidence", values=2),
    ] = ()
    encoder: Annotated[
        Any,
        about("A multilingual encoder from the hub, such as sentence-transformers/LaBSE."),
        Flag(metavar="MODEL", kind=str, panel="Evidence"),
    ] = None
    device: Annotated[Device, Flag(panel="Evidence")] = "cpu"
    cluster: Annotated[Cluster, Flag(metavar="ADDRESS", panel="Evidence")] = None

    @property
    def is_wanted(self) -> bool:
        """Whether there is more to go on than mapped vectors."""
        return bool(self.languages or self.parallel or self.pivots or self.has_encoder)

    @property
    def has_encoder(self) -> bool:
        """Whether an encoder is named."""
        return self.encoder not in (None, "none")


class PairFileOptions(Options):
    """The options of `read_pairs`."""

    reverse: Annotated[bool, about("The pairs run from target to source.")] = False
    columns: Annotated[Columns, about("The pairs' heading for source or target.")] = None
    encoding: Encoding = None


class CutoffOptions(Options):
    """Which entries are kept."""

    min_cosine: Annotated[
        float | None, about("Keep the words whose first candidate has this cosine.", -1, 1)
    ] = None
    min_precision: Annotated[
        float | None, about("Keep as many words as leave this share right, such as 0.8.", 0, 1)
    ] = None

    @model_validator(mode="after")
    def _check_one_cutoff(self) -> Self:
        if self.min_cosine is not None and self.min_precision is not None:
            raise InputError("give `min_cosine` or `min_precision`, not both.")
        return self


class TopOptions(Options):
    """The options of `translate`."""

    top: Annotated[int, about("How many candidates each word gets.", 1, MAX_TOP)] = 5


class TriangulationOptions(Options):
    """The options of `triangulate_pairs`."""

    min_pivots: Annotated[int, about("Keep pairs that this many pivots join.", 1, 1000)] = 1


class ExtractionOptions(Options):
    """The options of `extract_pairs`."""

    columns: Annotated[
        Any,
        about("The sentences' heading for source or target."),
        COLUMN_FLAG,
    ] = None
    min_count: Annotated[int, about("Keep pairs that are linked this often.", 1, 10**9)] = 2
    min_probability: Annotated[
        float, about("Keep targets that are this likely, given the source word.", 0, 1)
    ] = 0.2
    pretokenized: Annotated[bool, about("The text is split into words by spaces already.")] = False
    encoding: Encoding = None
