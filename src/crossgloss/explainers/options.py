"""The options of the jobs that explain verdicts, and that score explanations."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from crossgloss.core.errors import InputError
from crossgloss.core.options import Cluster, Flag, Needs, OneOf, Resume, Seed, about
from crossgloss.explainers.registry import METHODS
from crossgloss.nli.options import LabelledOptions, ModelName, ModelOptions, PairOptions

Perturbation = Literal["unknown", "neighbours"]
SelectionName = Literal["tuned", "minimal"]

# At least the pair itself, and one change to each sentence.
MaxCalls = Annotated[
    int | None, about("The most pairs that a method may send to the model for one.", 3, 10**6)
]
Target = Annotated[
    str | None,
    about("Score the words for this label, and not for the verdict."),
    Flag(metavar="LABEL"),
]
Raw = Annotated[bool, about("Give the scores as computed: signed, unscaled and unsmoothed.")]


def _substitutes(options: Any) -> bool:
    names = getattr(options, "methods", None) or [getattr(options, "method", None)]
    return any(name in METHODS and METHODS[name].substitutes for name in names if name)


class ProbingOptions(ModelOptions):
    """What every method may be told."""

    perturbation: Annotated[
        Perturbation | None,
        about("What anchors puts in a word's place."),
        Needs("`method='anchors'`", _substitutes),
    ] = None
    max_calls: MaxCalls = None
    seed: Seed = 0
    selection: Annotated[
        SelectionName,
        about("Select the words that people would mark, or the fewest that keep the verdict."),
    ] = "tuned"


class MethodOptions(ProbingOptions):
    """How a verdict is explained, by `explain` or by `check`."""

    model: Annotated[ModelName, Flag(kind=str, shown_default="one for the languages")] = None
    method: Annotated[
        str | None,
        about("How words are scored."),
        OneOf(METHODS),
        Flag(shown_default="the first that the model allows"),
    ] = None
    edit: Annotated[bool, about("Under contradiction, find the smallest edit that removes it.")] = (
        False
    )


class ExplainerOptions(MethodOptions):
    """The options of `Explainer` and `explain`."""

    target: Target = None
    raw: Raw = False

    @model_validator(mode="after")
    def _check_target(self) -> Self:
        if self.target is not None and (self.edit or self.selection == "minimal"):
            raise InputError(
                "`edit` and `selection='minimal'` are about the verdict, so they take no `target`."
            )
        return self


class ExplainRowsOptions(PairOptions):
    """The further options of `explain_rows`."""

    cluster: Cluster = None


class ExplainFileOptions(ExplainRowsOptions):
    """The further options of `explain_file`."""

    resume: Resume = False


class EvaluationOptions(LabelledOptions, ProbingOptions):
    """The options of `evaluate_classifier`."""

    methods: Annotated[
        Sequence[str] | None,
        about("The methods to score. Repeatable; none for accuracy alone."),
        OneOf(METHODS),
        Flag("--method", parse=lambda names: [name for name in names if name != "none"]),
    ] = None
    dev: Annotated[Any, about("Tune the thresholds on these pairs."), Flag(kind=Path)] = None
    limit: Annotated[int | None, about("Use only each file's first rows.", 1, 10**9)] = None
