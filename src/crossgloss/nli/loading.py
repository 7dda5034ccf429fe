"""Turn whatever a user calls a model into a classifier."""

from collections.abc import Sequence
from functools import lru_cache
from os import fspath
from pathlib import Path
from typing import TypeAlias

from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from crossgloss.errors import InputError
from crossgloss.nli.classifier import DEFAULT_MODEL, Classifier, ReadsVectors
from crossgloss.nli.function import FunctionClassifier, ModelFunction
from crossgloss.nli.labels import model_labels
from crossgloss.text.files import FilePath
from crossgloss.text.manifest import MANIFEST
from crossgloss.vectors.vectors import Vectors, as_vectors

Model: TypeAlias = FilePath | Classifier | ModelFunction


def load_classifier(
    model: Model = DEFAULT_MODEL,
    *,
    labels: Sequence[str] | None = None,
    vectors: Vectors | FilePath | None = None,
    device: str = "cpu",
) -> Classifier:
    """Load a hub model by name, a folder, or a function `(premises, hypotheses) -> probabilities`.

    `labels` names the model's outputs in order. A function needs it, and so does a checkpoint
    whose labels are called `LABEL_0` and so on. `vectors` lets a model that was trained over word
    vectors read another language. The last hub model stays loaded between calls.
    """
    classifier = _load(model, None if labels is None else model_labels(labels), device)
    if vectors is None:
        return classifier
    if not isinstance(classifier, ReadsVectors):
        raise InputError(
            f"{classifier.traits.name} does not read word vectors. Give --vectors with a model "
            "from `nli train --vectors`, or with --method anchors."
        )
    return classifier.with_vectors(as_vectors(vectors))


def require_model_name(name: str) -> None:
    """Refuse what is neither a folder nor a possible name on the hub."""
    if Path(name).is_file():
        raise InputError("this is a file; give the model's folder, or its name on the hub.", name)
    try:
        if not Path(name).is_dir():
            validate_repo_id(name)
    except HFValidationError as error:
        raise InputError("no such folder, and no hub model has such a name.", name) from error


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
            f"this model's labels are {', '.join(classifier.labels)}; leave out --labels."
        )
    return classifier


def _load_named(name: str, labels: tuple[str, ...] | None, device: str) -> Classifier:
    # PyTorch and transformers take seconds to import, and a function needs neither.
    from crossgloss.nli.folders import read_model, with_shipped_head
    from crossgloss.nli.tensors import find_device

    place = find_device(device)
    if Path(name, MANIFEST).is_file():
        return read_model(Path(name), place)
    from crossgloss.nli.checkpoints import load_checkpoint

    return with_shipped_head(load_checkpoint(name, labels), place)


_load_from_hub = lru_cache(maxsize=1)(_load_named)
