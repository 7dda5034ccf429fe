"""Train vectors on a language's lemmas. They are cached, so a stopped or repeated run goes on."""

import hashlib
import logging
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from crossgloss.core.progress import Progress
from crossgloss.dictionary.morphology.lemma_text import LemmaText
from crossgloss.files.cache import LEMMA_VECTORS
from crossgloss.files.output import claiming
from crossgloss.text.token_ids import TokenIds
from crossgloss.vectors.training.train import train_vectors
from crossgloss.vectors.vectors import Vectors

logger = logging.getLogger(__name__)

FEWEST_TOKENS = 200_000
"""Vectors from less text are of no use."""

_SETTINGS: dict[str, Any] = {"dim": 160, "subwords": True}
# A small text is read more often, up to about this many tokens in all.
_TOKENS_IN_ALL = 100_000_000


def lemma_vectors(analysed: LemmaText, seed: int, progress: Progress) -> Vectors:
    """Train skip-gram vectors, or take them from the cache."""
    text = analysed.lemmas
    digest = hashlib.sha256(repr((seed, _SETTINGS, text.words)).encode())
    for numbers in (text.tokens, text.ends):
        digest.update(numbers.data)
    output = LEMMA_VECTORS.use(digest.hexdigest()[:20])
    with claiming(output):
        if output.is_dir():
            logger.info("Reusing the %s vectors of an earlier run.", analysed.lemmatize.language)
            return Vectors.load(output)
        return train_vectors(
            _sentences(text),
            output=output,
            epochs=int(np.clip(round(_TOKENS_IN_ALL / len(text.tokens)), 3, 10)),
            seed=seed,
            progress=progress,
            **_SETTINGS,
        )


def _sentences(text: TokenIds) -> Iterator[list[str]]:
    words = [word.replace(" ", "_") for word in text.words]
    for start, end in pairwise(text.ends.tolist()):
        yield [words[number] for number in text.tokens[start:end].tolist()]
