"""Candidates from a multilingual encoder, which gives any word or phrase a vector."""

from collections.abc import Sequence

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import CandidateGenerator, Proposals, Resources
from crossgloss.dictionary.candidates.kept_searches import kept_nearest
from crossgloss.dictionary.candidates.space import HUBNESS_WORDS, Space
from crossgloss.models.encoder import Encoder
from crossgloss.vectors.vectors import unit_length

_PROPOSALS = 25


class EncodedWords(CandidateGenerator):
    """Compares encodings. Centring each language takes out what marks it, and not the meaning."""

    def __init__(self, encoder: Encoder, resources: Resources) -> None:
        self.name, self.backs = "encoder", ("margin", -0.05)
        self._encoder, progress = encoder, resources.progress
        self._spelt, spelt = (text.spelt for text in resources.inputs.texts)
        frequent = encoder([*map(self._spelt, resources.source.words[:HUBNESS_WORDS])], progress)
        self._centre = frequent.mean(axis=0)
        encoded = encoder([*map(spelt, resources.target.words)], progress)
        encoded -= encoded[:HUBNESS_WORDS].mean(axis=0)
        self.space = Space.of(unit_length(encoded), self._centred(frequent), progress, kept_nearest)

    def propose(self, words: Sequence[str], progress: Progress) -> Proposals:
        """Search near each word."""
        queries = self._centred(self._encoder([*map(self._spelt, words)], progress))
        return self.space.search(queries, _PROPOSALS, progress)

    def _centred(self, vectors: Floats) -> Floats:
        return unit_length(np.asarray(vectors - self._centre))


def encoded_words(resources: Resources) -> EncodedWords | None:
    """Encode both lexicons, if there is an encoder."""
    encoder = resources.inputs.encoder
    return EncodedWords(encoder, resources) if encoder else None
