"""Split both sides of parallel text into words, and report the pairs that cannot be aligned."""

import html
import logging
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import warn_of_lines
from crossgloss.text.words import compose, split_words

logger = logging.getLogger(__name__)

_MAX_SENTENCE_WORDS = 200

ParallelFile = tuple[FilePath, Iterable[tuple[int, str, str]]]
"""A path, with the line, the source and the target of each of its pairs."""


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
    return split_tokens(text) if pretokenized else split_words(text)


def split_tokens(text: str) -> list[str]:
    """Return the words of pretokenised text, without its punctuation."""
    return [word for word in text.split() if any(map(str.isalnum, word))]
