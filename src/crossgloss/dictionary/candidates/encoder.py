"""Evidence from a multilingual encoder, which gives any word or phrase a vector."""

from collections.abc import Collection, Sequence

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import Inventory
from crossgloss.dictionary.candidates.space import HUBNESS_WORDS, Neighbours, Space
from crossgloss.models.encoder import Encoder
from crossgloss.vectors.vectors import unit_length

_PROPOSALS = 25


class EncodedWords:
    """Each language is centred, which takes out what marks the language and not the meaning."""

    name = "encoder"

    def __init__(
        self, encoder: Encoder, sources: Inventory, targets: Inventory, progress: Progress
    ) -> None:
        self._encoder = encoder
        frequent = encoder(sources.words[:HUBNESS_WORDS], progress)
        self._centre = frequent.mean(axis=0)
        encoded = encoder(targets.words, progress)
        encoded -= encoded[:HUBNESS_WORDS].mean(axis=0)
        self.space = Space.of(self.name, unit_length(encoded), self._centred(frequent), progress)

    def consider(self, words: Sequence[str], progress: Progress) -> Neighbours:
        """Search near each word."""
        queries = self._centred(self._encoder(words, progress))
        return self.space.search(queries, _PROPOSALS, progress)

    def without(self, words: Collection[str]) -> "EncodedWords":
        """The encoder never saw the seeds."""
        return self

    def _centred(self, vectors: Floats) -> Floats:
        return unit_length(np.asarray(vectors - self._centre))
