"""Attention for sequences that lie end to end, with DeBERTa's relative positions or without."""

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.kernels.compiling import LANES, inner, kernel
from crossgloss.kernels.simd import (
    STRIDE,
    Pack,
    address_of,
    broadcast,
    largest,
    load,
    load_number,
    maximum,
    store,
    total,
    zeros,
)

Two = tuple[Pack, Pack]
# The tile of results that the registers hold.
_ROWS, _SPAN = 6, 2 * LANES


def padded(columns: int) -> int:
    """Return the length of a row that whole spans can read, and that spreads over the cache."""
    return -(-columns // _SPAN) * _SPAN + LANES


_padded = inner(padded)


@kernel
def attend(
    projected: Floats, ends: Longs, heads: Longs, positions: Floats, buckets: Longs, out: Floats
) -> None:
    """Fill `out`, by token, head and width, for some `heads`. The queries are scaled already.

    `projected` holds each token's queries, keys and values. `positions` is by head, key or query,
    width and `padded` bucket. `buckets` gives the bucket of each distance from query to key, with
    0 in the middle, and is empty in a model without relative positions.
    """
    width, start = out.shape[2], 0
    for end in ends:
        length = end - start
        rows = -(-length // _ROWS) * _ROWS
        own = np.zeros((3, rows, _padded(width)), np.float32)
        keys = np.zeros((width, _padded(length)), np.float32)
        scores = np.empty((rows, _padded(length)), np.float32)
        mixed = np.empty((rows, _padded(width)), np.float32)
        relative = np.empty((2, rows, positions.shape[3]), np.float32)
        for head in heads:
            for i in range(length):
                for d in range(width):
                    keys[d, i] = projected[start + i, 1, head, d]
                for part in range(3):
                    for d in range(width):
                        own[part, i, d] = projected[start + i, part, head, d]
            _product(own[0], keys, length, scores)
            if len(buckets):
                _add_relative(own, positions[head], buckets, length, relative, scores)
            _softmax(scores, length)
            _product(scores, own[2, :length], width, mixed)
            for i in range(length):
                for d in range(width):
                    out[start + i, head, d] = mixed[i, d]
        start = end


@inner
def _add_scaled(sums: Two, address: int, x: Two) -> Two:
    by = load_number(address)
    return sums[0] + by * x[0], sums[1] + by * x[1]


@inner
def _tile(left: Floats, i: int, right: Floats, j: int, out: Floats) -> None:
    """Multiply six rows of `left`, as far as `right` has rows, by a span of its columns."""
    a = b = c = d = e = f = zeros(), zeros()
    down = left.strides[0]
    for k in range(len(right)):
        at, row = (
            address_of(right) + k * right.strides[0] + 4 * j,
            address_of(left) + i * down + 4 * k,
        )
        x = load(at), load(at + STRIDE)
        a, b = _add_scaled(a, row, x), _add_scaled(b, row + down, x)
        c, d = _add_scaled(c, row + 2 * down, x), _add_scaled(d, row + 3 * down, x)
        e, f = _add_scaled(e, row + 4 * down, x), _add_scaled(f, row + 5 * down, x)
    place = address_of(out) + i * out.strides[0] + 4 * j
    for sums in (a, b, c, d, e, f):
        store(place, sums[0])
        store(place + STRIDE, sums[1])
        place += out.strides[0]


@inner
def _product(left: Floats, right: Floats, columns: int, out: Floats) -> None:
    for j in range(0, columns, _SPAN):
        for i in range(0, len(left), _ROWS):
            _tile(left, i, right, j, out)


@inner
def _add_relative(
    own: Floats, positions: Floats, buckets: Longs, length: int, relative: Floats, scores: Floats
) -> None:
    """Add query · position key and key · position query, for the buckets that a token reaches."""
    middle, last = len(buckets) // 2, length - 1
    for side in range(2):
        for j in range(0, positions.shape[2] - LANES, _SPAN):
            for i in range(0, length, _ROWS):
                bottom = min(i + _ROWS - 1, last)
                # The buckets fall as the distance rises.
                least, most = (i - last, bottom) if side else (-bottom, last - i)
                if buckets[middle + most] < j + _SPAN and j <= buckets[middle + least]:
                    _tile(own[side], i, positions[side], j, relative[side])
    for i in range(length):
        for j in range(length):
            bucket = np.uint64(buckets[np.uint64(middle - i + j)])
            scores[i, j] += relative[0, i, bucket] + relative[1, j, bucket]


@inner
def _softmax(scores: Floats, length: int) -> None:
    for i in range(length):
        row = address_of(scores) + i * scores.strides[0]
        for j in range(length, length + LANES):
            scores[i, j] = -np.inf
        packs, tops, sums = range(row, row + 4 * length, STRIDE), broadcast(-np.inf), zeros()
        for at in packs:
            tops = maximum(tops, load(at))
        top = largest(tops)
        for at in packs:
            weights = _exp(load(at) - top)
            store(at, weights)
            sums += weights
        scale = np.float32(1) / total(sums)
        for at in packs:
            store(at, load(at) * scale)


@inner
def _exp(x: Pack) -> Pack:
    """Compute exp(x) for x up to 0, within 1e-5, as the 64th power of a Taylor polynomial."""
    t = maximum(x, -30.0) * (1 / 64)
    power = 1 + t * (1 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24 + t * (1 / 120)))))
    for _ in range(6):
        power *= power
    return power
