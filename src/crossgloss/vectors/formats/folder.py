"""Our own format for vectors: a folder of JSON and `.npy` files, mapped into memory."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossgloss.core.errors import InputError
from crossgloss.files.manifest import read_manifest, write_manifest
from crossgloss.files.opening import FilePath
from crossgloss.files.output import replacing_folder
from crossgloss.text.words import Splitting
from crossgloss.vectors.formats.base import VectorArrays, VectorFormat
from crossgloss.vectors.subwords import HashedSubwords, Subwords

KIND = "vectors"
VERSION = 2
"""Format 2 added hashed subwords. A folder without them is still written in format 1."""

_PARTS = ("words.json", "vectors.npy", "counts.npy", "ngrams.json", "ngrams.npy")


def _write(arrays: VectorArrays, path: FilePath) -> None:
    subwords = arrays.subwords
    is_hashed = isinstance(subwords, HashedSubwords)
    with replacing_folder(path, KIND, _PARTS) as folder:
        _write_strings(folder / "words.json", arrays.words)
        np.save(folder / "vectors.npy", arrays.matrix)
        if arrays.counts is not None:
            np.save(folder / "counts.npy", arrays.counts)
        if subwords:
            _write_strings(folder / "ngrams.json", subwords.ngrams)
            np.save(folder / "ngrams.npy", subwords.matrix)
        fields = {
            "words": len(arrays.words),
            "dim": arrays.matrix.shape[1],
            "space": arrays.space,
            "counts": arrays.counts is not None,
            "splitting": arrays.splitting and asdict(arrays.splitting),
            "subwords": subwords and {"shortest": subwords.shortest, "longest": subwords.longest},
        }
        if subwords and is_hashed:
            fields["buckets"] = len(subwords.matrix)
        write_manifest(folder, KIND, VERSION if is_hashed else 1, fields)


def read(folder: Path, max_words: int) -> VectorArrays:
    """Map a folder's arrays into memory."""
    manifest = read_manifest(folder, KIND, VERSION)
    counts = subwords = None
    try:
        words = _read_strings(folder / "words.json")
        matrix = map_array(folder / "vectors.npy", (len(words), manifest["dim"]))
        if manifest["counts"]:
            counts = map_array(folder / "counts.npy", (len(words),))[:max_words]
        if manifest["subwords"]:
            ngrams = _read_strings(folder / "ngrams.json")
            buckets = manifest.get("buckets")
            rows = map_array(folder / "ngrams.npy", (buckets or len(ngrams), manifest["dim"]))
            subwords = (HashedSubwords if buckets else Subwords)(
                ngrams, rows, **manifest["subwords"]
            )
        splitting = manifest["splitting"] and Splitting(**manifest["splitting"])
        words, matrix = words[:max_words], matrix[:max_words]
        return VectorArrays(words, matrix, counts, subwords, splitting, manifest["space"])
    except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"the folder is damaged ({error}); copy it again.", folder) from error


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


FORMAT = VectorFormat(write=_write, keeps_subwords=True)
