"""Explain a model's verdicts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from crossgloss.core.arrays import Doubles, Mask
from crossgloss.core.errors import (
    InputError,
    ModelUnavailableError,
    loading_on_demand,
    require_choice,
)
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.explainers.method import Method, Settings
from crossgloss.explainers.minimal import minimal_selection, smallest_edit
from crossgloss.explainers.options import ExplainerOptions, Perturbation, SelectionName
from crossgloss.explainers.registry import METHODS
from crossgloss.nli.classifier import POOR_COVERAGE, Classifier, ReadsVectors
from crossgloss.nli.highlights.explanation import Attribution, Explanation, ScoredToken, Sentence
from crossgloss.nli.highlights.links import strongest_links, worth_showing
from crossgloss.nli.labels import CONTRADICTION, standard_label
from crossgloss.nli.loading import Model, load_classifier
from crossgloss.nli.options import DEFAULT_MODEL, MULTILINGUAL_MODEL
from crossgloss.nli.pairs import PREMISE, SIDES, Both, Pair
from crossgloss.nli.windows import Focus, focus
from crossgloss.text.language_id import Identification
from crossgloss.vectors.vectors import Vectors, VectorSource, as_vectors

_SHARD_PAIRS = 64


@takes(ExplainerOptions)
class Explainer:
    """A model together with a method that explains its verdicts.

    A pair and a `seed` give one result, whatever was explained before.

    Args:
        model: A name on the hub or a folder; `(model, tokenizer)`, a pipeline or a `CrossEncoder`
            in memory; or a function from premises and hypotheses to probabilities. Without one,
            a pair in English gets a small English model, and any other a multilingual one.

    Example:
        ```python
        explainer = crossgloss.Explainer(method="lime")
        explainer.explain("A dog runs.", "A cat runs.").hypothesis.selected
        ```
    """

    def __init__(
        self,
        model: Model | None = None,
        *,
        labels: Sequence[str] | None = None,
        vectors: VectorSource | None = None,
        method: str | None = None,
        perturbation: Perturbation | None = None,
        max_calls: int | None = None,
        seed: int = 0,
        selection: SelectionName = "tuned",
        edit: bool = False,
        target: str | None = None,
        raw: bool = False,
        device: str = "cpu",
    ) -> None:
        self._options = options = ExplainerOptions.among(locals())
        self.classifier = load_classifier(
            DEFAULT_MODEL if model is None else model, labels=labels, device=device
        )
        self._vectors = None if vectors is None else as_vectors(vectors)
        if isinstance(self.classifier, ReadsVectors) or not (
            method and METHODS[method].substitutes
        ):
            self.classifier = load_classifier(self.classifier, vectors=self._vectors)
        self.method = _usable_method(self.classifier, method)
        neighbours = _neighbours(self.classifier, self._vectors, perturbation)
        column = None if target is None else _target_column(self.classifier, self._method, target)
        self._settings = Settings(options.max_calls, options.seed, neighbours, target=column)
        self.selection = self.classifier.traits.selections.get(self.method, self._method.selection)
        self.shard_size = _SHARD_PAIRS if self._method.batched else 1

    @property
    def _method(self) -> Method:
        # Only the name is kept, so that an explainer can be sent to a worker.
        return METHODS[self.method]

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
            "weights": self.classifier.traits.fingerprint,
            "minimal": self._options.selection == "minimal",
            "edit": self._options.edit,
            "target": self._settings.target,
            "raw": self._options.raw,
            "switches": self._options.model is None,
        }

    def explain(
        self, premise: str, hypothesis: str, *, progress: Progress = no_progress
    ) -> Explanation:
        """Return the verdict on one pair, with the words that decided it."""
        return explain_tasks([self.task(Pair(premise, hypothesis))], progress)[0]

    def explain_many(
        self,
        pairs: Iterable[Sequence[str] | Mapping[str, str]],
        *,
        progress: Progress = no_progress,
    ) -> list[Explanation]:
        """Explain (premise, hypothesis) pairs in batches, which is faster than one by one.

        A pair may also be a mapping with those two keys.
        """
        tasks = []
        for number, given in enumerate(pairs, 1):
            try:
                tasks.append(self.task(Pair.of(given)))
            except ModelUnavailableError:
                raise
            except InputError as error:
                raise InputError(f"pair {number}: {error}") from error
        explanations: list[Explanation] = []
        for start in range(0, len(tasks), self.shard_size):
            explanations += explain_tasks(tasks[start : start + self.shard_size])
            progress(Step("Explaining", len(explanations), len(tasks), "pairs"))
        return explanations

    def task(self, pair: Pair) -> "Task":
        """Choose the model for a pair, and the part of the pair that it reads."""
        if self._options.model is not None or Identification(pair.texts).choose("en") == "en":
            return Task(self, pair, focus(self.classifier, pair))
        if self.method == "tagger":
            raise InputError("the tagger reads English only; choose another `method`.")
        note = f"The pair is not in English, so {MULTILINGUAL_MODEL} judged it."
        return replace(self._multilingual.task(pair), notes=(note,))

    @cached_property
    def _multilingual(self) -> "Explainer":
        given = self._options.given()
        given.update(labels=None, vectors=self._vectors)
        with loading_on_demand():
            return Explainer(MULTILINGUAL_MODEL, **given)

    def attribute(
        self, pairs: Sequence[Pair], progress: Progress = no_progress
    ) -> list[Attribution]:
        """Score the tokens of pairs that fit the model, without selecting any."""
        settings = replace(self._settings, progress=progress)
        found = self._method.attribute(self.classifier, pairs, settings)
        return [replace(each, target=settings.target) for each in found]

    def describe(self, pair: Pair, read: Focus, found: Attribution) -> Explanation:
        """Lay what was `found` about the part that was `read` over the whole of `pair`."""
        labels = self.classifier.labels
        start = read.passage.start if read.passage else 0
        skipped = sum(token.start < start for token in pair.tokens[PREMISE])
        notes = (*found.notes, *_unknown_words_note(self.classifier, read.pair))
        if read.passage:
            windows = f"The premise is too long to read at once, so it was read in {read.windows:,}"
            notes = (f"{windows} windows. The verdict rests on the passage shown.", *notes)
        marks = self.select(read.pair, found)
        shown = replace(found, scores=(self._options.raw and found.raw_scores) or found.scores)
        premise, hypothesis = (
            _sentence(pair, shown, marks[side], side, skipped if side == PREMISE else 0)
            for side in SIDES
        )
        links = () if found.affinity is None else strongest_links(found.affinity, skipped)
        wants_edit = self._options.edit and labels[found.verdict] == CONTRADICTION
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
            edit=smallest_edit(self.classifier, read.pair, found) if wants_edit else None,
            target=None if found.target is None else labels[found.target],
            raw=self._options.raw,
            completeness_error=found.completeness_error,
        )

    def select(self, pair: Pair, found: Attribution) -> Both[Mask]:
        """Mark the selected tokens of a pair that fits the model."""
        if self._options.selection == "minimal":
            return minimal_selection(self.classifier, pair, found, self.selection)
        return self.selection.select_both(pair, found, self.classifier.labels)


@dataclass(frozen=True)
class Task:
    """A pair with the explainer that takes it, and the part that is `read`."""

    explainer: Explainer
    pair: Pair
    read: Focus
    notes: tuple[str, ...] = ()


def explain_tasks(tasks: Sequence[Task], progress: Progress = no_progress) -> list[Explanation]:
    """Explain pairs, with one batch for each explainer."""
    results = {}
    for explainer in dict.fromkeys(task.explainer for task in tasks):
        own = {at: task for at, task in enumerate(tasks) if task.explainer is explainer}
        found = explainer.attribute([task.read.pair for task in own.values()], progress)
        for (at, task), each in zip(own.items(), found, strict=True):
            noted = replace(each, notes=(*task.notes, *each.notes))
            results[at] = explainer.describe(task.pair, task.read, noted)
    return [results[at] for at in range(len(tasks))]


@takes(ExplainerOptions)
def explain(
    premise: str,
    hypothesis: str,
    *,
    model: Model | None = None,
    labels: Sequence[str] | None = None,
    vectors: VectorSource | None = None,
    method: str | None = None,
    perturbation: Perturbation | None = None,
    max_calls: int | None = None,
    seed: int = 0,
    selection: SelectionName = "tuned",
    edit: bool = False,
    target: str | None = None,
    raw: bool = False,
    device: str = "cpu",
) -> Explanation:
    """Judge one pair, and find the words that decided the verdict.

    Args:
        premise: What is known.
        hypothesis: The claim to judge by it.

    Returns:
        The verdict, with a score for each word.

    Example:
        ```python
        crossgloss.explain("A man plays a guitar.", "A man plays the drums.").linked_words
        ```
    """
    Pair(premise, hypothesis)  # Refuses an empty sentence before a model is loaded.
    return Explainer(**ExplainerOptions.keywords(locals())).explain(premise, hypothesis)


def _sentence(whole: Pair, found: Attribution, marks: Mask, side: int, skipped: int) -> Sentence:
    tokens = whole.tokens[side]
    margins = skipped, len(tokens) - skipped - len(marks)

    def spread(values: Doubles) -> list[float | None]:
        padded = np.pad(values, margins, constant_values=np.nan).tolist()
        return [None if math.isnan(value) else value for value in padded]

    errors = found.standard_errors[side] if found.standard_errors else np.full(len(marks), np.nan)
    selected = np.pad(marks, margins)
    columns = zip(tokens, spread(found.scores[side]), selected, spread(errors), strict=True)
    return Sentence(
        whole.texts[side],
        tuple(ScoredToken(t.text, t.start, t.end, s, bool(on), e) for t, s, on, e in columns),
        found.anchors[side] if found.anchors else None,
    )


def _unknown_words_note(classifier: Classifier, pair: Pair) -> list[str]:
    if not isinstance(classifier, ReadsVectors):
        return []
    words = [token.text for side in pair.tokens for token in side if token.is_word]
    unknown = classifier.unknown_words(words)
    if not unknown:
        return []
    note = f"The model has no vector for {', '.join(dict.fromkeys(unknown))}."
    foreign = len(unknown) > (1 - POOR_COVERAGE) * len(words)
    return [f"{note} For another language, give its aligned vectors." if foreign else note]


def _neighbours(
    classifier: Classifier, vectors: Vectors | None, perturbation: str | None
) -> Vectors | None:
    """Choose the vectors in which Anchors finds substitutes, or None for the unknown word."""
    if isinstance(classifier, ReadsVectors):
        return classifier.vectors if perturbation == "neighbours" else None
    if perturbation == "neighbours" and vectors is None:
        raise InputError("`perturbation='neighbours'` needs word vectors; give `vectors`.")
    return None if perturbation == "unknown" else vectors


def _usable_method(classifier: Classifier, name: str | None) -> str:
    usable = [method.name for method in METHODS.values() if method.works_with(classifier)]
    if name is not None and name not in usable:
        raise InputError(
            f"the method {name} needs {METHODS[name].needs}. "
            f"With {classifier.traits.name}, choose one of {', '.join(usable)}."
        )
    return name or usable[0]


def _target_column(classifier: Classifier, method: Method, target: str) -> int:
    if not method.takes_target:
        able = (m.name for m in METHODS.values() if m.takes_target and m.works_with(classifier))
        raise InputError(
            f"the method {method.name} cannot score words for a label of your choice. Leave out "
            f"`target`, or choose one of {', '.join(able)}."
        )
    require_choice("target", label := standard_label(target), classifier.labels)
    return classifier.labels.index(label)
