"""Load a Hugging Face checkpoint safely, and say what to do when that fails."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import transformers

from crossgloss.errors import InputError
from crossgloss.hub.fetching import NO_SAFETENSORS, load_model, silence
from crossgloss.nli.labels import ENTAILMENT, model_labels

_VALUES_SAMPLED = 64


@dataclass(frozen=True)
class Pretrained:
    """A sequence classifier with its tokenizer. `revision` is its hub commit; a folder has none."""

    name: str
    revision: str | None
    labels: tuple[str, ...]
    model: Any
    tokenizer: Any


def load_checkpoint(
    name: str, labels: Sequence[str] | None = None, revision: str | None = None
) -> Pretrained:
    """Load a folder or a hub model. A cached copy is used without asking the network.

    Weights are read from safetensors alone, and a checkpoint's own code is never run.
    """
    try:
        with silence():
            return load_model(name, partial(_load, name, labels), revision)
    except OSError as error:
        raise InputError(_advice(error), name) from error


def _load(name: str, given_labels: Sequence[str] | None, folder: Path) -> Pretrained:
    options: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
    try:
        config = transformers.AutoConfig.from_pretrained(folder, **options)
        labels = _labels(config, given_labels)
        if getattr(config, "quantization_config", None):
            raise InputError("its weights are quantised; give the model that they were made from.")
        model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
            folder, use_safetensors=True, dtype="float32", output_loading_info=True, **options
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **options)
    except InputError as error:
        raise InputError(error.problem, name) from error
    except OSError:
        raise
    # The tokenizers library raises bare Exceptions.
    except Exception as error:
        raise InputError(_advice(error), name) from error
    if report["missing_keys"]:
        missing = min(report["missing_keys"])
        raise InputError(f"it has no weights for {missing}; give a model trained for NLI.", name)
    # Without its files, transformers makes a tokenizer that knows nothing and does not complain.
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1 or not tokenizer.is_fast:
        raise FileNotFoundError("it has no usable tokenizer.json")
    revision = None if Path(name).is_dir() else folder.name
    return Pretrained(name, revision, labels, model.eval(), tokenizer)


def _labels(config: Any, given: Sequence[str] | None) -> tuple[str, ...]:
    names = [config.id2label[index] for index in sorted(config.id2label)]
    if len(names) < 2:
        raise InputError("it has one output, as a reranker does; give a model trained for NLI.")
    labels = model_labels(names if given is None else given)
    if len(labels) != len(names):
        raise InputError(f"`labels` names {len(labels)} labels, and the model has {len(names)}.")
    if given is None and ENTAILMENT not in labels:
        raise InputError(
            f"its labels are {', '.join(names)}, so it seems not to be an NLI model. If it is one, "
            "name its labels in order with `labels`."
        )
    return labels


def _advice(error: Exception) -> str:
    detail = str(error).strip().partition("\n")[0]
    if "trust_remote_code" in str(error):
        return "this model needs its own code, which crossgloss never runs; choose another."
    if "safetensors" in detail and isinstance(error, OSError):
        return NO_SAFETENSORS
    return f"cannot load this model ({detail}); give a complete NLI checkpoint."


def fingerprint(checkpoint: Pretrained) -> str:
    """Name a model's weights by a sample of each tensor; a copy in a folder has the same name."""
    samples = sorted(
        tensor.detach().flatten()[:: tensor.numel() // _VALUES_SAMPLED + 1].cpu().numpy().tobytes()
        for tensor in checkpoint.model.parameters()
    )
    return hashlib.sha256(b"".join(samples)).hexdigest()[:16]
