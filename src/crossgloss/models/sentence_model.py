"""Run a checkpoint in the layout of sentence-transformers: a transformer, pooling, dense layers."""

import json
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Encoding

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.core.progress import batches
from crossgloss.models.prepared import can_prepare, prepare
from crossgloss.models.runtime import Transformer

_SUBWORDS_PER_BATCH = 1024
_ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {"Tanh": np.tanh, "Identity": np.asarray}
# The E5 models were trained with prompts that only their cards name.
_E5 = re.compile(r"\be5-(?:small|base|large)(?!-instruct)", re.IGNORECASE)
_E5_PROMPTS = {"query": "query: ", "passage": "passage: "}


class SentenceModel:
    """A loaded encoder. A plain transformer, without `modules.json`, takes its tokens' mean."""

    def __init__(self, name: str, folder: Path, device: str) -> None:
        if can_prepare(folder, device):
            ready = prepare(name, folder, "encoder", partial(_load, name, folder))
            self._tokenizer, facts = ready.tokenizer, ready.facts
            self._last_states = partial(_by_runtime, ready.transformer)
        else:
            from crossgloss.models.devices import find_device

            torch_device = find_device(device)
            model, tokenizer, facts = _load(name, folder)
            self._tokenizer = tokenizer.backend_tokenizer
            self._tokenizer.no_padding()
            self._last_states = partial(_by_transformers, model.to(torch_device))
        settings = _settings(folder / "sentence_bert_config.json")
        longest = min(settings.get("max_seq_length") or facts["longest"], facts["longest"])
        self._tokenizer.enable_truncation(longest)
        self._lowers = settings.get("do_lower_case", False)
        self._first_token_only = False
        self._dense: list[tuple[dict[str, Floats], Callable[[Floats], Floats]]] = []
        for module in _settings(folder / "modules.json"):
            self._add(name, module["type"].rpartition(".")[2], folder / module["path"])

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Encode texts as rows of length 1. Texts of equal length go together, with no padding."""
        encoded = [self._tokenizer.encode(t.lower() if self._lowers else t) for t in texts]
        order = sorted(range(len(texts)), key=lambda row: len(encoded[row]))
        rows = np.concatenate(list(self._pooled([encoded[row] for row in order])))
        for weights, activation in self._dense:
            rows = activation(rows @ weights["linear.weight"].T + weights.get("linear.bias", 0))
        rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
        return rows[np.argsort(order)]

    def _pooled(self, encoded: Sequence[Encoding]) -> Iterator[Floats]:
        for length, group in groupby(encoded, len):
            alike = list(group)
            for batch in batches(len(alike), _SUBWORDS_PER_BATCH // length or 1):
                states = self._last_states(
                    [each.ids for each in alike[batch]], self._first_token_only
                )
                yield states[:, 0] if self._first_token_only else states.mean(axis=1)

    def _add(self, name: str, kind: str, folder: Path) -> None:
        if kind in ("Transformer", "Normalize"):
            return
        config = _settings(folder / "config.json")
        if kind == "Pooling":
            modes = [key for key, on in config.items() if on is True and "pooling_mode" in key]
            mode = config.get("pooling_mode") or "+".join(modes).removeprefix("pooling_mode_")
            if mode in ("cls", "cls_token", "mean", "mean_tokens"):
                self._first_token_only = mode.startswith("cls")
                return
        activation = _ACTIVATIONS.get(config.get("activation_function", "").rpartition(".")[2])
        if kind != "Dense" or activation is None:
            problem = f"crossgloss cannot run its {folder.name} module; choose another."
            raise InputError(problem, name)
        self._dense.append((load_file(folder / "model.safetensors"), activation))


def prompts(name: str, folder: Path) -> tuple[str, str]:
    """Find what an encoder wants before a query, and before a passage."""
    named = _settings(folder / "config_sentence_transformers.json").get("prompts") or {}
    found = (_E5_PROMPTS if _E5.search(name) else {}) | {k: v for k, v in named.items() if v}
    return found.get("query", ""), found.get("document") or found.get("passage", "")


def _settings(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise InputError("this file is damaged; restore it.", path) from error


def _load(name: str, folder: Path) -> tuple[Any, Any, dict[str, Any]]:
    import transformers

    from crossgloss.models.loading import load_transformer, loading, longest_input, read_config

    with loading(name):
        model, tokenizer = load_transformer(
            folder, read_config(folder), transformers.AutoModel, unused=("pooler.",)
        )
    return model, tokenizer, {"longest": longest_input(model, tokenizer)}


def _by_runtime(transformer: Transformer, subwords: list[list[int]], first_only: bool) -> Floats:
    types = [[0] * len(subwords[0])] * len(subwords)
    (last,) = deque(transformer.states(subwords, types, ending_in_firsts=first_only), 1)
    return last.reshape(len(subwords), -1, last.shape[-1])


def _by_transformers(model: Any, subwords: list[list[int]], first_only: bool) -> Floats:
    import torch

    with torch.inference_mode():
        states = model(input_ids=torch.tensor(subwords, device=model.device)).last_hidden_state
    return np.asarray(states[:, : 1 if first_only else None].cpu().numpy())
