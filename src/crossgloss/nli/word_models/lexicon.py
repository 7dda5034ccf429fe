"""Give tokens their word vectors, in a model's own language or in one aligned to it."""

import logging
import re
from collections.abc import Iterable, Sequence

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.vectors.vectors import Vectors, unit_length

logger = logging.getLogger(__name__)

# The replacement character stands for a hidden word, and never has a vector.
UNKNOWN_WORD = "\ufffd"

_PARTS = re.compile(r"(n't$|'\w+$)|[-\u2010\u2011]")
_WORDS_COMPARED = 5000
_FEWEST_SHARED_WORDS = 30
# Words spelt alike have a mean cosine near 0 in unrelated spaces.
_SAME_SPACE_COSINE = 0.1


class Lexicon:
    """Looks a token up in each set of vectors in turn, and gives it unit length.

    A token that none knows is the sum of its parts (`t-shirt`, `man's`), or else all zeros.
    """

    def __init__(self, *sources: Vectors) -> None:
        self.sources = sources

    def table(self, sentences: Iterable[Iterable[str]]) -> tuple[Floats, list[list[int]]]:
        """Return the vectors of all distinct tokens, and each sentence as rows of that table."""
        rows = {UNKNOWN_WORD: 0}
        encoded = [[rows.setdefault(word, len(rows)) for word in words] for words in sentences]
        return self.vectors(list(rows)), encoded

    def vectors(self, tokens: Sequence[str]) -> Floats:
        """Return a row for each token."""
        result = np.zeros((len(tokens), self.sources[0].dim), np.float32)
        for row, token in zip(result, tokens, strict=True):
            for vector in self._known_parts(token.replace("’", "'")):
                row += vector
        return unit_length(result)

    def _known_parts(self, token: str) -> list[Floats]:
        if token == UNKNOWN_WORD:
            return []
        whole = self._find(token)
        parts = [whole] if whole is not None else map(self._find, filter(None, _PARTS.split(token)))
        return [vector for vector in parts if vector is not None]

    def _find(self, token: str) -> Floats | None:
        # A listed word comes before one that is guessed from its subwords.
        for source in self.sources:
            if token in source:
                return source.vector(token)
        return self.sources[0].vector(token) if any(map(str.isalpha, token)) else None


def require_same_space(own: Vectors, other: Vectors) -> None:
    """Refuse vectors that a model trained on `own` cannot read, where that can be told."""
    advice = "Map them into the model's space with `crossgloss dictionary align`."
    if other.dim != own.dim:
        raise InputError(
            f"these vectors have {other.dim} dimensions, and the model's have {own.dim}. {advice}"
        )
    if other.space == own.space:
        return
    # A word2vec file does not record its space, so the words that both have must tell.
    shared = [word for word in other.words[:_WORDS_COMPARED] if word in own]
    if len(shared) >= _FEWEST_SHARED_WORDS:
        cosines = (Lexicon(own).vectors(shared) * Lexicon(other).vectors(shared)).sum(axis=1)
        if cosines.mean() >= _SAME_SPACE_COSINE:
            return
    if other.counts is not None:
        raise InputError(f"these vectors lie in another space than the model's. {advice}")
    logger.warning("Nothing shows that these vectors lie in the model's space. %s", advice)
