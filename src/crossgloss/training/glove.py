"""GloVe (Pennington, Socher and Manning 2014): a weighted fit to the log co-occurrence counts."""

import logging
import math
from pathlib import Path

import numpy as np

from crossgloss.arrays import Floats
from crossgloss.kernels.cooccurrence import Cells, shuffle_in_tiles
from crossgloss.kernels.glove import RECORD, Records, train_records
from crossgloss.progress import Progress
from crossgloss.training.cooccurrence import BAND, UNIT_WEIGHT, count_bands
from crossgloss.training.corpus import Corpus
from crossgloss.training.model import Tally, new_tables, randomize
from crossgloss.training.settings import Settings
from crossgloss.training.spool import Spool

logger = logging.getLogger(__name__)

BATCH_RECORDS = 1 << 14


class GloveModel:
    """Word and context vectors with their biases and AdaGrad sums.

    Records are shuffled within tiles of the matrix, whose rows fit the cache, and batches of them
    are shuffled in each epoch. Each batch comes twice, once for each side of the diagonal.
    """

    unit = "pairs"

    def __init__(
        self, corpus: Corpus, settings: Settings, memory: int, folder: Path, progress: Progress
    ) -> None:
        self._settings = settings
        size, dim = len(corpus.words), settings.dim
        (self._table,) = new_tables([4 * size], dim, size)
        self._biases = np.ones((2 * size, 2), np.float32)
        self.state = [self._table, self._biases]
        randomize(self._table[::2], dim, 0.5 / dim, settings.seed)
        self._table[1::2] = 1
        self._biases[:, 0] = 0

        self._records = Spool(folder / "records", RECORD, memory // 2)
        bands = count_bands(corpus, settings.window, memory // 2, folder, progress)
        for band, cells in enumerate(bands):
            if len(cells):
                self._records.append(self._weigh(shuffle_in_tiles(cells, BAND, band << 32)))
        self.units = 2 * len(self._records)
        self.batches = 2 * math.ceil(len(self._records) / BATCH_RECORDS)
        place = "on disk" if self._records.spilled else "in memory"
        logger.info(f"Counted {len(self._records):,} distinct pairs of words, kept {place}.")

    def _weigh(self, cells: Cells) -> Records:
        counts = (cells["weight"] / UNIT_WEIGHT).astype(np.float32)
        records = np.empty(len(cells), RECORD)
        records["row"], records["column"] = cells["row"], cells["column"]
        records["log_count"] = log_counts = np.log(counts)
        shortfalls = np.minimum(log_counts - math.log(self._settings.x_max), 0)
        records["weight"] = np.exp(self._settings.alpha * shortfalls)
        return records

    def train_batch(self, batch: int, seed: int, stage: tuple[float, float]) -> Tally:
        """Train on one run of records. AdaGrad needs neither chance nor a schedule."""
        start = batch // 2 * BATCH_RECORDS
        records = self._records.read(start, start + BATCH_RECORDS)
        rate = float(self._settings.rate)
        loss, examples = train_records(records, batch % 2 == 1, self._table, self._biases, rate)
        return Tally(len(records), examples, loss)

    def result(self) -> tuple[Floats, None]:
        """Give the word vectors, or their mean with the context vectors."""
        words, contexts = np.split(self._table[::2, : self._settings.dim], 2)
        return (words if self._settings.glove_vectors == "word" else (words + contexts) / 2), None
