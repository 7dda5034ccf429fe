"""Take gensim's vectors from memory, by their attributes, so that gensim is never imported."""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.text.words import Splitting
from crossgloss.vectors.formats.base import VectorArrays
from crossgloss.vectors.subwords import HashedSubwords


@runtime_checkable
class KeyedVectors(Protocol):
    """What is needed of gensim's class of this name."""

    index_to_key: Sequence[Any]
    vectors: Any


def keyed_arrays(source: object) -> VectorArrays:
    """Share the arrays of a `KeyedVectors`, or of the model that has one as its `wv`."""
    keyed: Any = getattr(source, "wv", source)
    if not isinstance(keyed, KeyedVectors):
        found = type(source).__name__
        raise InputError(f"found {found} in place of vectors; give a path, or loaded vectors.")
    # Room that was set aside for more words has the key None.
    words = [str(key) for key in keyed.index_to_key if key is not None]
    counts = getattr(keyed, "expandos", {}).get("count")
    # For a file without counts, gensim makes them up by counting down.
    if counts is not None and (len(counts) != len(words) or (np.diff(counts) == -1).all()):
        counts = None
    matrix = keyed.vectors[: len(words)]
    if not getattr(keyed, "bucket", 0):
        return VectorArrays(words, matrix, counts)
    fasttext: Any = keyed
    subwords = HashedSubwords((), fasttext.vectors_ngrams, fasttext.min_n, fasttext.max_n)
    return VectorArrays(words, matrix, counts, subwords, Splitting(True, True))
