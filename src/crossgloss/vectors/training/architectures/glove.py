"""GloVe (Pennington, Socher and Manning 2014): a weighted fit to the log co-occurrence counts."""

import logging
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.progress import Progress, Step
from crossgloss.kernels.cooccurrence import (
    CELL,
    Cells,
    DenseRow,
    count_rows,
    index_positions,
    merge_rows,
    shuffle_in_tiles,
)
from crossgloss.kernels.glove import RECORD, Records, train_records
from crossgloss.kernels.sampling import LINE_END
from crossgloss.vectors.subwords import Subwords
from crossgloss.vectors.training.ahead import map_ahead
from crossgloss.vectors.training.architectures.base import Tally, batch_size, new_tables, randomize
from crossgloss.vectors.training.corpus.encoded import Corpus
from crossgloss.vectors.training.corpus.spool import Spool
from crossgloss.vectors.training.options import TrainingOptions

logger = logging.getLogger(__name__)

BAND = 256
"""Rows are counted, merged and stored this many at a time."""

UNIT_WEIGHT = 720_720
"""The weight of two adjacent words. Every distance up to 16 divides it."""

_POSITIONS_A_PART = 1 << 18
_BYTES_A_TOKEN = 16
_SECTION_TOKENS = (1 << 10, 1 << 30)


class GloveModel:
    """Word and context vectors with their biases and AdaGrad sums.

    Records are shuffled within tiles of the matrix, whose rows fit the cache, and batches of them
    are shuffled in each epoch. Each batch comes twice, once for each side of the diagonal.
    """

    unit = "pairs"

    def __init__(
        self, corpus: Corpus, options: TrainingOptions, folder: Path, progress: Progress
    ) -> None:
        self._options = options
        size, dim, memory = len(corpus.words), options.dim, int(options.memory * 1e9)
        (self._table,) = new_tables([4 * size], dim, size)
        self._biases = np.ones((2 * size, 2), np.float32)
        self.state = [self._table, self._biases]
        randomize(self._table[::2], dim, 0.5 / dim, options.seed)
        self._table[1::2] = 1
        self._biases[:, 0] = 0

        self._records = Spool(folder / "records", RECORD, memory // 2)
        helpers = options.workers if options.workers > 1 else 0
        bands = count_bands(corpus, options.window, memory // 2, folder, progress, helpers)
        filled = ((band, cells) for band, cells in enumerate(bands) if len(cells))
        for records in map_ahead(self._prepare, filled, helpers):
            self._records.append(records)
        self.units = 2 * len(self._records)
        self._batch = batch_size(len(self._records))
        self.batches = 2 * math.ceil(len(self._records) / self._batch)
        place = "on disk" if self._records.spilled else "in memory"
        logger.info(f"Counted {len(self._records):,} distinct pairs of words, kept {place}.")

    def _prepare(self, band: tuple[int, Cells]) -> Records:
        cells = shuffle_in_tiles(band[1], BAND, band[0] << 32)
        counts = (cells["weight"] / UNIT_WEIGHT).astype(np.float32)
        records = np.empty(len(cells), RECORD)
        records["row"], records["column"] = cells["row"], cells["column"]
        records["log_count"] = log_counts = np.log(counts)
        shortfalls = np.minimum(log_counts - math.log(self._options.x_max), 0)
        records["weight"] = np.exp(self._options.alpha * shortfalls)
        return records

    def train_batch(self, batch: int, seed: int, stage: tuple[float, float]) -> Tally:
        """Train on one run of records. AdaGrad needs neither chance nor a schedule."""
        start = batch // 2 * self._batch
        records = self._records.read(start, start + self._batch)
        rate = float(self._options.rate)
        loss, examples = train_records(records, batch % 2 == 1, self._table, self._biases, rate)
        return Tally(len(records), examples, loss)

    def start_from(self, rows: Sequence[int], vectors: Floats, subwords: Subwords | None) -> None:
        """Give the words in `rows` these vectors, as words and as contexts."""
        for half in np.split(self._table[::2, : self._options.dim], 2):
            half[rows] = vectors

    def result(self) -> tuple[Floats, None]:
        """Return the word vectors, or their mean with the context vectors."""
        words, contexts = np.split(self._table[::2, : self._options.dim], 2)
        return (words if self._options.glove_vectors == "word" else (words + contexts) / 2), None


def count_bands(
    corpus: Corpus, window: int, budget: int, folder: Path, progress: Progress, helpers: int = 0
) -> Iterator[Cells]:
    """Yield the lower half of the matrix, a band of rows at a time. A pair k apart adds 1 / k.

    A corpus too large for `budget` bytes is counted in sections, which are merged through a file.
    `helpers` other threads do the counting.
    """
    section = int(np.clip(budget // _BYTES_A_TOKEN, *_SECTION_TOKENS))
    starts = range(0, len(corpus.tokens), section)
    if len(starts) == 1:
        yield from _count_section(corpus, 0, section, window, progress, helpers)
        return
    spool = Spool(folder / "sections", CELL)
    edges = [0]
    for start in starts:
        for cells in _count_section(corpus, start, start + section, window, progress, helpers):
            spool.append(cells)
            edges.append(len(spool))
    bands = (len(edges) - 1) // len(starts)
    dense = _dense_row(corpus)
    for band in range(bands):
        merged = np.empty(0, CELL)
        for piece in range(band, len(edges) - 1, bands):
            cells = np.concatenate((merged, spool.read(edges[piece], edges[piece + 1])))
            # A stable sort keeps each row's columns in the order of their first sight.
            merged = merge_rows(cells[np.argsort(cells["row"], kind="stable")], dense)
        progress(Step("Merging counts", band + 1, bands, "bands"))
        yield merged
    spool.discard()


def _count_section(
    corpus: Corpus, start: int, stop: int, window: int, progress: Progress, helpers: int = 0
) -> Iterator[Cells]:
    first, stop = max(start - window, 0), min(stop, len(corpus.tokens))
    tokens = np.pad(corpus.tokens.read(first, stop + window), 1, constant_values=LINE_END)
    size = len(corpus.words)
    starts, positions = index_positions(tokens, start - first + 1, stop - first + 1, size)
    weights = UNIT_WEIGHT // np.arange(1, window + 1)

    def count(rows: tuple[int, int]) -> Cells:
        return count_rows(tokens, starts, positions, rows, weights, _dense_row(corpus))

    # The first bands hold most of the text, so the work is shared out in parts of equal size.
    even = np.searchsorted(starts, np.arange(0, starts[-1], _POSITIONS_A_PART))
    edges = np.union1d(np.minimum(even, size), [*range(0, size, BAND), size]).tolist()
    parts = []
    for end, cells in zip(edges[1:], map_ahead(count, pairwise(edges), helpers), strict=True):
        parts.append(cells)
        if end % BAND == 0 or end == size:
            yield np.concatenate(parts) if parts[1:] else cells
            parts = []
        progress(Step("Counting", start + int(starts[end]), len(corpus.tokens), "words"))


def _dense_row(corpus: Corpus) -> DenseRow:
    room = len(corpus.words) + 2
    return DenseRow(np.zeros(room, np.int64), np.zeros(room, np.int32))
