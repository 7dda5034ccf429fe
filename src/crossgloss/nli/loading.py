"""Turn whatever a user calls a model into a classifier."""

from collections.abc import Sequence
from functools import lru_cache
from os import fspath
from pathlib import Path
from typing import TypeAlias

from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.files.manifest import MANIFEST
from crossgloss.files.opening import FilePath
from crossgloss.models.fetching import require_model_name
from crossgloss.nli.classifier import Classifier, ReadsVectors
from crossgloss.nli.function import FunctionClassifier, ModelFunction
from crossgloss.nli.labels import model_labels
from crossgloss.nli.options import DEFAULT_MODEL, ModelOptions
from crossgloss.vectors.vectors import Vectors, as_vectors

Model: TypeAlias = FilePath | Classifier | ModelFunction


@takes(ModelOptions)
def load_classifier(
    model: Model = DEFAULT_MODEL,
    *,
    labels: Sequence[str] | None = None,
    vectors: Vectors | FilePath | None = None,
    device: str = "cpu",
) -> Classifier:
    """Load an NLI model. The last one from the hub stays loaded between calls.

    Args:
        model: A name on the hub, a folder, or a function from premises and hypotheses to
            probabilities.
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


def _load(model: Model, labels: tuple[str, ...] | None, device: str) -> Classifier:
    if isinstance(model, Classifier):
        classifier = model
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


def _load_named(name: str, labels: tuple[str, ...] | None, device: str) -> Classifier:
    # PyTorch and transformers take seconds to import, and a function needs neither.
    from crossgloss.models.devices import find_device
    from crossgloss.nli.folders import read_model, with_shipped_head

    place = find_device(device)
    if Path(name, MANIFEST).is_file():
        return read_model(Path(name), place)
    from crossgloss.nli.transformer.checkpoints import load_checkpoint

    return with_shipped_head(load_checkpoint(name, labels), place)


_load_from_hub = lru_cache(maxsize=1)(_load_named)
