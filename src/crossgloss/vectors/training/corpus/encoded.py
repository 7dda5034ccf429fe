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
from crossgloss.kernels.pieces import count_tokens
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
    is_split = sources.token_lists is not None or sources.numbered is not None
    return Splitting(options.pretokenized or is_split, options.keep_case)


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
    counts = _spool_and_count(_token_ids(sources, indexer, options), indexer, unranked, progress)
    if options.phrases:
        unranked, counts = _with_phrases(unranked, counts, indexer, options, folder, progress)
    earlier = indexer.ids.of_words(filter(None, known))
    is_kept = counts >= options.min_count
    is_kept[earlier[earlier < len(counts)]] = True
    kept = np.flatnonzero(is_kept & (counts > 0))
    kept = kept[np.argsort(-counts[kept], kind="stable")][: options.max_words]
    if len(kept) < 2:
        raise InputError(
            f"the corpus has {counts.sum():,} words, and fewer than two distinct ones reach "
            f"`min_count={options.min_count}`; give more text, or lower that."
        )
    words = indexer.ids.words(kept)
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
    if sources.numbered is not None:
        ids = np.append(indexer.ids.of_words(sources.numbered.words), np.int32(LINE_END))
        yield from map(ids.take, sources.numbered.blocks)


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
    pairs = zip(*map(indexer.ids.words, np.divmod(found, 1 << 32)), strict=True)
    ids = indexer.ids.of_words(map(phrases.JOINER.join, pairs))
    joined = Spool(folder / "joined", np.int32)
    blocks = phrases.join_phrases(tokens.blocks(_TOKENS_A_BLOCK), found, ids)
    counts = _spool_and_count(blocks, indexer, joined, progress)
    tokens.discard()
    return joined, counts


def _spool_and_count(
    blocks: Iterable[Ints], indexer: WordIndexer, spool: Spool, progress: Progress
) -> Longs:
    counts, read = np.zeros(0, np.int64), 0
    for tokens in blocks:
        spool.append(tokens)
        if len(indexer.ids) > len(counts):
            counts = np.pad(counts, (0, len(indexer.ids)))
        read += count_tokens(tokens, counts)
        progress(Step("Reading", read, None, "words"))
    return counts[: len(indexer.ids)]


def _ranked(unranked: Spool, kept: Longs, distinct: int, helpers: int) -> Iterator[Ints]:
    rare = LINE_END - 1
    ranks = np.full(distinct + 1, rare, np.int32)
    ranks[kept] = np.arange(len(kept))
    ranks[LINE_END] = LINE_END

    def rank(block: Ints) -> Ints:
        tokens = ranks.take(block)
        return tokens[tokens != rare]  # type: ignore[no-any-return]

    return map_ahead(rank, unranked.blocks(_TOKENS_A_BLOCK), helpers)
