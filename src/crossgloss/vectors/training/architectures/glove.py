"""GloVe (Pennington, Socher and Manning 2014): a weighted fit to the log co-occurrence counts."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.progress import Progress
from crossgloss.kernels.cooccurrence import Cells, shuffle_in_tiles
from crossgloss.kernels.glove import RECORD, Records, train_records
from crossgloss.vectors.subwords import Subwords
from crossgloss.vectors.training.ahead import map_ahead
from crossgloss.vectors.training.architectures.base import Tally, batch_size, new_tables, randomize
from crossgloss.vectors.training.architectures.cooccurrence import BAND, UNIT_WEIGHT, count_bands
from crossgloss.vectors.training.corpus.encoded import Corpus
from crossgloss.vectors.training.corpus.spool import Spool
from crossgloss.vectors.training.options import TrainingOptions

logger = logging.getLogger(__name__)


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
