"""The options of the jobs that check texts, and that score and calibrate the checking."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from crossgloss.core.options import (
    Cluster,
    Columns,
    Encoding,
    Flag,
    OneOf,
    Options,
    Resume,
    about,
    split_commas,
)
from crossgloss.explainers.options import ExplainerOptions
from crossgloss.explainers.registry import METHODS
from crossgloss.nli.options import ModelName

CHECKING_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"

Threshold = Annotated[
    float | None,
    about("A claim with this much support is supported.", 0, 1),
    Flag(metavar="P", shown_default="0.5, or the calibration's"),
]


class CheckerOptions(ExplainerOptions):
    """The options of `Checker`."""

    model: ModelName = CHECKING_MODEL
    method: Annotated[
        str | None,
        about("Also explain each verdict by this method, which takes longer."),
        OneOf(METHODS),
    ] = None
    language: Annotated[str, about("The texts' language code, for sentences and stems.")] = "en"
    threshold: Threshold = None
    calibration: Annotated[
        Any, about("A file from `claims calibrate`."), Flag(metavar="FILE", kind=Path)
    ] = None
    encoder: Annotated[
        Any,
        about("The sentence encoder that finds evidence by meaning, or none."),
        Flag(metavar="MODEL", kind=str, shown_default="a small one, with a hub model"),
    ] = None


class TextOptions(Options):
    """What goes with one text."""

    question: Annotated[str | None, about("The question that the text answers.")] = None
    encoding: Encoding = None


class GateOptions(Options):
    """What makes a run fail."""

    fail_on: Annotated[
        Sequence[str] | None,
        about("The verdicts that fail the run, which is status 1 at the shell."),
        OneOf(("supported", "contradicted", "not_found", "disputed")),
        Flag(metavar="VERDICTS", kind=str, parse=split_commas),
    ] = None


class ClaimRowsOptions(Options):
    """How a file of texts and their evidence is read, and where it is checked."""

    columns: Annotated[
        Columns, about("The heading of text, evidence, question, id, label, spans or dataset.")
    ] = None
    encoding: Encoding = None
    cluster: Cluster = None


class CheckFileOptions(ClaimRowsOptions):
    """The further options of `check_file`."""

    resume: Resume = False
