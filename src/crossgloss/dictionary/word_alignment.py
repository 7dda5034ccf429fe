"""Read sentence pairs, and learn which of their words translate each other."""

import html
import logging
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import warn_of_lines
from crossgloss.text.token_ids import Numbered, SentenceNumbering
from crossgloss.text.words import fold, split_words

logger = logging.getLogger(__name__)

_ROUNDS = 5
_MAX_SENTENCE_WORDS = 200
_TENSION = 2.0

SentencePairs = Iterable[tuple[int, str, str]]


@dataclass(frozen=True)
class Links:
    """For each pair of words that meet: its expected count, P(t | s) and P(s | t)."""

    sources: Longs
    targets: Longs
    counts: Floats
    forward: Floats
    backward: Floats


def number_pairs(
    files: Iterable[tuple[FilePath, SentencePairs]],
    progress: Progress,
    *,
    pretokenized: bool = False,
    distinct: bool = False,
) -> tuple[Numbered, Numbered]:
    """Split both sides into words in lower case. `distinct` takes a repeated pair only once."""
    sides, seen, kept = (SentenceNumbering(), SentenceNumbering()), set(), 0
    for path, pairs in files:
        one_sided, too_long, before = [], [], kept
        for line, *sentences in pairs:
            left, right = (_words(sentence, pretokenized) for sentence in sentences)
            if max(len(left), len(right)) > _MAX_SENTENCE_WORDS:
                too_long.append(line)
            elif left and right:
                kept += 1
                if not kept % 10_000:
                    progress(Step("Reading parallel text", kept, None, "pairs"))
                if distinct:
                    if (key := hash((*left, "", *right))) in seen:
                        continue
                    seen.add(key)
                sides[0].add(left)
                sides[1].add(right)
            elif left or right:
                one_sided.append(line)
        warn_of_lines(path, one_sided, "one side has no words")
        warn_of_lines(path, too_long, f"over {_MAX_SENTENCE_WORDS} words; split into sentences")
        if kept == before:
            raise InputError("found no sentence pairs; check the files and their columns.", path)
    logger.info("Read %s sentence pairs.", f"{kept:,}")
    return sides[0].finish(), sides[1].finish()


def align_words(
    source: Numbered, target: Numbered, progress: Progress, *, agreeing: bool = False
) -> Links:
    """Run IBM Model 1 (Brown et al. 1993), or both directions `agreeing` with each other."""
    from crossgloss.kernels.alignment import EMPTY, enter_pairs, expect_links

    text = source.tokens, source.ends, target.tokens, target.ends
    keys = np.full(1 << len(source.tokens).bit_length() + 1, EMPTY, np.int64)
    while not enter_pairs(*text, keys):
        keys = np.full(2 * len(keys), EMPTY, np.int64)
    slots = np.flatnonzero(keys != EMPTY)
    sides = (keys[slots] >> 32).astype(np.int32), keys[slots].astype(np.int32)
    chances, idle = np.ones((len(keys), 2), np.float32), np.ones(len(target.words), np.float32)
    for done in range(_ROUNDS):
        progress(Step("Aligning words", done, _ROUNDS, "rounds"))
        counts, idle_counts = np.zeros(len(keys), np.float32), np.zeros_like(idle)
        expect_links(*text, keys, chances, counts, idle, idle_counts, _TENSION * agreeing)
        counts, idle = counts[slots], idle_counts / max(idle_counts.sum(), 1e-30)
        for column, words in enumerate(sides):
            chances[slots, column] = counts / np.bincount(words, counts).clip(min=1e-30)[words]
    # In the order of the words, and without the many links that came to nothing.
    kept = np.flatnonzero(counts >= 0.02)
    kept = kept[np.argsort(keys[slots[kept]])]
    left, right = (words[kept].astype(np.int64) for words in sides)
    return Links(left, right, counts[kept], *chances[slots[kept]].T)


def _words(sentence: str, pretokenized: bool) -> list[str]:
    # Moses's tokeniser writes quotes and ampersands as entities.
    text = fold(html.unescape(sentence) if "&" in sentence and ";" in sentence else sentence)
    if pretokenized:
        return [word for word in text.split() if any(map(str.isalnum, word))]
    return split_words(text)
