"""Arithmetic on whole rows, given by address and length in bytes.

A row is padded with zeros to whole packs, and every operation here keeps those zeros.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossgloss.core.arrays import Floats
from crossgloss.kernels.compiling import LANES, inner, kernel
from crossgloss.kernels.simd import (
    BROAD,
    CACHE_LINE,
    STRIDE,
    Pack,
    address_of,
    broad_zeros,
    broadcast,
    load,
    load_address,
    load_like,
    prefetch,
    store,
    store_at,
    zeros,
)


def padded_width(dim: int) -> int:
    """Round a number of columns up to whole packs."""
    return math.ceil(dim / LANES) * LANES


def padded_zeros(rows: int, dim: int) -> Floats:
    """Make a table that kernels can work on: its rows are padded, and it is aligned."""
    size = rows * padded_width(dim)
    memory = np.zeros(size + CACHE_LINE // 4, np.float32)
    start = -memory.ctypes.data % CACHE_LINE // 4
    return memory[start : start + size].reshape(rows, padded_width(dim))


@kernel
def aligned_zeros(rows: int, width: int) -> Floats:
    """Do as `padded_zeros` does, within a kernel and for a width that is padded already."""
    memory = np.zeros(rows * width + CACHE_LINE // 4, np.float32)
    start = -address_of(memory) % CACHE_LINE // 4
    return memory[start : start + rows * width].reshape(rows, width)


@inner
def row_address(table: NDArray[Any], row: Any) -> int:
    """Locate a row of a table."""
    return int(address_of(table) + row * table.strides[0])


@inner
def prefetch_row(row: int, length: int) -> None:
    """Start to fetch a row that will soon be needed."""
    for at in range(row, row + length, CACHE_LINE):
        prefetch(at)


@inner
def clear(row: int, length: int) -> None:
    """Set a row to zero."""
    for at in range(0, length, STRIDE):
        store(row + at, broadcast(0))


@inner
def assign(target: int, source: int, scale: float, length: int) -> None:
    """Set `target` to `scale * source`."""
    for at in range(0, length, STRIDE):
        store(target + at, scale * load(source + at))


@inner
def add(target: int, source: int, scale: float, length: int) -> None:
    """Add `scale * source` to `target`."""
    for at in range(0, length, STRIDE):
        store(target + at, load(target + at) + scale * load(source + at))


@inner
def add_fetching(target: int, source: int, scale: float, upcoming: int, length: int) -> None:
    """Do as `add` does, and meanwhile fetch the row `upcoming`."""
    at = 0
    while at < length:
        prefetch(upcoming + at)
        store_at(
            target, at, load_like(zeros(), target, at) + scale * load_like(zeros(), source, at)
        )
        at += STRIDE


@inner
def _sum_columns(total: Pack, rows: int, count: int, at: int) -> Pack:
    for index in range(count):
        total += load_like(total, load_address(rows + 8 * index), at)
    return total


@inner
def average(target: int, rows: int, count: int, length: int) -> None:
    """Set `target` to the mean of the `count` rows whose addresses are listed at `rows`."""
    share, at = np.float32(1) / np.float32(count), 0
    while at + BROAD <= length:
        store_at(target, at, _sum_columns(broad_zeros(), rows, count, at) * share)
        at += BROAD
    while at < length:
        store_at(target, at, _sum_columns(zeros(), rows, count, at) * share)
        at += STRIDE


@inner
def _add_columns(change: Pack, rows: int, count: int, at: int) -> None:
    for index in range(count):
        row = load_address(rows + 8 * index)
        store_at(row, at, load_like(change, row, at) + change)


@inner
def add_to_each(rows: int, count: int, source: int, length: int) -> None:
    """Add `source` to each of the `count` rows whose addresses are listed at `rows`."""
    at = 0
    while at + BROAD <= length:
        _add_columns(load_like(broad_zeros(), source, at), rows, count, at)
        at += BROAD
    while at < length:
        _add_columns(load_like(zeros(), source, at), rows, count, at)
        at += STRIDE
