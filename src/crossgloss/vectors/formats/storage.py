"""Read vectors by a file's content, and write them by its name."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from crossgloss.core.errors import InputError, require_choice
from crossgloss.files.manifest import stored_kind
from crossgloss.files.opening import BLOCK_BYTES, FilePath, open_bytes, require_encoding
from crossgloss.files.output import require_output
from crossgloss.vectors.formats import folder, word2vec_text
from crossgloss.vectors.formats.base import VectorArrays, VectorFile, VectorFormat
from crossgloss.vectors.formats.registry import VECTOR_FORMATS
from crossgloss.vectors.formats.word_rows import COMPRESSORS, require_finite
from crossgloss.vectors.subwords import HashedSubwords

logger = logging.getLogger(__name__)

_FOREIGN_FORMATS = {
    rb"\x80[\x02-\x05](?!\0\0)": (
        "a pickle, which is never opened because it can run code; "
        "export the vectors, in gensim with save_word2vec_format."
    ),
    rb"\x93NUMPY": "a NumPy array with no words; give its folder, or use Vectors(words, matrix).",
}
_NOT_WRITTEN = re.compile(
    r"\.(kv|model|wv|w2v|emb|np[yz]|pkl|pickle|pth?|h5|hdf5|safetensors|magnitude|ftz|"
    r"csv|xlsx|jsonl?|parquet|zip|tar|tgz|7z|zst|gz|bz2|xz)$"
)


def read_vectors(path: FilePath, max_words: int, encoding: str | None) -> VectorArrays:
    """Read a folder or a file. One that no format recognises is taken for text."""
    if Path(path).is_dir():
        return folder.read(Path(path), max_words)
    require_encoding(encoding)
    with open_bytes(path) as stream:
        head = stream.peek(BLOCK_BYTES)
        for magic, description in _FOREIGN_FORMATS.items():
            if re.match(magic, head):
                raise InputError(f"this is {description}", path)
        readers = (each.read for each in VECTOR_FORMATS.values() if each.recognises(head))
        read = next(readers, None) or word2vec_text.read
        return read(VectorFile(path, stream, max_words, encoding))


def write_vectors(arrays: VectorArrays, path: FilePath, output_format: str | None = None) -> None:
    """Write the format that is named, or else that the path asks for."""
    chosen = choose_format(path, output_format, isinstance(arrays.subwords, HashedSubwords))
    require_writable_words(arrays.words, path, chosen)
    require_finite(arrays.words, arrays.matrix, path)
    chosen.write(arrays, path)
    if arrays.subwords and not chosen.keeps_subwords:
        keepers = "a folder (no suffix) and `output_format='fasttext'` do"
        logger.warning("%s: this format keeps no subwords; %s.", path, keepers)


def require_vectors_output(
    path: FilePath, inputs: Sequence[FilePath], output_format: str | None = None
) -> None:
    """Refuse a path that vectors cannot be saved to, before they are made."""
    is_folder = choose_format(path, output_format) is folder.FORMAT
    require_output(path, inputs=inputs, folder=folder.KIND if is_folder else None)
    target = Path(path).resolve()
    if target.exists() and (kind := stored_kind(target.parent)) not in (None, "study"):
        raise InputError(f"this is a part of a {kind} folder; choose another output.", path)


def require_writable_words(words: Sequence[str], path: FilePath, chosen: VectorFormat) -> None:
    """Refuse words that a format could not give back as they are."""
    for word in filter(chosen.unfit_word.search, words) if chosen.unfit_word else ():
        problem = f"this format cannot hold the word {word!r}"
        raise InputError(f"{problem}; give a name with no suffix, to write a folder.", path)


def choose_format(path: FilePath, named: str | None, is_fasttext: bool = False) -> VectorFormat:
    """Go by the suffix, unless a format is named. `.bin` keeps a fastText model what it was."""
    if named:
        require_choice("output_format", named, VECTOR_FORMATS)
        return VECTOR_FORMATS[named]
    name = Path(Path(path).name.lower())
    suffix = Path(name.stem).suffix if name.suffix in COMPRESSORS else name.suffix
    if suffix == ".bin" and is_fasttext:
        return VECTOR_FORMATS["fasttext"]
    if chosen := next((each for each in VECTOR_FORMATS.values() if suffix in each.suffixes), None):
        return chosen
    if _NOT_WRITTEN.match(name.suffix) and not Path(path).is_dir():
        suffixes = ", ".join(suffix for each in VECTOR_FORMATS.values() for suffix in each.suffixes)
        problem = f"vectors are not written as {suffix or name.suffix}"
        raise InputError(
            f"{problem}; end the name in {suffixes}, or in nothing for a folder.", path
        )
    return folder.FORMAT
