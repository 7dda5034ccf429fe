"""Load a Hugging Face checkpoint safely, and say what to do when that fails."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import transformers
from huggingface_hub.errors import RepositoryNotFoundError
from safetensors import SafetensorError

from crossgloss.errors import InputError
from crossgloss.nli.labels import ENTAILMENT, model_labels


@dataclass(frozen=True)
class Checkpoint:
    """A sequence classifier with its tokenizer. `revision` is its hub commit; a folder has none."""

    name: str
    revision: str | None
    labels: tuple[str, ...]
    model: Any
    tokenizer: Any


def load_checkpoint(
    name: str, labels: Sequence[str] | None = None, revision: str | None = None
) -> Checkpoint:
    """Load a folder or a hub model. A cached copy is used without asking the network.

    Weights are read from safetensors alone, and a checkpoint's own code is never run.
    """
    with _silence():
        if not Path(name).is_dir():
            with suppress(OSError):
                return _load(name, labels, revision=revision, local_files_only=True)
        try:
            return _load(name, labels, revision=revision)
        except OSError as error:
            raise InputError(_advice(name, error), name) from error


def _load(name: str, given_labels: Sequence[str] | None, **source: Any) -> Checkpoint:
    options = {"trust_remote_code": False, **source}
    try:
        config = transformers.AutoConfig.from_pretrained(name, **options)
        labels = _labels(config, given_labels)
        model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
            name,
            use_safetensors=True,
            dtype="float32",
            output_loading_info=True,
            **options,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    except InputError as error:
        raise InputError(error.problem, name) from error
    except (ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(_advice(name, error), name) from error
    if report["missing_keys"]:
        missing = min(report["missing_keys"])
        raise InputError(f"it has no weights for {missing}; give a model trained for NLI.", name)
    # Without its files, transformers makes a tokenizer that knows nothing and does not complain.
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1 or not tokenizer.is_fast:
        raise FileNotFoundError("it has no usable tokenizer.json")
    config_file = transformers.utils.hub.cached_file(name, "config.json", **source)
    revision = None if Path(name).is_dir() else Path(str(config_file)).parent.name
    return Checkpoint(name, revision, labels, model.eval(), tokenizer)


def _labels(config: Any, given: Sequence[str] | None) -> tuple[str, ...]:
    names = [config.id2label[index] for index in sorted(config.id2label)]
    labels = model_labels(names if given is None else given)
    if len(labels) != len(names):
        raise InputError(f"--labels names {len(labels)} labels, and the model has {len(names)}.")
    if given is None and ENTAILMENT not in labels:
        raise InputError(
            f"its labels are {', '.join(names)}, so it seems not to be an NLI model. If it is one, "
            "name its labels in order with --labels."
        )
    return labels


def _advice(name: str, error: Exception) -> str:
    detail = str(error).strip().partition("\n")[0]
    if "trust_remote_code" in str(error):
        return "this model needs its own code, which crossgloss never runs; choose another."
    if "safetensors" in detail and isinstance(error, OSError):
        return "it has no safetensors weights, and pickled ones are never opened; convert them."
    if Path(name).is_dir() or not isinstance(error, OSError):
        return f"cannot load this model ({detail}); give a complete NLI checkpoint."
    if isinstance(error.__cause__, RepositoryNotFoundError):
        return "no such folder, and no such public model on the hub; check the name."
    return (
        "this model is not cached, and it could not be fetched from the hub. Check the name and "
        "the network, or download it elsewhere (hf download NAME --local-dir DIR) and give "
        "--model DIR."
    )


@contextmanager
def _silence() -> Iterator[None]:
    """Hide transformers' load reports and bars; the hub's download bars stay."""
    logging: Any = transformers.utils.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(
        lambda bar, args, options: bar(*args, **options | {"disable": True})
    )
    try:
        yield
    finally:
        logging.set_tqdm_hook(hook)
        logging.set_verbosity(verbosity)
