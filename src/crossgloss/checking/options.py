"""The options of the jobs that check texts, and that score and calibrate the checking."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from crossgloss.core.errors import InputError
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
MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SUPPORTED, CONTRADICTED, NOT_FOUND = VERDICTS = ("supported", "contradicted", "not_found")
DISPUTED, MISCITED = FLAWS = ("disputed", "miscited")
"""What may be wrong with a claim that is supported."""

Threshold = Annotated[
    float | None,
    about("A claim with this much support is supported.", 0, 1),
    Flag(metavar="P", shown_default="0.5, or the calibration's"),
]


class CheckerOptions(ExplainerOptions):
    """The options of `Checker`."""

    model: Annotated[ModelName, Flag(kind=str, shown_default="one for the languages")] = None
    method: Annotated[
        str | None,
        about("Also explain each verdict by this method, which takes longer."),
        OneOf(METHODS),
    ] = None
    language: Annotated[
        str | None, about("The text's language, as a code."), Flag(shown_default="detected")
    ] = None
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
    """Fails a run that has any verdict of `fail_on`. With None, nothing fails."""

    fail_on: Annotated[
        Sequence[str] | None,
        about("The verdicts that fail the run, which is status 1 at the shell."),
        OneOf((*VERDICTS, *FLAWS)),
        Flag(metavar="VERDICTS", kind=str, parse=split_commas),
    ] = None

    def require_possible(self, labels: Collection[str], threshold: float) -> None:
        """Refuse a gate that a model with these labels would pass whatever the text."""
        if self.fail_on is None:
            return
        if not self.fail_on:
            raise InputError("`fail_on` names no verdict, so it could never fail; name one.")
        if "contradiction" not in labels and {*self.fail_on} <= {CONTRADICTED, DISPUTED}:
            problem = "this model has no contradiction label, so this gate could never fail"
            raise InputError(f"{problem}; add not_found to `fail_on`, or give another `model`.")
        if not threshold and {*self.fail_on} <= {CONTRADICTED, NOT_FOUND}:
            problem = "with a `threshold` of 0 any passage supports a claim"
            raise InputError(f"{problem}, so this gate could never fail; raise it.")

    def fails(self, counts: Mapping[str, int], *, unchecked: int = 0) -> bool:
        """Judge a run by its verdicts. A row that could not be checked fails any gate."""
        return any(unchecked or counts[verdict] for verdict in self.fail_on or ())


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
