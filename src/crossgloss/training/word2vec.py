"""The models that predict a word from its window: word2vec's two, and LBL in both directions.

LBL is that of LBL4word2vec: one table for inputs and outputs, a fixed window, and a learnt row of
weights for each place in it. Its loss is word2vec's, not the NCE of Mnih and Kavukcuoglu.
"""

import math

import numpy as np

from crossgloss.arrays import Floats, Longs
from crossgloss.kernels.huffman import huffman_paths
from crossgloss.kernels.logistic import new_block
from crossgloss.kernels.rows import padded_zeros
from crossgloss.kernels.sampling import CERTAIN, alias_table, draw_noise, draw_windows
from crossgloss.kernels.subwords import CHUNK, Parts, compose_words, train_subwords
from crossgloss.kernels.windows import Inputs, Outputs, Windows, train_windows
from crossgloss.training.corpus import Corpus
from crossgloss.training.model import Tally, new_tables, randomize
from crossgloss.training.ngrams import index_ngrams
from crossgloss.training.settings import Settings
from crossgloss.vectors.subwords import Subwords

BATCH_TOKENS = 1 << 14
NOISE_POWER = 0.75
LOWEST_RATE_SHARE = 1e-4


def keep_chances(counts: Longs, subsample: float) -> Longs:
    """Give word2vec's chance to keep each word, sqrt(t / f) + t / f, out of CERTAIN."""
    ratios = subsample * counts.sum() / counts if subsample else np.ones(len(counts))
    return (np.minimum(np.sqrt(ratios) + ratios, 1) * CERTAIN).astype(np.int64)


class WindowModel:
    """Skip-gram or CBOW, with negative sampling, hierarchical softmax or both."""

    unit = "words"

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self._corpus = corpus
        self._settings = settings
        self._is_lbl = settings.architecture.startswith("lbl")
        self.units = int(corpus.counts.sum())
        self.batches = math.ceil(len(corpus.tokens) / BATCH_TOKENS)
        self._keep = keep_chances(corpus.counts, settings.subsample)
        self._noise = alias_table(np.power(corpus.counts, NOISE_POWER))

        size = len(corpus.words)
        lengths = settings.min_ngram, settings.max_ngram
        self._index = index_ngrams(corpus.words, *lengths) if settings.subwords else None
        row_counts = [
            size + (len(self._index.ngrams) if self._index else 0),
            size if settings.negative and not self._is_lbl else 0,
            size - 1 if settings.hs else 0,
            2 * settings.window + 1 if self._is_lbl else 0,
        ]
        self.state = new_tables(row_counts, settings.dim, size)
        self._inputs, outputs, nodes, self._position_weights = self.state
        randomize(self._inputs, settings.dim, 1 / settings.dim, settings.seed)
        self._position_weights[:, : settings.dim] = 1

        # The shortest paths go to the words that are most often trained on, not most often read.
        kept_counts = np.ceil(corpus.counts * (self._keep / CERTAIN)).astype(np.int64)
        no_paths = np.zeros(2, np.int64), np.zeros(0, np.int32)
        path_starts, turns = huffman_paths(kept_counts) if settings.hs else no_paths
        self._outputs = Outputs(
            self._inputs if self._is_lbl else outputs, nodes, path_starts, turns
        )
        self._most_outputs = 1 + settings.negative + int(np.diff(path_starts).max())

    def train_batch(self, batch: int, seed: int, stage: tuple[float, float]) -> Tally:
        """Train on one stretch of the corpus, at a rate that falls linearly over the run."""
        tokens = self._corpus.tokens.read(batch * BATCH_TOKENS, (batch + 1) * BATCH_TOKENS)
        window, negative = self._settings.window, self._settings.negative
        words, starts, stops = draw_windows(tokens, self._keep, window, not self._is_lbl, seed)
        noise = draw_noise(self._noise, len(words), negative, ~seed)
        shares = np.maximum(1 - np.linspace(*stage, len(words)), LOWEST_RATE_SHARE)
        rates = (self._settings.rate * shares).astype(np.float32)
        loss, examples = self.train_on(Windows(words, starts, stops, noise, rates))
        return Tally(int(np.count_nonzero(tokens >= 0)), examples, loss)

    def train_on(self, windows: Windows) -> tuple[float, int]:
        """Train on windows that are already drawn. Give the summed loss and the examples."""
        dim, reach = self._settings.dim, 2 * self._settings.window
        pooled = self._settings.architecture.endswith("cbow")
        block, scratch = new_block(2 * reach, self._most_outputs), padded_zeros(2 * reach, dim)
        # Every window changes these few rows, so threads that shared them would stall each other.
        weights = self._position_weights.copy()
        if parts := self._parts():
            slots = np.zeros_like(windows.words)
            chunk = Inputs(padded_zeros(2 * (CHUNK + reach), dim), slots, weights, pooled)
            return train_subwords(windows, parts, chunk, self._outputs, block, scratch)
        inputs = Inputs(self._inputs, windows.words, weights, pooled)
        stop = len(windows.words)
        result = train_windows(windows, 0, stop, inputs, self._outputs, block, scratch)
        self._position_weights[:] = weights
        return result

    def result(self) -> tuple[Floats, Subwords | None]:
        """Give the input vectors, which with subwords are the means of their parts."""
        size, settings = len(self._corpus.words), self._settings
        parts = self._parts()
        if not (parts and self._index):
            return self._inputs[:, : settings.dim], None
        composed = padded_zeros(size, settings.dim)
        compose_words(parts, composed)
        matrix = self._inputs[size:, : settings.dim]
        subwords = Subwords(self._index.ngrams, matrix, settings.min_ngram, settings.max_ngram)
        return composed[:, : settings.dim], subwords

    def _parts(self) -> Parts | None:
        return Parts(self._inputs, self._index.starts, self._index.rows) if self._index else None
