"""A corpus that has been split and numbered once, for every epoch to read."""

import logging
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from crossgloss.core.arrays import Ints, Longs
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step
from crossgloss.files.opening import source_name
from crossgloss.kernels.sampling import LINE_END
from crossgloss.readers.corpora.base import Wanted
from crossgloss.readers.corpora.corpus import corpus_blocks
from crossgloss.text.words import Splitting
from crossgloss.vectors.training.ahead import map_ahead
from crossgloss.vectors.training.corpus import phrases
from crossgloss.vectors.training.corpus.indexing import WordIndexer
from crossgloss.vectors.training.corpus.sources import Sources
from crossgloss.vectors.training.corpus.spool import Spool
from crossgloss.vectors.training.options import TrainingOptions

logger = logging.getLogger(__name__)

_TOKENS_A_BLOCK = 1 << 20


@dataclass(frozen=True)
class Corpus:
    """The vocabulary by falling count, and the text as its numbers, with LINE_END after lines."""

    words: Sequence[str]
    counts: Longs
    tokens: Spool
    checksum: int


def splitting_of(sources: Sources, options: TrainingOptions) -> Splitting:
    """Tell how a run splits its text. Lists of tokens are split already."""
    return Splitting(options.pretokenized or sources.token_lists is not None, options.keep_case)


def encode_corpus(
    sources: Sources,
    folder: Path,
    options: TrainingOptions,
    progress: Progress,
    known: Iterable[str] = (),
) -> Corpus:
    """Read the text once, into a file in `folder`. Rare words are left out, unless `known`.

    Words of equal count stand in the order in which they first occur.
    """
    indexer = WordIndexer(splitting_of(sources, options), options.workers)
    unranked = Spool(folder / "unranked", np.int32)
    counts = _spool_and_count(_token_ids(sources, indexer, options), unranked, progress)
    if options.phrases:
        unranked, counts = _with_phrases(unranked, counts, indexer, options, folder, progress)
    counts = np.pad(counts, (0, len(indexer.ids)))[: len(indexer.ids)]
    is_kept = counts >= options.min_count
    is_kept[[indexer.ids[word] for word in known if word in indexer.ids]] = True
    kept = np.flatnonzero(is_kept & (counts > 0))
    kept = kept[np.argsort(-counts[kept], kind="stable")][: options.max_words]
    if len(kept) < 2:
        raise InputError(
            f"the corpus has {counts.sum():,} words, and fewer than two distinct ones reach "
            f"`min_count={options.min_count}`; give more text, or lower that."
        )
    every_word = list(indexer.ids)
    words = [every_word[number] for number in kept.tolist()]
    tokens = Spool(folder / "tokens", np.int32)
    checksum = zlib.crc32("\n".join(words).encode(errors="backslashreplace"))
    for block in _ranked(unranked, kept, len(counts), options.workers - 1):
        tokens.append(block)
        checksum = zlib.crc32(block.data, checksum)
    unranked.discard()
    total, left_out = counts.sum(), counts.sum() - counts[kept].sum()
    logger.info(
        f"Read {total:,} words. The vocabulary has {len(words):,}; "
        f"{left_out:,} occurrences ({left_out / total:.1%}) of rarer words are left out."
    )
    return Corpus(words, counts[kept], tokens, checksum)


def _token_ids(sources: Sources, indexer: WordIndexer, options: TrainingOptions) -> Iterator[Ints]:
    wanted = Wanted(options.lemmas, options.language, options.field)
    for file in sources.files:
        blocks = corpus_blocks(file, wanted, options.encoding, options.corpus_format)
        yield from indexer.of_text(blocks, source_name(file))
    if options.lemmas and not sources.files:
        raise InputError("`lemmas` needs a file that has them; give CoNLL-U or a vertical.")
    if sources.blocks is not None:
        yield from indexer.of_text(sources.blocks)
    if sources.token_lists is not None:
        yield from indexer.of_sentences(sources.token_lists)


def _with_phrases(
    tokens: Spool,
    counts: Longs,
    indexer: WordIndexer,
    options: TrainingOptions,
    folder: Path,
    progress: Progress,
) -> tuple[Spool, Longs]:
    found = phrases.find_phrases(tokens.blocks(_TOKENS_A_BLOCK), counts, options.min_count)
    logger.info(f"Found {len(found):,} phrases.")
    if not len(found):
        return tokens, counts
    words = list(indexer.ids)
    pairs = (divmod(key, 1 << 32) for key in found.tolist())
    spellings = (words[first] + phrases.JOINER + words[second] for first, second in pairs)
    ids = np.array([indexer.ids[phrase] for phrase in spellings], np.int32)
    joined = Spool(folder / "joined", np.int32)
    blocks = phrases.join_phrases(tokens.blocks(_TOKENS_A_BLOCK), found, ids)
    counts = _spool_and_count(blocks, joined, progress)
    tokens.discard()
    return joined, counts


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


def _ranked(unranked: Spool, kept: Longs, distinct: int, helpers: int) -> Iterator[Ints]:
    rare = LINE_END - 1
    ranks = np.full(distinct + 1, rare, np.int32)
    ranks[kept] = np.arange(len(kept))
    ranks[LINE_END] = LINE_END

    def rank(block: Ints) -> Ints:
        tokens = ranks.take(block)
        return tokens[tokens != rare]  # type: ignore[no-any-return]

    return map_ahead(rank, unranked.blocks(_TOKENS_A_BLOCK), helpers)
