"""Split parallel text into words, and learn which of them translate each other."""

import html
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import warn_of_lines
from crossgloss.text.token_ids import TokenIds
from crossgloss.text.words import compose, split_words

logger = logging.getLogger(__name__)

_MAX_SENTENCE_WORDS = 200

ParallelFile = tuple[FilePath, Iterable[tuple[int, str, str]]]
"""A path, with the line, the source and the target of each of its pairs."""

_ROUNDS = 5
_TENSION = 2.0


class SentencePair(NamedTuple):
    """A sentence and its translation, as `texts` and as `words`, and the file that holds them."""

    path: FilePath
    texts: list[str]
    words: list[list[str]]


def split_pairs(
    files: Iterable[ParallelFile], progress: Progress, *, pretokenized: bool = False
) -> Iterator[SentencePair]:
    """Yield the pairs that have words on both sides, and not too many."""
    kept = 0
    for path, pairs in files:
        one_sided, too_long, before = [], [], kept
        for line, *sentences in pairs:
            texts = [compose(sentence).strip() for sentence in sentences]
            words = [_words(text, pretokenized) for text in texts]
            if max(map(len, words)) > _MAX_SENTENCE_WORDS:
                too_long.append(line)
            elif all(words):
                kept += 1
                if not kept % 10_000:
                    progress(Step("Reading parallel text", kept, None, "pairs"))
                yield SentencePair(path, texts, words)
            elif any(words):
                one_sided.append(line)
        warn_of_lines(path, one_sided, "one side has no words")
        warn_of_lines(path, too_long, f"over {_MAX_SENTENCE_WORDS} words; split into sentences")
        if kept == before:
            raise InputError("found no sentence pairs; check the files and their columns.", path)
    if kept:
        logger.info("Read %s sentence pairs.", f"{kept:,}")


def _words(sentence: str, pretokenized: bool) -> list[str]:
    # Moses's tokeniser writes quotes and ampersands as entities.
    text = html.unescape(sentence) if "&" in sentence and ";" in sentence else sentence
    if pretokenized:
        return [word for word in text.split() if any(map(str.isalnum, word))]
    return split_words(text)


@dataclass(frozen=True)
class Links:
    """For each pair of words that meet: its expected count, P(t | s) and P(s | t)."""

    sources: Longs
    targets: Longs
    counts: Floats
    forward: Floats
    backward: Floats


def align_words(
    source: TokenIds, target: TokenIds, progress: Progress, *, agreeing: bool = False
) -> Links:
    """Run IBM Model 1 (Brown et al. 1993), or both directions `agreeing` with each other."""
    from crossgloss.kernels.alignment import EMPTY, enter_pairs, expect_links

    text = source.tokens, source.ends, target.tokens, target.ends
    keys = np.full(1 << len(source.tokens).bit_length() + 1, EMPTY, np.int64)
    while not enter_pairs(*text, keys):
        keys = np.full(2 * len(keys), EMPTY, np.int64)
    slots = np.flatnonzero(keys != EMPTY)
    sides = (keys[slots] >> 32).astype(np.int32), keys[slots].astype(np.int32)
    probabilities, null = (
        np.ones((len(keys), 2), np.float32),
        np.ones(len(target.words), np.float32),
    )
    for done in range(_ROUNDS):
        progress(Step("Aligning words", done, _ROUNDS, "rounds"))
        counts, null_counts = np.zeros(len(keys), np.float32), np.zeros_like(null)
        expect_links(*text, keys, probabilities, counts, null, null_counts, _TENSION * agreeing)
        counts, null = counts[slots], null_counts / max(null_counts.sum(), 1e-30)
        for column, words in enumerate(sides):
            probabilities[slots, column] = (
                counts / np.bincount(words, counts).clip(min=1e-30)[words]
            )
    # In the order of the words, and without the many links that came to nothing.
    kept = np.flatnonzero(counts >= 0.02)
    kept = kept[np.argsort(keys[slots[kept]])]
    left, right = (words[kept].astype(np.int64) for words in sides)
    return Links(left, right, counts[kept], *probabilities[slots[kept]].T)
