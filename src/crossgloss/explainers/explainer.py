"""Explain a model's verdicts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, TypedDict, Unpack

import numpy as np

from crossgloss.arrays import Doubles
from crossgloss.errors import InputError, require_choice, require_range
from crossgloss.explainers.anchors import ANCHORS
from crossgloss.explainers.attention import ATTENTION
from crossgloss.explainers.gradient import GRADIENT
from crossgloss.explainers.lime import LIME
from crossgloss.explainers.method import Method, Settings
from crossgloss.explainers.occlusion import OCCLUSION
from crossgloss.explainers.perturbation import PERTURBATIONS
from crossgloss.explainers.tagger import TAGGER
from crossgloss.highlights.attribution import PREMISE, SIDES, Attribution
from crossgloss.highlights.explanation import Explanation, ScoredToken, Sentence
from crossgloss.highlights.links import strongest_links, worth_showing
from crossgloss.nli.classifier import DEFAULT_MODEL, POOR_COVERAGE, Classifier, ReadsVectors
from crossgloss.nli.loading import Model, load_classifier
from crossgloss.nli.pairs import Pair
from crossgloss.nli.windows import Focus, focus
from crossgloss.progress import Progress, Step, no_progress
from crossgloss.text.files import FilePath
from crossgloss.vectors.vectors import Vectors, as_vectors

METHODS = {
    method.name: method for method in (GRADIENT, OCCLUSION, LIME, ANCHORS, ATTENTION, TAGGER)
}

# The pair itself, and one change to each sentence.
_FEWEST_CALLS = 3
_MOST_CALLS = 1_000_000
_SHARD_PAIRS = 64


class Options(TypedDict, total=False):
    """The arguments of `Explainer`, for functions that pass them on."""

    model: Model
    labels: Sequence[str] | None
    vectors: Vectors | FilePath | None
    method: str | None
    perturbation: str | None
    max_calls: int | None
    seed: int
    device: str


class Explainer:
    """A model together with a method that explains its verdicts.

    `model`, `labels`, `vectors` and `device` are as for `load_classifier`. The default `method` is
    `gradient`, or `occlusion` for a model without gradients. `max_calls` bounds the copies of a
    pair that a method may try. A pair and a `seed` give one result, whatever was explained before.

    `perturbation` is how `anchors` changes a word: to the `unknown` word, or to one of its
    `neighbours`. Giving `vectors` with a model that does not read them asks for neighbours.
    """

    def __init__(
        self,
        model: Model = DEFAULT_MODEL,
        *,
        labels: Sequence[str] | None = None,
        vectors: Vectors | FilePath | None = None,
        method: str | None = None,
        perturbation: str | None = None,
        max_calls: int | None = None,
        seed: int = 0,
        device: str = "cpu",
    ) -> None:
        require_options([] if method is None else [method], perturbation, max_calls, seed)
        self.classifier = load_classifier(model, labels=labels, device=device)
        self._vectors = None if vectors is None else as_vectors(vectors)
        if isinstance(self.classifier, ReadsVectors) or method != ANCHORS.name:
            self.classifier = load_classifier(self.classifier, vectors=self._vectors)
        self._method = _usable_method(self.classifier, method)
        self._settings = Settings(
            max_calls, seed, _neighbours(self.classifier, self._vectors, perturbation)
        )
        self.method = self._method.name
        self.selection = self.classifier.traits.selections.get(self.method, self._method.selection)
        self.shard_size = _SHARD_PAIRS if self._method.batched else 1

    @property
    def signature(self) -> dict[str, Any]:
        """All that a result depends on besides its pair, as JSON values."""
        return {
            "model": self.classifier.traits.name,
            "labels": self.classifier.labels,
            "method": self.method,
            "selection": asdict(self.selection),
            "vectors": self._vectors and f"{len(self._vectors)} in {self._vectors.space}",
            "neighbours": self._settings.neighbours is not None,
            "max_calls": self._settings.max_calls,
            "seed": self._settings.seed,
        }

    def explain(
        self, premise: str, hypothesis: str, *, progress: Progress = no_progress
    ) -> Explanation:
        """Give the verdict on one pair, with the words that decided it."""
        pair = Pair(premise, hypothesis)
        read = focus(self.classifier, pair)
        return self.describe(pair, read, self.attribute([read.pair], progress)[0])

    def explain_many(
        self,
        pairs: Iterable[Sequence[str] | Mapping[str, str]],
        *,
        progress: Progress = no_progress,
    ) -> list[Explanation]:
        """Explain (premise, hypothesis) pairs in batches, which is faster than one by one.

        A pair may also be a mapping with those two keys.
        """
        prepared = []
        for number, given in enumerate(pairs, 1):
            try:
                pair = Pair.of(given)
                prepared.append((pair, focus(self.classifier, pair)))
            except InputError as error:
                raise InputError(f"pair {number}: {error}") from error
        explanations: list[Explanation] = []
        for start in range(0, len(prepared), self.shard_size):
            shard = prepared[start : start + self.shard_size]
            found = self.attribute([read.pair for _, read in shard])
            explanations += [self.describe(*item, a) for item, a in zip(shard, found, strict=True)]
            progress(Step("Explaining", len(explanations), len(prepared), "pairs"))
        return explanations

    def attribute(
        self, pairs: Sequence[Pair], progress: Progress = no_progress
    ) -> list[Attribution]:
        """Score the tokens of pairs that fit the model, without selecting any."""
        settings = replace(self._settings, progress=progress)
        return self._method.attribute(self.classifier, pairs, settings)

    def describe(self, pair: Pair, read: Focus, found: Attribution) -> Explanation:
        """Lay what was `found` about the part that was `read` over the whole of `pair`."""
        labels = self.classifier.labels
        start = read.passage.start if read.passage else 0
        skipped = sum(token.start < start for token in pair.tokens[PREMISE])
        notes = (*found.notes, *_unknown_words_note(self.classifier, read.pair))
        if read.passage:
            windows = f"The premise is too long to read at once, so it was read in {read.windows:,}"
            notes = (f"{windows} windows. The verdict rests on the passage shown.", *notes)
        premise, hypothesis = (
            self._sentence(pair, read.pair, found, side, skipped if side == PREMISE else 0)
            for side in SIDES
        )
        links = () if found.affinity is None else strongest_links(found.affinity, skipped)
        return Explanation(
            label=labels[found.verdict],
            probabilities=dict(zip(labels, found.probabilities.tolist(), strict=True)),
            method=self.method,
            model_calls=found.model_calls + read.windows,
            premise=premise,
            hypothesis=hypothesis,
            links=worth_showing(links, premise, hypothesis),
            passage=read.passage,
            notes=notes,
        )

    def _sentence(
        self, whole: Pair, read: Pair, found: Attribution, side: int, skipped: int
    ) -> Sentence:
        tokens, seen = whole.tokens[side], read.tokens[side]
        margins = skipped, len(tokens) - skipped - len(seen)

        def spread(values: Doubles) -> list[float | None]:
            padded = np.pad(values, margins, constant_values=np.nan).tolist()
            return [None if math.isnan(value) else value for value in padded]

        label = self.classifier.labels[found.verdict]
        selected = np.pad(self.selection.select(seen, found.scores[side], side, label), margins)
        errors = (
            found.standard_errors[side] if found.standard_errors else np.full(len(seen), np.nan)
        )
        columns = zip(tokens, spread(found.scores[side]), selected, spread(errors), strict=True)
        return Sentence(
            whole.texts[side],
            tuple(ScoredToken(t.text, t.start, t.end, s, bool(on), e) for t, s, on, e in columns),
            found.anchors[side] if found.anchors else None,
        )


def explain(premise: str, hypothesis: str, **options: Unpack[Options]) -> Explanation:
    """Give a model's verdict on one pair with the words that decided it; see `Explainer`."""
    Pair(premise, hypothesis)  # Refuses an empty sentence before a model is loaded.
    return Explainer(**options).explain(premise, hypothesis)


def require_options(
    methods: Sequence[str], perturbation: str | None, max_calls: int | None, seed: int
) -> None:
    """Refuse the options that would be wrong with any model, before one is loaded."""
    for method in methods:
        require_choice("--method", method, METHODS)
    if max_calls is not None:
        require_range("--max-calls", max_calls, _FEWEST_CALLS, _MOST_CALLS)
    require_range("--seed", seed, 0, 2**63 - 1)
    if perturbation is not None:
        require_choice("--perturbation", perturbation, PERTURBATIONS)
        if ANCHORS.name not in methods:
            raise InputError("--perturbation goes with --method anchors.")


def _unknown_words_note(classifier: Classifier, pair: Pair) -> list[str]:
    if not isinstance(classifier, ReadsVectors):
        return []
    words = [token.text for side in pair.tokens for token in side if token.is_word]
    unknown = classifier.unknown_words(words)
    if not unknown:
        return []
    note = f"The model has no vector for {', '.join(dict.fromkeys(unknown))}."
    foreign = len(unknown) > (1 - POOR_COVERAGE) * len(words)
    return [f"{note} For another language, give --vectors." if foreign else note]


def _neighbours(
    classifier: Classifier, vectors: Vectors | None, perturbation: str | None
) -> Vectors | None:
    """Choose the vectors in which Anchors finds substitutes, or None for the unknown word."""
    if isinstance(classifier, ReadsVectors):
        return classifier.vectors if perturbation == "neighbours" else None
    if perturbation == "neighbours" and vectors is None:
        raise InputError("--perturbation neighbours needs word vectors; give --vectors.")
    return None if perturbation == "unknown" else vectors


def _usable_method(classifier: Classifier, name: str | None) -> Method:
    usable = [method.name for method in METHODS.values() if method.works_with(classifier)]
    if name is not None and name not in usable:
        raise InputError(
            f"the method {name} needs {METHODS[name].needs}. "
            f"With {classifier.traits.name}, choose one of {', '.join(usable)}."
        )
    return METHODS[name or usable[0]]
