"""Turn whatever a user calls a model into a classifier."""

from collections.abc import Sequence
from functools import lru_cache
from os import fspath
from pathlib import Path
from typing import TypeAlias

from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from crossgloss.errors import InputError
from crossgloss.nli.classifier import DEFAULT_MODEL, Classifier
from crossgloss.nli.function import FunctionClassifier, ModelFunction
from crossgloss.nli.labels import model_labels
from crossgloss.text.files import FilePath

Model: TypeAlias = FilePath | Classifier | ModelFunction


def load_classifier(
    model: Model = DEFAULT_MODEL, *, labels: Sequence[str] | None = None, device: str = "cpu"
) -> Classifier:
    """Load a hub model by name, a folder, or a function `(premises, hypotheses) -> probabilities`.

    `labels` names the model's outputs in order. A function needs it, and so does a checkpoint
    whose labels are called `LABEL_0` and so on. The last hub model stays loaded between calls.
    """
    if isinstance(model, Classifier):
        return model
    names = None if labels is None else model_labels(labels)
    if callable(model):
        if names is None:
            raise InputError("a model function needs labels=[...], naming its columns in order.")
        return FunctionClassifier(model, names)
    name = fspath(model)
    if Path(name).is_dir():
        return _load_transformer(name, names, device)
    _require_hub_name(name)
    return _load_from_hub(name, names, device)


def _require_hub_name(name: str) -> None:
    if Path(name).exists():
        raise InputError("this is a file; give the model's folder, or its name on the hub.", name)
    try:
        validate_repo_id(name)
    except HFValidationError as error:
        raise InputError("no such folder, and no hub model has such a name.", name) from error


def _load_transformer(name: str, labels: tuple[str, ...] | None, device: str) -> Classifier:
    from crossgloss.nli.checkpoints import load_checkpoint
    from crossgloss.nli.hub import HubClassifier
    from crossgloss.nli.tensors import find_device

    place = find_device(device)
    return HubClassifier(load_checkpoint(name, labels), place)


_load_from_hub = lru_cache(maxsize=1)(_load_transformer)
