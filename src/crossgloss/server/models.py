"""The models of a server, each loaded once. Only the queue's thread may use them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from crossgloss.checking.checker import Checker
from crossgloss.checking.passages import PassageIndex
from crossgloss.core.errors import loading_on_demand
from crossgloss.core.logs import collected_warnings
from crossgloss.core.progress import Progress, no_progress
from crossgloss.explainers.explainer import Explainer
from crossgloss.explainers.registry import METHODS
from crossgloss.nli.classifier import Classifier, ReadsVectors
from crossgloss.nli.highlights.explanation import Explanation
from crossgloss.nli.loading import load_classifier, load_for_reading, marks_tokens, runs_prepared
from crossgloss.nli.options import DEFAULT_MODEL
from crossgloss.readers.documents.document import Document
from crossgloss.server.options import ServedModelOptions
from crossgloss.server.recent import RecentItems
from crossgloss.vectors.vectors import Vectors, as_vectors

Settings = tuple[tuple[str, Any], ...]

_KEPT_SETTINGS = 16
_KEPT_INDEXES = 4
_INDEXED_CHARACTERS = 20_000_000


class Models:
    """Builds checkers and explainers for the options of requests, all over the same weights."""

    def __init__(self, options: ServedModelOptions) -> None:
        self._options = options
        self._indexes: RecentItems[PassageIndex] = RecentItems(_KEPT_INDEXES, _INDEXED_CHARACTERS)
        self._vectors: Vectors | None = options.vectors and as_vectors(options.vectors)
        self._classifier = cache(self._load)
        self.checker = lru_cache(_KEPT_SETTINGS)(self._checker)
        self.explainer = lru_cache(_KEPT_SETTINGS)(self._explainer)
        # What was named is loaded now, so that a wrong name stops the server from starting.
        if options.model is not None:
            self.explainer(())
        if options.calibration is not None or options.encoder is not None:
            self.checker(())

    def index(self, checker: Checker, documents: Sequence[Document]) -> PassageIndex:
        """Index evidence, unless a recent request had the same. Nothing of it reaches the disk."""
        key = checker, *documents
        if (index := self._indexes.get(key)) is None:
            index = checker.open_index(documents, cache=False)
            self._indexes.put(key, index, sum(len(document.text) for document in documents))
        return index

    def methods(self) -> dict[str, Any]:
        """Name the explaining model, its labels, and the methods that work with it."""
        classifier = self.explainer(()).classifier
        usable = [name for name, method in METHODS.items() if method.works_with(classifier)]
        summaries = {name: METHODS[name].summary for name in usable}
        about = {"model": classifier.traits.name, "labels": classifier.labels}
        return about | {"methods": usable, "summaries": summaries}

    def _load(self, name: Any) -> Classifier:
        options = self._options
        load = load_for_reading if marks_tokens(name, options.labels) else load_classifier
        with loading_on_demand():
            classifier = load(name, labels=options.labels, device=options.device)
        reads = self._vectors is not None and isinstance(classifier, ReadsVectors)
        return load_classifier(classifier, vectors=self._vectors if reads else None)

    def _substitutes(self, settings: Settings) -> Vectors | None:
        method = dict(settings).get("method")
        return self._vectors if method and METHODS[method].substitutes else None

    def _explainer(self, settings: Settings) -> Explainer:
        # Loaded here in any case, so that a failure is blamed on the model and not on a request.
        classifier = self._classifier(self._options.model or DEFAULT_MODEL)
        given = {"vectors": self._substitutes(settings), **dict(settings)}
        if self._options.model is None:  # The explainer then chooses by each pair's language.
            return Explainer(labels=self._options.labels, device=self._options.device, **given)
        return Explainer(classifier, **given)

    def _checker(self, settings: Settings) -> Checker:
        model = self._options.model
        # Our own runtime maps its weights from the cache, and any other model is shared.
        is_shared = model is not None and (
            "method" in dict(settings) or not runs_prepared(model, self._options.device)
        )
        return Checker(
            self._classifier(model) if is_shared else model,
            labels=None if is_shared else self._options.labels,
            vectors=self._substitutes(settings),
            calibration=self._options.calibration,
            encoder=self._options.encoder,
            device=self._options.device,
            **dict(settings),
        )


@dataclass(frozen=True)
class Explaining:
    """Explains a batch of pairs. Those of equal `settings` can share one."""

    models: Models = field(compare=False)
    settings: Settings

    def __call__(
        self, pairs: Sequence[tuple[str, str]], progress: Progress = no_progress
    ) -> list[tuple[Explanation, list[str]]]:
        """Return each pair's explanation, with the warnings that came meanwhile."""
        explainer = self.models.explainer(self.settings)
        with collected_warnings() as warnings:
            if len(pairs) == 1:
                return [(explainer.explain(*pairs[0], progress=progress), warnings)]
            return [(explanation, warnings) for explanation in explainer.explain_many(pairs)]
