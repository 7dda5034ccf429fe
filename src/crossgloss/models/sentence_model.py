"""Run a checkpoint in the layout of sentence-transformers: a transformer, pooling, dense layers."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors.torch import load_file

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.models.int8 import has_fast_int8, quantise
from crossgloss.models.loading import load_transformer, read_config

_MAX_TOKENS = 128
_TOKENS_PER_BATCH = 512
_ACTIVATIONS = {"Tanh": torch.nn.Tanh, "Identity": torch.nn.Identity}


class SentenceModel:
    """A loaded encoder. A plain transformer, without `modules.json`, takes its tokens' mean."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        self._transformer, self._tokenizer = load_transformer(
            folder, read_config(folder), transformers.AutoModel, unused=("pooler.",)
        )
        self._transformer.to(device)
        if has_fast_int8(device) and hasattr(self._transformer, "encoder"):
            quantise(self._transformer.encoder)
        self._device = device
        self._first_token_only = False
        self._head = torch.nn.Sequential()
        listing = folder / "modules.json"
        for module in json.loads(listing.read_bytes()) if listing.exists() else []:
            self._add(module["type"].rpartition(".")[2], folder / module["path"])
        self._head.to(device)

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Encode texts as rows of length 1. Texts of equal length go together, with no padding."""
        tokens = self._tokenizer(list(texts), truncation=True, max_length=_MAX_TOKENS)["input_ids"]
        by_length = defaultdict(list)
        for row, numbers in enumerate(tokens):
            by_length[len(numbers)].append(row)
        order, parts = [], list[Floats]()
        for length, rows in by_length.items():
            order += rows
            numbers = torch.tensor([tokens[row] for row in rows], device=self._device)
            parts += map(self._encode, torch.split(numbers, _TOKENS_PER_BATCH // length))
        return np.concatenate(parts)[np.argsort(order)]

    @torch.inference_mode()
    def _encode(self, numbers: torch.Tensor) -> Floats:
        states = self._transformer(input_ids=numbers).last_hidden_state
        pooled = states[:, 0] if self._first_token_only else states.mean(dim=1)
        return torch.nn.functional.normalize(self._head(pooled)).cpu().numpy()

    def _add(self, kind: str, folder: Path) -> None:
        if kind in ("Transformer", "Normalize"):
            return
        config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        if kind == "Pooling":
            modes = [name for name, on in config.items() if on is True and "pooling_mode" in name]
            mode = config.get("pooling_mode") or "+".join(modes).removeprefix("pooling_mode_")
            if mode in ("cls", "cls_token", "mean", "mean_tokens"):
                self._first_token_only = mode.startswith("cls")
                return
        activation = _ACTIVATIONS.get(config.get("activation_function", "").rpartition(".")[2])
        if kind != "Dense" or activation is None:
            raise InputError(f"crossgloss cannot run its {folder.name} module; choose another.")
        linear = torch.nn.Linear(config["in_features"], config["out_features"], config["bias"])
        weights = load_file(folder / "model.safetensors")
        linear.load_state_dict({name.removeprefix("linear."): w for name, w in weights.items()})
        self._head.extend([linear, activation()])
