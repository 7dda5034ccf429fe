"""Go on training earlier vectors: on new text, and with new words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.vectors.training.options import TrainingOptions
from crossgloss.vectors.vectors import Vectors


def inherit(options: TrainingOptions, earlier: Vectors) -> TrainingOptions:
    """Fill in the options that the earlier vectors decide, and refuse any that go against them."""
    decided: dict[str, Any] = {"dim": earlier.dim}
    if subwords := earlier.subwords:
        if "subwords" not in options.traits:
            problem = "the earlier vectors have subwords, which this `architecture` cannot train"
            raise InputError(f"{problem}; convert them to a .vec file first.")
        decided |= {"subwords": True, "min_ngram": subwords.shortest, "max_ngram": subwords.longest}
    elif options.subwords:
        raise InputError(
            "the earlier vectors have no subwords to go on from; leave out `subwords`."
        )
    given = options.given()
    for name, value in decided.items():
        if given.get(name) not in (None, False, value):
            raise InputError(f"the earlier vectors have `{name}={value}`; leave that option out.")
    if earlier.splitting and earlier.splitting.keep_case:
        decided["keep_case"] = True
    return TrainingOptions(**given | decided)


def known_vectors(earlier: Vectors, words: Sequence[str]) -> tuple[list[int], Any]:
    """Return the places of the words that have a vector already, and those vectors."""
    vectors = map(earlier.vector, words)
    known = {place: vector for place, vector in enumerate(vectors) if vector is not None}
    return list(known), np.reshape(list(known.values()), (len(known), earlier.dim))


def merge(earlier: Vectors, trained: Vectors) -> Vectors:
    """Add to the `trained` vectors those of the earlier words that the new text lacks."""
    rows = {word: row for row, word in enumerate(dict.fromkeys([*earlier, *trained]))}
    places = [rows[word] for word in trained]
    words, matrix = list(rows), np.empty((len(rows), earlier.dim), np.float32)
    matrix[: len(earlier)], matrix[places] = earlier.matrix, trained.matrix
    counts = None
    if earlier.counts is not None and trained.counts is not None:
        counts = np.pad(earlier.counts, (0, len(rows) - len(earlier)))
        counts[places] += trained.counts
        order = np.argsort(-counts, kind="stable")
        words, matrix, counts = [words[row] for row in order], matrix[order], counts[order]
    subwords = earlier.subwords and trained.subwords and earlier.subwords.updated(trained.subwords)
    return Vectors(words, matrix, counts=counts, subwords=subwords, splitting=trained.splitting)
