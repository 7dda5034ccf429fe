"""The options of the jobs that check texts, and that score and calibrate the checking."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from crossgloss.core.errors import InputError
from crossgloss.core.options import (
    Cluster,
    Columns,
    Encoding,
    Flag,
    LlmUrl,
    OneOf,
    Options,
    Resume,
    about,
    split_commas,
)
from crossgloss.explainers.options import MethodOptions
from crossgloss.explainers.registry import METHODS

CHECKING_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SUPPORTED, CONTRADICTED, NOT_FOUND = VERDICTS = ("supported", "contradicted", "not_found")
DISPUTED, MISCITED = FLAWS = ("disputed", "miscited")
"""What may be wrong with a claim that is supported."""
UNREAD, REFUSED = "unread", "refused"
UNCHECKED, UNANSWERED = UNJUDGED = ("unchecked", "unanswered")
"""A row that could not be checked, and a claim on which the LLM gave no opinion, fail any gate."""
USUAL_FAILURES = (CONTRADICTED, NOT_FOUND, MISCITED)

Threshold = Annotated[
    float | None,
    about("A claim with this much support is supported.", 0, 1),
    Flag(metavar="P", shown_default="0.5, or the calibration's"),
]


def _pattern(pattern: str) -> str:
    try:
        matches_anything = re.search(pattern, "") and re.search(pattern, "A sentence.")
    except (OverflowError, RecursionError, re.error) as error:
        raise InputError(f"`ignore` is {pattern!r}, no regular expression: {error}.") from error
    if matches_anything:
        raise InputError(f"`ignore` is {pattern!r}, which matches every sentence; narrow it.")
    return pattern


class CheckerOptions(MethodOptions):
    """The options of `Checker`."""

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
    ignore: Annotated[
        Sequence[Annotated[str, AfterValidator(_pattern)]],
        BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
        about("Pass over the sentences that this regular expression matches. Repeatable."),
        Flag(metavar="PATTERN", kind=list[str]),
    ] = ()


class SecondOpinionOptions(Options):
    """The LLM that is asked about doubtful claims."""

    llm: Annotated[
        str | None,
        about("Send the doubtful claims and their passages to this LLM, for a second opinion."),
        Flag(metavar="MODEL"),
    ] = None
    llm_url: LlmUrl = None


class TextOptions(Options):
    """What goes with one text."""

    question: Annotated[str | None, about("The question that the text answers.")] = None
    encoding: Encoding = None


class GateOptions(Options):
    """What fails a run, which is status 1 at the shell. With none of these, nothing does."""

    fail_on: Annotated[
        Sequence[str] | None,
        about("What fails the run, which is status 1 at the shell."),
        OneOf((*VERDICTS, *FLAWS, UNREAD, REFUSED)),
        Flag(metavar="VERDICTS", kind=str, parse=split_commas, panel="Gate"),
    ] = None
    min_supported: Annotated[
        float | None,
        about("Fail if a smaller share of the claims is supported.", 0, 1),
        Flag(metavar="SHARE", panel="Gate"),
    ] = None
    baseline: Annotated[
        Path | None,
        about("Earlier results, whose failures do not count again."),
        Flag(metavar="RESULTS", panel="Gate"),
    ] = None
    junit: Annotated[
        Path | None,
        about("Write a test case for each text, as JUnit XML."),
        Flag(metavar="FILE", panel="Gate"),
    ] = None

    @property
    def can_fail(self) -> bool:
        """Whether a gate was asked for, and not just a report."""
        return bool(self.given().keys() - {"junit"})

    def require_possible(self, labels: Collection[str], threshold: float) -> None:
        """Refuse a gate that a model with these labels would pass whatever the text."""
        if self.min_supported == 0:
            raise InputError("a `min_supported` of 0 could never fail; raise it.")
        if self.fail_on is not None and not self.fail_on:
            raise InputError("`fail_on` names no verdict, so it could never fail; name one.")
        kinds = {*(self.fail_on or ())}
        if kinds and kinds <= {CONTRADICTED, DISPUTED} and "contradiction" not in labels:
            problem = "this model has no contradiction label, so this gate could never fail"
            raise InputError(f"{problem}; add not_found to `fail_on`, or give another `model`.")
        if self.can_fail and kinds <= {CONTRADICTED, NOT_FOUND} and not threshold:
            problem = "with a `threshold` of 0 any passage supports a claim"
            raise InputError(f"{problem}, so this gate could never fail; raise it.")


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
