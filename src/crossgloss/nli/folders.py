"""Our own model folders: `crossgloss.json`, `weights.safetensors` and, if needed, `vectors/`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from crossgloss.errors import InputError
from crossgloss.highlights.selection import Selection
from crossgloss.nli.classifier import Classifier, Traits
from crossgloss.nli.lexicon import Lexicon
from crossgloss.nli.networks.aligned import AlignedNetwork
from crossgloss.nli.networks.lstm import LstmNetwork
from crossgloss.nli.word_model import WordClassifier
from crossgloss.text.manifest import read_manifest, write_manifest
from crossgloss.vectors.vectors import Vectors

if TYPE_CHECKING:
    from crossgloss.nli.checkpoints import Checkpoint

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
        traits = Traits(str(folder), selections=_selections(manifest))
        return WordClassifier(network.to(device).eval(), Lexicon(vectors), labels, traits)


def with_shipped_head(checkpoint: "Checkpoint", device: torch.device) -> Classifier:
    """Wrap a checkpoint, adding the package's tagger if it was fitted on these very weights."""
    from crossgloss.nli.hub import HubClassifier
    from crossgloss.nli.hub_tagger import fingerprint

    manifest = read_manifest(_SHIPPED_HEAD, KIND, _FORMAT)
    if manifest["base"]["fingerprint"] != fingerprint(checkpoint):
        return HubClassifier(checkpoint, device)
    return _tagged(checkpoint, _SHIPPED_HEAD, manifest, device, checkpoint.name)


def _read_head(folder: Path, manifest: Mapping[str, Any], device: torch.device) -> Classifier:
    from crossgloss.nli.checkpoints import load_checkpoint
    from crossgloss.nli.hub_tagger import fingerprint

    base = manifest["base"]
    checkpoint = load_checkpoint(base["name"], manifest["labels"], base["revision"])
    if fingerprint(checkpoint) != base["fingerprint"]:
        problem = f"this tagger was fitted on other weights than {base['name']} has now"
        raise InputError(f"{problem}; train it again.", folder)
    return _tagged(checkpoint, folder, manifest, device, str(folder))


def _tagged(
    checkpoint: "Checkpoint",
    folder: Path,
    manifest: Mapping[str, Any],
    device: torch.device,
    name: str,
) -> Classifier:
    from crossgloss.nli.hub_tagger import TaggedHubClassifier

    classifier = TaggedHubClassifier(checkpoint, device)
    classifier.head.load_state_dict(load_file(folder / _WEIGHTS))
    classifier.traits = replace(classifier.traits, name=name, selections=_selections(manifest))
    return classifier


def _selections(manifest: Mapping[str, Any]) -> dict[str, Selection]:
    return {method: Selection(**rule) for method, rule in manifest["selections"].items()}


@contextmanager
def _blaming(folder: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        detail = str(error).partition("\n")[0]
        raise InputError(f"the folder is damaged ({detail}); copy it again.", folder) from error
