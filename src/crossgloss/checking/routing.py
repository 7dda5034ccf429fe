"""Choose the model and the encoder by the languages, and load each when it is first needed."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from crossgloss.checking.calibration import Calibration
from crossgloss.checking.options import (
    CHECKING_MODEL,
    ENGLISH_ENCODER,
    MULTILINGUAL_ENCODER,
    CheckerOptions,
)
from crossgloss.checking.passages import TokenBudget
from crossgloss.checking.reading import Reader
from crossgloss.checking.scorer import shipped_fingerprint
from crossgloss.core.errors import InputError, loading_on_demand
from crossgloss.explainers.explainer import Explainer
from crossgloss.explainers.options import ExplainerOptions
from crossgloss.models.encoder import Encoder
from crossgloss.nli.classifier import Classifier
from crossgloss.nli.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from crossgloss.nli.loading import Model, load_for_reading
from crossgloss.nli.options import MULTILINGUAL_MODEL
from crossgloss.nli.transformer.prepared import PreparedClassifier

logger = logging.getLogger(__name__)

# The threshold that suits a caption would select half the words of a passage.
_PASSAGE_THRESHOLD = 0.45


class LoadedModel:
    """A model that reads claims within its `budget`, and explains them if it is asked to."""

    def __init__(self, model: Model, options: CheckerOptions) -> None:
        self._model, self._options = model, options
        if options.vectors is None:
            self.classifier = load_for_reading(model, options.labels, options.device)
            # Our own runtime gives no gradients, so an explainer loads such a model for itself.
            is_prepared = isinstance(self.classifier, PreparedClassifier)
            self._model = model if is_prepared else self.classifier
        else:
            self.classifier = self.explainer.classifier
        self.read, self.budget = Reader(self.classifier), TokenBudget.of(self.classifier)
        self.explain = self.explainer.explain if options.method else None

    @cached_property
    def explainer(self) -> Explainer:
        """The model with the method of the options."""
        given = self._options.given() | {"model": self._model}
        if isinstance(self._model, Classifier):
            given["labels"] = None  # They were for loading it.
        explainer = Explainer(**ExplainerOptions.keywords(given))
        if explainer.selection.scale == "relative":
            explainer.selection = replace(explainer.selection, premise=_PASSAGE_THRESHOLD)
        return explainer


@dataclass(frozen=True)
class Route:
    """What checks a text."""

    model: LoadedModel
    encoder: Encoder | None


class Router:
    """Loads at once whatever was named, and the defaults when a text needs them.

    Attributes:
        named: The only model that runs, if the options or the calibration name one.
    """

    def __init__(self, options: CheckerOptions, calibration: Calibration) -> None:
        self._options, model = options, options.model
        self._models: dict[str, LoadedModel] = {}
        self._encoders: dict[str, Encoder] = {}
        if model is None and calibration.rows:
            is_multilingual = calibration.weights == shipped_fingerprint(MULTILINGUAL_MODEL)
            model = MULTILINGUAL_MODEL if is_multilingual else CHECKING_MODEL
        self.named = None if model is None else LoadedModel(model, options)
        if self.named:
            _require_usable(self.named, calibration)
        self._named_encoder = None
        if options.encoder not in (None, "none"):
            self._named_encoder = Encoder(options.encoder, options.device)
            self._named_encoder.load()

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels of whichever model runs."""
        return self.named.classifier.labels if self.named else (ENTAILMENT, NEUTRAL, CONTRADICTION)

    @property
    def signature(self) -> dict[str, Any]:
        """Name what runs, as JSON values, without loading it."""
        traits, options = self.named and self.named.classifier.traits, self._options
        about = {
            "model": traits.name if traits else CHECKING_MODEL,
            "weights": traits.fingerprint if traits else shipped_fingerprint(CHECKING_MODEL),
            "labels": self.labels,
            "switches": not self.named,
            "named_encoder": self._named_encoder.name if self._named_encoder else options.encoder,
            "explains": options.method is not None,
        }
        explains = options.method or options.vectors is not None
        return self.model(["en"]).explainer.signature | about if explains else about

    def model(self, languages: Collection[str]) -> LoadedModel:
        """Take the model for texts in these languages."""
        if self.named:
            return self.named
        name = CHECKING_MODEL if _are_english(languages) else MULTILINGUAL_MODEL
        if name not in self._models:
            with loading_on_demand():
                self._models[name] = LoadedModel(name, self._options)
        return self._models[name]

    def route(self, languages: Collection[str]) -> Route:
        """Add the encoder. A model that needs no download gets none, unless one is asked for."""
        model = self.model(languages)
        if self._options.encoder is not None or not model.classifier.traits.costly:
            return Route(model, self._named_encoder)
        name = ENGLISH_ENCODER if _are_english(languages) else MULTILINGUAL_ENCODER
        if name not in self._encoders:
            with loading_on_demand():
                (encoder := Encoder(name, self._options.device)).fetch()
            self._encoders[name] = encoder
            if name != ENGLISH_ENCODER and model.classifier.traits.name == CHECKING_MODEL:
                logger.warning("%s reads English, and not all of this is English.", CHECKING_MODEL)
        return Route(model, self._encoders[name])


def _are_english(languages: Collection[str]) -> bool:
    return {*languages} <= {"en"}


def _require_usable(model: LoadedModel, calibration: Calibration) -> None:
    labels, traits = model.classifier.labels, model.classifier.traits
    if ENTAILMENT not in labels:
        problem = f"the model's labels are {', '.join(labels)}"
        raise InputError(f"{problem}; checking needs entailment. Name it with `labels`.")
    if CONTRADICTION not in labels and not traits.is_checker:
        logger.warning("This model has no contradiction label; false claims will be not_found.")
    if calibration.rows and calibration.weights != traits.fingerprint:
        problem = f"this `calibration` was fitted for {calibration.model}"
        raise InputError(f"{problem}; give that `model`, or calibrate again.")
