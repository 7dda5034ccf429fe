"""What Anchors puts in the place of a word that it changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from crossgloss.core.arrays import Doubles, Mask
from crossgloss.explainers.methods.probing import Variant
from crossgloss.text.words import Token, fold, split_words
from crossgloss.vectors.search import top_matches
from crossgloss.vectors.vectors import Vectors, unit_length

_NEIGHBOURS = 100


@dataclass(frozen=True)
class Perturbation:
    """For each token, the words that may replace it, with their cumulative probabilities."""

    tokens: Sequence[str]
    substitutes: Sequence[tuple[Sequence[str], Doubles]]

    @classmethod
    def by_unknown(cls, tokens: Sequence[Token], unknown: str) -> Self:
        """Replace any token with the model's unknown word."""
        return cls([token.text for token in tokens], [([unknown], np.ones(1))] * len(tokens))

    @classmethod
    def by_neighbours(cls, tokens: Sequence[Token], unknown: str, vectors: Vectors) -> Self:
        """Replace a word with one of its nearest, in proportion to the cosine.

        A token with no vector, or with no word near it, is replaced with the unknown word.
        """
        substitutes = list(cls.by_unknown(tokens, unknown).substitutes)
        found = {i: vectors.vector(token.text) for i, token in enumerate(tokens) if token.is_word}
        queries = {index: vector for index, vector in found.items() if vector is not None}
        matrix = np.array(list(queries.values()), np.float32).reshape(-1, vectors.dim)
        rows, cosines = top_matches(unit_length(matrix), vectors.unit, _NEIGHBOURS + 1)
        for index, nearest, similarities in zip(queries, rows, cosines, strict=True):
            near = {
                word: cosine
                for word, cosine in zip(
                    (vectors.words[r] for r in nearest), similarities, strict=True
                )
                if cosine > 0
                and split_words(word) == [word]
                and fold(word) != fold(tokens[index].text)
            }
            if near:
                totals = np.cumsum(list(near.values()), dtype=float)
                substitutes[index] = list(near), totals / totals[-1]
        return cls([token.text for token in tokens], substitutes)

    def apply(self, kept: Mask, generator: np.random.Generator) -> list[Variant]:
        """Return one variant for each row of `kept`, with every other token replaced."""
        variants = np.empty(kept.shape, object)
        variants[:] = self.tokens
        draws = generator.random(kept.shape)
        for index, (words, totals) in enumerate(self.substitutes):
            changed = ~kept[:, index]
            variants[changed, index] = np.array(words, object)[
                totals.searchsorted(draws[changed, index])
            ]
        return list(variants.tolist())
