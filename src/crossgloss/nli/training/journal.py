"""Keep each finished epoch on disk, so that a stopped run can go on."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import nn

from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath
from crossgloss.files.output import replacing_file, require_output
from crossgloss.files.resume import Checkpoint
from crossgloss.nli.highlights.selection import Selection

logger = logging.getLogger(__name__)

_KIND = "unfinished model"
_FORMAT = 2


@dataclass(frozen=True)
class Epoch:
    """One epoch's mean training loss, its scores on dev, and the thresholds tuned there."""

    number: int
    loss: float
    accuracy: float
    premise_f1: float | None
    hypothesis_f1: float | None
    selections: dict[str, Selection]

    def summary(self) -> str:
        """Put the figures into one line."""
        line = f"loss {self.loss:.3f}, dev accuracy {self.accuracy:.1%}"
        if self.hypothesis_f1 is None:
            return line
        return f"{line}, F1 {self.premise_f1:.1%} premise, {self.hypothesis_f1:.1%} hypothesis"


def require_journal(output: FilePath, inputs: Sequence[FilePath]) -> None:
    """Refuse an output whose journal could not be written."""
    require_output(_journal_path(output), inputs=inputs, folder=_KIND)


def _journal_path(output: FilePath) -> Path:
    """Name the folder that holds a run until it is finished."""
    target = Path(output).resolve()
    return target.with_name(f"{target.name}.partial")


class EpochFiles:
    """One file for each finished epoch. `signature` is all that the run depends on."""

    def __init__(self, output: FilePath, signature: Mapping[str, Any]) -> None:
        self._folder = _journal_path(output)
        self.checkpoint = Checkpoint(self._folder, _KIND, _FORMAT, signature, "signature")

    def record(
        self, history: Sequence[Epoch], module: nn.Module, optimizer: torch.optim.Optimizer
    ) -> None:
        """Store the last epoch of `history` with all that the next one needs."""
        tensors = {f"weights/{name}": tensor for name, tensor in module.state_dict().items()}
        for parameter, state in optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{parameter}/{name}": value for name, value in state.items()}
        copies = {name: tensor.cpu().clone() for name, tensor in tensors.items()}
        if len(history) == 1:
            # The manifest alone, with the signature that a later run must match.
            with self.checkpoint.saving():
                pass
        with replacing_file(self._file(len(history))) as temporary:
            temporary.write_bytes(save(copies, {"epoch": json.dumps(asdict(history[-1]))}))

    def restore(self, module: nn.Module, optimizer: torch.optim.Optimizer) -> list[Epoch]:
        """Put both back as they were after the last finished epoch, and give the epochs so far."""
        history: list[Epoch] = []
        while self.checkpoint.stored and self._file(len(history) + 1).exists():
            history.append(_read_epoch(self._file(len(history) + 1)))
        if history:
            logger.info("Going on after epoch %d.", len(history))
            self._load_training_state(module, optimizer, len(history))
        return history

    def load_epoch(self, module: nn.Module, number: int) -> None:
        """Give the module the weights that it had after an epoch."""
        module.load_state_dict(self._part(number, "weights/"))

    def remove(self) -> None:
        """Delete the files, once the model is safely written."""
        self.checkpoint.remove()

    def _load_training_state(
        self, module: nn.Module, optimizer: torch.optim.Optimizer, number: int
    ) -> None:
        stored = self._part(number, "weights/")
        module.load_state_dict(stored)
        # The state is stored by position, and a run of format 1 lacks one of the CRF's weights.
        indices = [at for at, (name, _) in enumerate(module.named_parameters()) if name in stored]
        whole = optimizer.state_dict()
        for key, tensor in self._part(number, "optimizer/").items():
            parameter, name = key.split("/")
            whole["state"].setdefault(indices[int(parameter)], {})[name] = tensor
        optimizer.load_state_dict(whole)

    def _file(self, number: int) -> Path:
        return self._folder / f"epoch-{number}.safetensors"

    def _part(self, number: int, prefix: str) -> dict[str, torch.Tensor]:
        tensors = load_file(self._file(number))
        return {
            k.removeprefix(prefix): v.clone() for k, v in tensors.items() if k.startswith(prefix)
        }


def _read_epoch(path: Path) -> Epoch:
    try:
        with safe_open(path, "pt") as file:
            fields = json.loads(file.metadata()["epoch"])
        rules = {method: Selection(**rule) for method, rule in fields.pop("selections").items()}
        return Epoch(**fields, selections=rules)
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError("this file is damaged; delete it and run again.", path) from error
