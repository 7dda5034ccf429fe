"""A corpus that has been split and numbered once, for every epoch to read."""

import logging
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import cast

import numpy as np

from crossgloss.arrays import Ints, Longs
from crossgloss.errors import InputError
from crossgloss.kernels.sampling import LINE_END
from crossgloss.progress import Progress, Step
from crossgloss.text.files import FilePath
from crossgloss.text.splitting import Splitting
from crossgloss.training.numbering import Numbering
from crossgloss.training.spool import Spool

logger = logging.getLogger(__name__)

Text = FilePath | Iterable[FilePath] | Iterable[Sequence[str]]
"""What can be trained on: a file, several files, or sentences as lists of tokens."""

_TOKENS_A_BLOCK = 1 << 20


@dataclass(frozen=True)
class Sources:
    """A `Text`, told apart into files or sentences."""

    paths: Sequence[FilePath] = ()
    sentences: Iterable[Sequence[str]] = ()

    @classmethod
    def of(cls, text: Text) -> "Sources":
        """Judge by the first item, so that a generator of sentences is read only once."""
        items = iter([text] if isinstance(text, str | PathLike) else text)
        first = next(items, ())
        everything = chain([first], items)
        if isinstance(first, str | PathLike):
            return cls(paths=list(cast(Iterable[FilePath], everything)))
        return cls(sentences=cast(Iterable[Sequence[str]], everything))


@dataclass(frozen=True)
class Corpus:
    """The vocabulary by falling count, and the text as its numbers, with LINE_END after lines."""

    words: Sequence[str]
    counts: Longs
    tokens: Spool
    checksum: int


def encode_corpus(
    sources: Sources,
    folder: Path,
    *,
    splitting: Splitting,
    min_count: int,
    encoding: str | None,
    progress: Progress,
) -> Corpus:
    """Read the text once, into a file in `folder`. Words rarer than `min_count` are left out.

    Words of equal count stand in the order in which they first occur.
    """
    numbering = Numbering(splitting)
    blocks = chain(
        *(numbering.of_file(path, encoding) for path in sources.paths),
        numbering.of_sentences(sources.sentences),
    )
    unranked = Spool(folder / "unranked", np.int32)
    counts = _spool_and_count(blocks, unranked, progress)[: len(numbering.numbers)]
    kept = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
    if len(kept) < 2:
        raise InputError(
            f"the corpus has {counts.sum():,} words, and fewer than two distinct ones reach "
            f"--min-count {min_count}; give more text, or lower that."
        )
    every_word = list(numbering.numbers)
    words = [every_word[number] for number in kept.tolist()]
    tokens = Spool(folder / "tokens", np.int32)
    checksum = zlib.crc32("\n".join(words).encode(errors="backslashreplace"))
    for block in _ranked(unranked, kept, len(counts)):
        tokens.append(block)
        checksum = zlib.crc32(block.data, checksum)
    unranked.discard()
    total, left_out = counts.sum(), counts.sum() - counts[kept].sum()
    logger.info(
        f"Read {total:,} words. The vocabulary has {len(words):,}; "
        f"{left_out:,} occurrences ({left_out / total:.1%}) of rarer words are left out."
    )
    return Corpus(words, counts[kept], tokens, checksum)


def _spool_and_count(blocks: Iterable[Ints], spool: Spool, progress: Progress) -> Longs:
    counts = np.zeros(0, np.int64)
    read = 0
    for tokens in blocks:
        spool.append(tokens)
        words = tokens[tokens != LINE_END]
        if (highest := int(words.max(initial=0))) >= len(counts):
            counts = np.pad(counts, (0, highest + 1))
        np.add.at(counts, words, 1)
        read += len(words)
        progress(Step("Reading", read, None, "words"))
    return counts


def _ranked(unranked: Spool, kept: Longs, distinct: int) -> Iterator[Ints]:
    rare = LINE_END - 1
    ranks = np.full(distinct + 1, rare, np.int32)
    ranks[kept] = np.arange(len(kept))
    ranks[LINE_END] = LINE_END
    for start in range(0, len(unranked), _TOKENS_A_BLOCK):
        tokens = ranks[unranked.read(start, start + _TOKENS_A_BLOCK)]
        yield tokens[tokens != rare]
