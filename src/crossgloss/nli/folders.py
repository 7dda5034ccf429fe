"""Our own model folders: `crossgloss.json`, `weights.safetensors` and, if needed, `vectors/`."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from crossgloss.core.errors import InputError
from crossgloss.files.manifest import read_manifest, write_manifest
from crossgloss.nli.classifier import Classifier, Traits
from crossgloss.nli.highlights.selection import Selection
from crossgloss.nli.word_models.aligned import AlignedNetwork
from crossgloss.nli.word_models.classifier import WordClassifier
from crossgloss.nli.word_models.lexicon import Lexicon
from crossgloss.nli.word_models.lstm import LstmNetwork
from crossgloss.vectors.vectors import Vectors

if TYPE_CHECKING:
    from crossgloss.nli.transformer.checkpoints import Pretrained

ARCHITECTURES: dict[str, type[LstmNetwork | AlignedNetwork]] = {
    network.architecture: network for network in (LstmNetwork, AlignedNetwork)
}
KIND = "model"
HEAD = "head"
VECTORS, _WEIGHTS = PARTS = ("vectors", "weights.safetensors")

_FORMAT = 2
_SHIPPED_HEAD = Path(__file__).with_name("default_tagger")


def write_model(
    folder: Path, module: nn.Module, selections: Mapping[str, Selection], fields: Mapping[str, Any]
) -> None:
    """Store weights and thresholds, with the `fields` that `read_model` needs to rebuild them."""
    # A copy, since cuDNN keeps an LSTM's weights in one shared buffer.
    weights = {name: tensor.cpu().clone() for name, tensor in module.state_dict().items()}
    (folder / _WEIGHTS).write_bytes(save(weights))
    rules = {method: asdict(selection) for method, selection in selections.items()}
    write_manifest(folder, KIND, _FORMAT, {"selections": rules, **fields})


def read_model(folder: Path, device: torch.device) -> Classifier:
    """Load a folder that `nli train` wrote."""
    manifest = read_manifest(folder, KIND, _FORMAT)
    with _blaming(folder):
        if manifest["architecture"] == HEAD:
            return _read_head(folder, manifest, device)
        vectors, labels = Vectors.load(folder / VECTORS), manifest["labels"]
        network = ARCHITECTURES[manifest["architecture"]](
            vectors.dim, len(labels), manifest["tagger"], manifest["hidden"]
        )
        network.load_state_dict(load_file(folder / _WEIGHTS))
        traits = Traits(str(folder), selections=_selections(manifest), fingerprint=_digest(folder))
        return WordClassifier(network.to(device).eval(), Lexicon(vectors), labels, traits)


def with_shipped_head(checkpoint: "Pretrained", device: torch.device) -> Classifier:
    """Wrap a checkpoint, adding the package's tagger if it was fitted on these very weights."""
    from crossgloss.nli.transformer.checkpoints import fingerprint
    from crossgloss.nli.transformer.classifier import HubClassifier

    manifest = read_manifest(_SHIPPED_HEAD, KIND, _FORMAT)
    if manifest["base"]["fingerprint"] != fingerprint(checkpoint):
        return HubClassifier(checkpoint, device)
    return _tagged(checkpoint, _SHIPPED_HEAD, manifest, device, checkpoint.name)


def _read_head(folder: Path, manifest: Mapping[str, Any], device: torch.device) -> Classifier:
    from crossgloss.nli.transformer.checkpoints import fingerprint, load_checkpoint

    base = manifest["base"]
    checkpoint = load_checkpoint(base["name"], manifest["labels"], base["revision"])
    if fingerprint(checkpoint) != base["fingerprint"]:
        problem = f"this tagger was fitted on other weights than {base['name']} has now"
        raise InputError(f"{problem}; train it again.", folder)
    return _tagged(checkpoint, folder, manifest, device, str(folder))


def _tagged(
    checkpoint: "Pretrained",
    folder: Path,
    manifest: Mapping[str, Any],
    device: torch.device,
    name: str,
) -> Classifier:
    from crossgloss.nli.transformer.tagger import TaggedHubClassifier

    classifier = TaggedHubClassifier(checkpoint, device)
    classifier.head.load_state_dict(load_file(folder / _WEIGHTS))
    classifier.traits = replace(classifier.traits, name=name, selections=_selections(manifest))
    if folder != _SHIPPED_HEAD:
        classifier.traits = replace(classifier.traits, fingerprint=_digest(folder))
    return classifier


def _digest(folder: Path) -> str:
    return hashlib.sha256((folder / _WEIGHTS).read_bytes()).hexdigest()[:16]


def _selections(manifest: Mapping[str, Any]) -> dict[str, Selection]:
    return {method: Selection(**rule) for method, rule in manifest["selections"].items()}


@contextmanager
def _blaming(folder: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        detail = str(error).partition("\n")[0]
        raise InputError(f"the folder is damaged ({detail}); copy it again.", folder) from error
