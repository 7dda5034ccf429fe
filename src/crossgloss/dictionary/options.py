"""The options of the jobs that rank translations and gather seed pairs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, model_validator

from crossgloss.core.errors import InputError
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


def _tags(languages: Sequence[str] | None) -> tuple[str, ...]:
    from crossgloss.text.languages import language_tag

    if languages is None or len(languages) != 2:
        raise InputError(f"`languages` is {languages!r}; give two codes, such as hu,en.")
    return tuple(map(language_tag, languages))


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
        about("Translated sentences: a table, TMX, gettext, OPUS zip or folder. Repeatable."),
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
