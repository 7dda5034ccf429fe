"""Write vectors in the two word2vec formats, which gensim and most other tools read."""

import bz2
import gzip
import logging
import lzma
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from crossgloss.arrays import Floats
from crossgloss.errors import InputError
from crossgloss.text.files import FilePath
from crossgloss.text.output import replacing_file, require_output
from crossgloss.vectors import folder

if TYPE_CHECKING:
    from crossgloss.vectors.vectors import Vectors

logger = logging.getLogger(__name__)

_COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_VALUES_A_BATCH = 1 << 18
_UNFIT_FOR_BINARY = re.compile("^$|[ \n\ud800-\udfff]")
_UNFIT_FOR_TEXT = re.compile(r"^$|^\s|\s$|[\r\n\ud800-\udfff]", re.ASCII)


def _format_suffix(path: FilePath) -> str:
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in _COMPRESSORS else name.suffix


def names_a_file(path: FilePath) -> bool:
    """Tell whether vectors saved under this name become a word2vec file and not a folder."""
    return _format_suffix(path) in (".bin", ".txt", ".vec")


def require_vectors_output(path: FilePath, inputs: Iterable[FilePath]) -> None:
    """Refuse a path that vectors cannot be saved to, before they are made."""
    require_output(path, inputs=inputs, folder=None if names_a_file(path) else folder.KIND)


def require_writable_words(words: Sequence[str], path: FilePath) -> None:
    """Refuse words that the format named by `path` could not give back as they are."""
    if names_a_file(path):
        unfit = _UNFIT_FOR_BINARY if _format_suffix(path) == ".bin" else _UNFIT_FOR_TEXT
        for word in filter(unfit.search, words):
            problem = f"this format cannot hold the word {word!r}"
            raise InputError(f"{problem}; give a name with no suffix, to write a folder.", path)


def write_file(vectors: "Vectors", path: FilePath) -> None:
    """Write word2vec binary for `.bin` and text otherwise, compressed if the name says so."""
    require_writable_words(vectors.words, path)
    encode = _binary_rows if _format_suffix(path) == ".bin" else _text_rows
    open_file = _COMPRESSORS.get(Path(path).suffix.lower(), open)
    batch = max(1, _VALUES_A_BATCH // vectors.dim)
    with replacing_file(path) as draft, open_file(draft, "wb") as file:
        file.write(f"{len(vectors)} {vectors.dim}\n".encode())
        for start in range(0, len(vectors), batch):
            words, matrix = vectors.words[start : start + batch], vectors.matrix[start:][:batch]
            if not np.isfinite(matrix).all():
                raise InputError("the vectors hold NaN or infinity, so nothing was written.", path)
            rows = zip(words, encode(matrix), strict=True)
            file.write(b"".join(word.encode() + numbers for word, numbers in rows))
    if spaced := sum(" " in word for word in vectors.words):
        logger.warning("%s: words with a space, which gensim cannot read: %d.", path, spaced)
    if vectors.subwords:
        logger.warning("%s: this format keeps no subwords; a folder (no suffix) does.", path)


def _binary_rows(matrix: Floats) -> list[bytes]:
    return [b" " + row.tobytes() + b"\n" for row in matrix.astype("<f4")]


def _text_rows(matrix: Floats) -> list[bytes]:
    from crossgloss.kernels.decimals import LONGEST_NUMBER, format_rows

    text = np.empty(matrix.size * LONGEST_NUMBER + len(matrix), np.uint8)
    length = format_rows(matrix.copy(), text)
    return text[:length].tobytes().splitlines(keepends=True)
