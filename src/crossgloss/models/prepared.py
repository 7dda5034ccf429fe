"""Keep a model in the cache as the runtime reads it, so that later runs start without PyTorch.

transformers loads and checks a model once. After that its arrays are mapped from the disk.
"""

import json
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from crossgloss.core.errors import InputError
from crossgloss.files.cache import MODELS, cache_key
from crossgloss.files.manifest import read_manifest, write_manifest
from crossgloss.files.output import replacing_folder
from crossgloss.kernels import byte_products
from crossgloss.kernels.compiling import LANES
from crossgloss.models.fetching import weights_key
from crossgloss.models.layout import can_lay_out, lay_out
from crossgloss.models.runtime import Transformer

logger = logging.getLogger(__name__)

_KIND, _TOKENIZER = "prepared model", "tokenizer.json"
_ANNOUNCED_WEIGHTS = 100_000_000

Load = Callable[[], tuple[Any, Any, dict[str, Any]]]
"""Gives a model and a tokenizer of transformers, and JSON values that include `longest`."""


@dataclass(frozen=True)
class Prepared:
    """A model that is ready to run, with the `facts` that its loader noted."""

    transformer: Transformer
    tokenizer: Tokenizer
    facts: dict[str, Any]


def can_prepare(folder: Path, device: str) -> bool:
    """Say whether our runtime serves a model on a device. transformers runs all the others."""
    if device == "auto":
        from crossgloss.models.devices import find_device

        device = find_device(device).type
    with suppress(AttributeError, TypeError, ValueError):
        return device == "cpu" and can_lay_out(json.loads((folder / "config.json").read_bytes()))
    return False


def prepare(name: str, folder: Path, role: str, load: Load) -> Prepared:
    """Take a model from the cache, or else `load` it and put it there."""
    integers = uses_integers()
    item = cache_key(weights_key(name, folder), role, integers, LANES)
    # A cache that is absent, damaged or full costs time, and never the run.
    with suppress(EOFError, InputError, KeyError, OSError, ValueError):
        return _read(MODELS.use(item))
    model, tokenizer, facts = load()
    if model.num_parameters() >= _ANNOUNCED_WEIGHTS:
        logger.info("Preparing %s for this CPU, once.", name)
    arrays = lay_out(model, facts["longest"], integers=integers)
    rules = tokenizer.backend_tokenizer.to_str().encode()
    with suppress(EOFError, InputError, OSError, ValueError):
        with replacing_folder(MODELS.use(item), _KIND) as new:
            for key, array in arrays.items():
                np.save(new / f"{key}.npy", array)
            (new / _TOKENIZER).write_bytes(rules)
            write_manifest(new, _KIND, MODELS.format, {"arrays": list(arrays), "facts": facts})
        return _read(MODELS.path / item)
    return Prepared(Transformer(arrays), _tokenizer(rules), facts)


def uses_integers() -> bool:
    """Say whether matrices are multiplied in bytes."""
    return byte_products.IS_SUPPORTED and not os.environ.get("CROSSGLOSS_FLOAT32")


def _read(folder: Path) -> Prepared:
    manifest = read_manifest(folder, _KIND, MODELS.format)
    arrays = {key: np.asarray(np.load(folder / f"{key}.npy", "r")) for key in manifest["arrays"]}
    rules = (folder / _TOKENIZER).read_bytes()
    return Prepared(Transformer(arrays), _tokenizer(rules), manifest["facts"])


def _tokenizer(rules: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(rules)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
