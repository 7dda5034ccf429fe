"""Our own format for vectors: a folder of JSON and `.npy` files, mapped into memory."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from tokenize import TokenError
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from crossgloss.errors import InputError
from crossgloss.text.files import FilePath
from crossgloss.text.manifest import read_manifest, write_manifest
from crossgloss.text.output import replacing_folder
from crossgloss.text.splitting import Splitting
from crossgloss.vectors.subwords import Subwords

if TYPE_CHECKING:
    from crossgloss.vectors.vectors import Vectors

KIND = "vectors"
FORMAT = 1

_PARTS = ("words.json", "vectors.npy", "counts.npy", "ngrams.json", "ngrams.npy")


def write_folder(vectors: "Vectors", path: FilePath) -> None:
    """Store everything that the vectors know."""
    subwords = vectors.subwords
    with replacing_folder(path, KIND, _PARTS) as folder:
        _write_strings(folder / "words.json", vectors.words)
        np.save(folder / "vectors.npy", vectors.matrix)
        if vectors.counts is not None:
            np.save(folder / "counts.npy", vectors.counts)
        if subwords:
            _write_strings(folder / "ngrams.json", subwords.ngrams)
            np.save(folder / "ngrams.npy", subwords.matrix)
        fields = {
            "words": len(vectors),
            "dim": vectors.dim,
            "space": vectors.space,
            "counts": vectors.counts is not None,
            "splitting": vectors.splitting and asdict(vectors.splitting),
            "subwords": subwords and {"shortest": subwords.shortest, "longest": subwords.longest},
        }
        write_manifest(folder, KIND, FORMAT, fields)


def read_folder(folder: Path) -> dict[str, Any]:
    """Read a folder as the arguments of `Vectors`."""
    manifest = read_manifest(folder, KIND, FORMAT)
    try:
        words = _read_strings(folder / "words.json")
        parts = {
            "words": words,
            "matrix": map_array(folder / "vectors.npy", (len(words), manifest["dim"])),
            "space": manifest["space"],
        }
        if manifest["counts"]:
            parts["counts"] = map_array(folder / "counts.npy", (len(words),))
        if manifest["splitting"]:
            parts["splitting"] = Splitting(**manifest["splitting"])
        if manifest["subwords"]:
            ngrams = _read_strings(folder / "ngrams.json")
            matrix = map_array(folder / "ngrams.npy", (len(ngrams), manifest["dim"]))
            parts["subwords"] = Subwords(ngrams, matrix, **manifest["subwords"])
    except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"the folder is damaged ({error}); copy it again.", folder) from error
    return parts


def _write_strings(path: Path, strings: Sequence[str]) -> None:
    # The escape that stands for a lone surrogate is also its escape in JSON.
    text = json.dumps(list(strings), ensure_ascii=False, indent=0)
    path.write_text(text, "utf-8", "backslashreplace")


def _read_strings(path: Path) -> list[str]:
    strings = json.loads(path.read_text("utf-8"))
    if not isinstance(strings, list) or set(map(type, strings)) - {str}:
        raise ValueError(f"{path.name} is not a list of strings")
    return strings


def map_array(path: Path, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    """Map a `.npy` file into memory. Any damage, or another `shape`, is a ValueError."""
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (EOFError, SyntaxError, TokenError, TypeError) as error:
        raise ValueError(f"{path.name} has no readable header") from error
    if shape not in (None, array.shape):
        raise ValueError(f"{path.name} has shape {array.shape} where {shape} belongs")
    return np.asarray(array)
