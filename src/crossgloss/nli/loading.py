"""Turn whatever a user calls a model into a classifier."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from crossgloss.core.arrays import Doubles
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import batches
from crossgloss.files.manifest import MANIFEST
from crossgloss.files.opening import FilePath
from crossgloss.models.fetching import model_folder, require_model_name
from crossgloss.nli.classifier import MAX_BATCH, Classifier, ReadsVectors, Traits
from crossgloss.nli.labels import model_labels, says_nothing
from crossgloss.nli.options import DEFAULT_MODEL, ModelOptions
from crossgloss.nli.transformer.prepared import PreparedClassifier
from crossgloss.vectors.vectors import Vectors, as_vectors

ModelFunction = Callable[[list[str], list[str]], ArrayLike]

# Wide enough for probabilities that were rounded, or computed in half precision.
_SUM_TOLERANCE = 0.02
_UNSUPPORTED = re.compile("hallucinat|unsupported", re.IGNORECASE)
_LIBRARIES = {"transformers", "sentence_transformers", "peft"}

# A pipeline and a cross-encoder are callables too.
Model: TypeAlias = FilePath | Classifier | tuple[Any, Any] | Callable[..., Any]


class FunctionClassifier:
    """Calls `function(premises, hypotheses)` in small batches and checks what comes back."""

    def __init__(self, function: ModelFunction, labels: Sequence[str]) -> None:
        self.labels = model_labels(labels)
        self.traits = Traits(name=getattr(function, "__name__", type(function).__name__))
        self._function = function

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Doubles:
        """Return a row for each pair and a column for each label."""
        result = np.empty((len(premises), len(self.labels)))
        for rows in batches(len(premises), MAX_BATCH):
            answer = self._function(list(premises[rows]), list(hypotheses[rows]))
            result[rows] = self._checked(answer, len(result[rows]))
        return result

    def _checked(self, answer: ArrayLike, pairs: int) -> Doubles:
        wanted = f"an array of shape ({pairs}, {len(self.labels)}): pairs by labels"
        try:
            # tolist() also frees a tensor from its device and its gradient.
            rows = np.array(answer.tolist() if hasattr(answer, "tolist") else answer, dtype=float)
        except (TypeError, ValueError) as error:
            raise InputError(f"the model function must return {wanted}.") from error
        if rows.shape != (pairs, len(self.labels)):
            raise InputError(f"the model function returned shape {rows.shape}; return {wanted}.")
        valid = (rows >= 0).all(axis=1) & (np.abs(rows.sum(axis=1) - 1) <= _SUM_TOLERANCE)
        if not valid.all():
            raise InputError(
                f"the model function returned {rows[~valid][0].tolist()}; return probabilities "
                "that sum to 1, by applying softmax to logits."
            )
        return rows


@takes(ModelOptions)
def load_classifier(
    model: Model = DEFAULT_MODEL,
    *,
    labels: Sequence[str] | None = None,
    vectors: Vectors | FilePath | None = None,
    device: str = "cpu",
) -> Classifier:
    """Load an NLI model. The last two from the hub stay loaded between calls.

    Args:
        model: A name on the hub or a folder; `(model, tokenizer)`, a pipeline or a `CrossEncoder`
            in memory; or a function from premises and hypotheses to probabilities.
        labels: The model's outputs in order. A function needs them, and so does a checkpoint
            whose labels are called `LABEL_0` and so on.

    Returns:
        The model, with its `labels` and a method `probabilities`.

    Example:
        ```python
        model = crossgloss.load_classifier()
        model.probabilities(["A dog runs."], ["An animal moves."])
        ```
    """
    classifier = _load(model, None if labels is None else model_labels(labels), device)
    if vectors is None:
        return classifier
    if not isinstance(classifier, ReadsVectors):
        raise InputError(
            f"{classifier.traits.name} does not read word vectors. Give `vectors` with a model "
            "from `nli train --vectors`, or with `method` anchors."
        )
    return classifier.with_vectors(as_vectors(vectors))


def runs_prepared(model: Model, device: str) -> bool:
    """Say whether our own runtime serves a model."""
    if not isinstance(model, str | PathLike) or Path(model, MANIFEST).is_file():
        return False
    from crossgloss.models.prepared import can_prepare

    return can_prepare(model_folder(fspath(model)), device)


def marks_tokens(model: Model, labels: Sequence[str] | None) -> bool:
    """Tell a model like LettuceDetect's, by its name or by its labels or the given ones."""
    if not isinstance(model, str | PathLike) or Path(model, MANIFEST).is_file():
        return False
    path = model_folder(name := fspath(model)) / "config.json"
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        config = json.loads(path.read_bytes())
        own = config.get("id2label") or {"0": "", "1": ""}
        named = [own["0"], own["1"]] if labels is None else model_labels(labels)
        is_tagger = "ForTokenClassification" in "".join(config["architectures"]) and len(own) == 2
        is_lettuce = "lettuce" in name.lower() and all(map(says_nothing, named))
        return is_tagger and (is_lettuce or bool(_UNSUPPORTED.match(named[-1])))
    return False


def load_for_reading(model: Model, labels: Sequence[str] | None, device: str) -> Classifier:
    """Load a model that only has to read pairs, on our own runtime if that serves it."""
    if marks_tokens(model, labels):
        from crossgloss.nli.transformer.token_checker import TokenChecker

        return TokenChecker(str(model), device)
    if not runs_prepared(model, device):
        return load_classifier(model, labels=labels, device=device)
    load = PreparedClassifier if Path(name := str(model)).is_dir() else _prepared_from_hub
    return load(name, None if labels is None else model_labels(labels))


def _load(model: Model, labels: tuple[str, ...] | None, device: str) -> Classifier:
    if isinstance(model, Classifier):
        classifier = model
    elif isinstance(model, tuple | list) or _is_of_a_library(model):
        classifier = _borrow(model, labels, device)
    elif callable(model):
        if labels is None:
            raise InputError("a model function needs labels=[...], naming its columns in order.")
        classifier = FunctionClassifier(model, labels)
    else:
        name = fspath(model)
        require_model_name(name)
        classifier = (_load_named if Path(name).is_dir() else _load_from_hub)(name, labels, device)
    if labels not in (None, classifier.labels):
        raise InputError(
            f"this model's labels are {', '.join(classifier.labels)}; leave out `labels`."
        )
    return classifier


def _is_of_a_library(model: object) -> bool:
    """Tell by the class, since a user's function may have a `model` and a `tokenizer` as well."""
    return any(kind.__module__.partition(".")[0] in _LIBRARIES for kind in type(model).__mro__)


def _borrow(model: object, labels: tuple[str, ...] | None, device: str) -> Classifier:
    from crossgloss.models.devices import find_device
    from crossgloss.nli.folders import with_shipped_head
    from crossgloss.nli.transformer.in_memory import borrow_checkpoint

    checkpoint = borrow_checkpoint(model, labels)
    place = checkpoint.model.device if device == "cpu" else find_device(device)
    classifier = with_shipped_head(checkpoint, place)
    classifier.traits = replace(classifier.traits, is_borrowed=True)
    return classifier


def _load_named(name: str, labels: tuple[str, ...] | None, device: str) -> Classifier:
    # PyTorch and transformers take seconds to import, and a function needs neither.
    from crossgloss.models.devices import find_device
    from crossgloss.nli.folders import read_model, with_shipped_head

    torch_device = find_device(device)
    if Path(name, MANIFEST).is_file():
        return read_model(Path(name), torch_device)
    from crossgloss.nli.transformer.checkpoints import load_checkpoint

    return with_shipped_head(load_checkpoint(name, labels), torch_device)


_load_from_hub = lru_cache(maxsize=2)(_load_named)
_prepared_from_hub = lru_cache(maxsize=2)(PreparedClassifier)
