"""Train vectors on a language's lemmas. They are cached, so a stopped or repeated run goes on."""

import logging
from collections.abc import Iterator
from typing import Any

import numpy as np

from crossgloss.core.arrays import Ints
from crossgloss.core.progress import Progress
from crossgloss.dictionary.morphology.lemma_text import LemmaText
from crossgloss.files.cache import LEMMA_VECTORS, cache_key
from crossgloss.files.output import claiming
from crossgloss.vectors.vectors import Vectors

logger = logging.getLogger(__name__)

FEWEST_TOKENS = 200_000
"""Vectors from less text are of no use."""

_SETTINGS: dict[str, Any] = {"dim": 160, "subwords": True, "max_words": 150_000}
# A small text is read more often, up to about this many tokens in all.
_TOKENS_IN_ALL = 80_000_000


def lemma_vectors(text: LemmaText, seed: int, progress: Progress) -> Vectors:
    """Train skip-gram vectors, or take them from the cache."""
    tokens, lemmas = text.tokens, text.lemmas
    blocks = [cache_key(ids, ends) for _, ids, ends in tokens.blocks()]
    output = LEMMA_VECTORS.use(cache_key(seed, _SETTINGS, lemmas.words, lemmas.of, blocks))
    with claiming(output):
        if output.is_dir():
            logger.info("Reusing the %s vectors of an earlier run.", text.lemmatize.language)
            return Vectors.load(output)
        from crossgloss.vectors.training.corpus.sources import NumberedText
        from crossgloss.vectors.training.train import train_vectors

        return train_vectors(
            NumberedText([word.replace(" ", "_") for word in lemmas.words], _blocks(text)),
            output=output,
            epochs=int(np.clip(round(_TOKENS_IN_ALL / len(tokens)), 3, 10)),
            seed=seed,
            progress=progress,
            **_SETTINGS,
        )


def _blocks(text: LemmaText) -> Iterator[Ints]:
    for _, ids, ends in text.tokens.blocks():
        yield np.insert(text.lemmas.of[ids], ends[1:], -1)
