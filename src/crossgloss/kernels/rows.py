"""Arithmetic on whole rows, given by address and length in bytes.

A row is padded with zeros to whole packs, and every operation here keeps those zeros.
"""

import math

import numpy as np

from crossgloss.arrays import Floats
from crossgloss.kernels.compiling import LANES, inner
from crossgloss.kernels.simd import (
    CACHE_LINE,
    STRIDE,
    address_of,
    broadcast,
    load,
    prefetch,
    store,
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


@inner
def row_address(table: Floats, row: int) -> int:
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
