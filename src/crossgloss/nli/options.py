"""The options of the jobs that load or train an NLI model."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from crossgloss.core.errors import InputError
from crossgloss.core.options import (
    COMMAS,
    Columns,
    Device,
    Encoding,
    Flag,
    Needs,
    Options,
    Resume,
    Seed,
    about,
)

DEFAULT_MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
# Trained on single sentences, the default model stops seeing entailment well before its limit.
GOOD_PREMISE_SUBWORDS = {DEFAULT_MODEL: 100}

Architecture = Literal["aligned", "lstm"]
ModelName = Annotated[
    Any, about("A model's name on the Hugging Face hub, or its folder."), Flag(kind=str)
]
Labels = Annotated[Any, about("Names for the model's outputs, in their order."), COMMAS]


class ModelOptions(Options):
    """The options of `load_classifier`."""

    model: ModelName = DEFAULT_MODEL
    labels: Labels = None
    vectors: Annotated[
        Any,
        about("Word vectors: another language's for a trained model, or for anchors."),
        Flag(kind=Path),
    ] = None
    device: Device = "cpu"


class PairOptions(Options):
    """How a file of pairs is read."""

    columns: Annotated[Columns, about("The heading of premise, hypothesis, label or id.")] = None
    encoding: Encoding = None


class LabelledOptions(PairOptions):
    """How a file of labelled pairs is read."""

    gold_labels: Annotated[
        Any, about("Names for the labels 0, 1, 2 of a file that has numbers."), COMMAS
    ] = None


class ClassifierTrainingOptions(LabelledOptions):
    """The options of `train_classifier`."""

    vectors: Annotated[Any, about("Fixed word vectors to train over."), Flag(kind=Path)] = None
    architecture: Annotated[
        Architecture | None, about("The network."), Flag(shown_default="aligned")
    ] = None
    model: Annotated[ModelName, about("A hub model or folder to fit a tagger on, frozen.")] = None
    labels: Labels = None
    mil: Annotated[
        Any,
        about("Regularisers of attention, with their weights."),
        Flag(metavar="R1,R2=0.1,R3", kind=str),
    ] = None
    teacher: Annotated[ModelName, about("Also learn this model's probabilities.")] = None
    made_pairs: Annotated[
        int | None,
        about("Make this many more pairs, for the teacher to label.", 0, 10**7),
        Needs("`teacher`", lambda options: options.teacher is not None),
    ] = None
    tagger: Annotated[bool, about("Also learn people's highlights.")] = False
    epochs: Annotated[int | None, about("Passes over the data.", 1, 1000)] = None
    rate: Annotated[float | None, about("The learning rate.", 1e-8, 10)] = None
    batch_size: Annotated[int, about("Pairs in one step.", 1, 8192)] = 64
    hidden: Annotated[int | None, about("The width of the network.", 1, 4096)] = None
    disjoint: Annotated[bool, about("Leave out pairs that share a premise with dev.")] = False
    seed: Seed = 0
    resume: Resume = False
    device: Device = "cpu"

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if (self.vectors is None) == (self.model is None):
            raise InputError("give `vectors` to train a new model, or `model` and `tagger`.")
        shapes_a_network = self.architecture or self.mil or self.hidden or self.teacher
        if self.model is not None and (not self.tagger or shapes_a_network):
            raise InputError(
                "a hub model stays frozen and only gains a tagger: give `tagger`, and no "
                "`architecture`, `mil`, `hidden` or `teacher`."
            )
        if self.model is None and self.labels is not None:
            raise InputError(
                "`labels` names a hub model's outputs; for a file's, give `gold_labels`."
            )
        return self
