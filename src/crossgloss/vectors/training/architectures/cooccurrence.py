"""Count co-occurrences in bounded memory. The result does not depend on the bound."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from crossgloss.core.progress import Progress, Step
from crossgloss.kernels.cooccurrence import (
    CELL,
    Cells,
    DenseRow,
    count_rows,
    index_positions,
    merge_rows,
)
from crossgloss.kernels.sampling import LINE_END
from crossgloss.vectors.training.ahead import map_ahead
from crossgloss.vectors.training.corpus.encoded import Corpus
from crossgloss.vectors.training.corpus.spool import Spool

BAND = 256
"""Rows are counted, merged and stored this many at a time."""

UNIT_WEIGHT = 720_720
"""The weight of two adjacent words. Every distance up to 16 divides it."""

_POSITIONS_A_PART = 1 << 18
_BYTES_A_TOKEN = 16
_SECTION_TOKENS = (1 << 10, 1 << 30)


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
