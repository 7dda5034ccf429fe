"""Matrix products in 8-bit integers, for x86 CPUs with AVX2.

Inputs and weights are rounded in blocks of 64 values, each with a step of its own, so an outlier
coarsens only its block. AVX2 multiplies bytes fast only while the sums stay in 16 bits. Each sum
covers half a block, and the steps bound the length of each half, so by the Cauchy-Schwarz
inequality none can overflow. VNNI sums in 32 bits, and comes to the same integers.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from crossgloss.core.arrays import Bytes, Floats
from crossgloss.kernels.compiling import CPU_FEATURES, LANES, kernel, reordering_kernel
from crossgloss.kernels.simd import STRIDE, address_of, intrinsic, load, repeated, shuffled, store

IS_SUPPORTED = bool(CPU_FEATURES.get("avx2")) and LANES >= 8
BLOCK = 64
ROWS, COLUMNS = 6, 2 * LANES
"""The tile of results that the registers hold."""

_HAS_VNNI = bool(CPU_FEATURES.get("avx512vnni")) and LANES == 16
# Weights go in unsigned, as 7 bits around this zero, so that no pair of products saturates.
_ZERO = 64
# Rounding adds at most √32 / 2 to each length, and (142 + 2.83) * (223 + 2.83) < 2 ** 15.
_WEIGHTS_LENGTH, _INPUTS_LENGTH = 142, 223
_I8, _I16, _I32, _FLOAT = ir.IntType(8), ir.IntType(16), ir.IntType(32), ir.FloatType()


def pack_weights(matrix: Floats) -> tuple[Bytes, Floats]:
    """Round a matrix of outputs by inputs, and lay its levels and steps out for `times`."""
    padded = np.pad(matrix, [(0, -len(matrix) % COLUMNS), (0, -matrix.shape[1] % BLOCK)])
    # By tile, output, block, group of four inputs, half of the group, and input.
    blocks = padded.reshape(len(padded) // COLUMNS, COLUMNS, -1, BLOCK // 4, 2, 2)
    lengths = np.sqrt(np.einsum("tobghi,tobghi->tobh", blocks, blocks)).max(axis=3)
    largest = np.abs(blocks).reshape(*lengths.shape, BLOCK).max(axis=3)
    steps = np.maximum(lengths / _WEIGHTS_LENGTH, largest / (_ZERO - 1)).clip(min=1e-20)
    levels = (np.rint(blocks / steps[..., None, None, None]) + _ZERO).astype(np.uint8)
    return levels.transpose(0, 2, 3, 1, 4, 5).copy(), steps.transpose(0, 2, 1).copy()


def times(inputs: Floats, levels: Bytes, steps: Floats, bias: Floats) -> Floats:
    """Compute `inputs @ matrix.T + bias`. A row's result depends on that row alone."""
    (count, width), (tiles, blocks, _) = inputs.shape, steps.shape
    if width % BLOCK:
        inputs = np.pad(inputs, [(0, 0), (0, -width % BLOCK)])
    shape = -(-count // ROWS), blocks, ROWS
    rounded = np.zeros((*shape, BLOCK), np.int8)
    input_steps, sums = np.zeros(shape, np.float32), np.zeros((*shape, 2), np.int16)
    _round(np.ascontiguousarray(inputs), rounded, input_steps, sums)
    results = np.empty((shape[0] * ROWS, tiles * COLUMNS), np.float32)
    _multiply(rounded, input_steps, sums, levels, steps, results)
    results = results[:count, : len(bias)]
    results += bias
    return results


@reordering_kernel
def _round(inputs: Floats, levels: Any, steps: Floats, sums: Any) -> None:
    """Round each block. `sums` gets the sum of each half's levels, which undoes `_ZERO`."""
    first_half = (np.arange(BLOCK) % 4 < 2).astype(np.float32)
    for row in range(len(inputs)):
        for block in range(levels.shape[1]):
            values = inputs[row, block * BLOCK : (block + 1) * BLOCK]
            place = row // ROWS, block, row % ROWS
            level, bits = levels[place], values.view(np.int32)
            both, first, top = np.float32(0), np.float32(0), np.int32(0)
            for k in range(len(values)):
                both += values[k] * values[k]
                first += values[k] * values[k] * first_half[k]
                top = max(top, np.int32(bits[k] & 0x7FFFFFFF))
            length, largest = np.sqrt(max(first, both - first)), np.int32(top).view(np.float32)
            step = np.float32(max(length / _INPUTS_LENGTH, largest / 127, 1e-20))
            both, first, scale = np.float32(0), np.float32(0), np.float32(1) / step
            for k in range(len(values)):
                rounded = np.rint(values[k] * scale)
                level[k] = np.int32(rounded)
                both += rounded
                first += rounded * first_half[k]
            steps[place] = step
            sums[place][0], sums[place][1] = first, both - first


@kernel
def _multiply(
    inputs: Any, input_steps: Floats, sums: Any, weights: Bytes, steps: Floats, results: Floats
) -> None:
    blocks, tile = steps.shape[1], np.empty((ROWS, COLUMNS), np.float32)
    for column in range(len(weights)):
        for row in range(len(inputs)):
            tile[:] = 0
            for block in range(blocks):
                left, right = (row * blocks + block) * ROWS, (column * blocks + block) * COLUMNS
                _add_block(
                    address_of(tile),
                    address_of(inputs) + BLOCK * left,
                    address_of(input_steps) + 4 * left,
                    address_of(sums) + 4 * left,
                    address_of(weights) + BLOCK * right,
                    address_of(steps) + 4 * right,
                )
            for r in range(ROWS):
                line = address_of(results) + (row * ROWS + r) * results.strides[0]
                for at in (0, STRIDE):
                    done = load(address_of(tile) + 4 * COLUMNS * r + at)
                    store(line + 4 * COLUMNS * column + at, done)


class _Avx2:
    """Each lane holds two 16-bit sums. They wrap around on the way, and end within range."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def start(self, sums: Any) -> Any:
        halves = self.builder.bitcast(sums, ir.VectorType(_I16, 2 * LANES))
        return self.builder.mul(halves, halves.type([-_ZERO] * 2 * LANES))

    def add(self, total: Any, weights: Any, inputs: Any) -> Any:
        return self.builder.add(total, self._call("pmadd.ub.sw", _I8, _I16, weights, inputs))

    def finish(self, total: Any) -> Any:
        return self._call("pmadd.wd", _I16, _I32, total, total.type([1] * 2 * LANES))

    def _call(self, name: str, given: Any, made: Any, *operands: Any) -> Any:
        builder, count = self.builder, 256 // given.width
        kind = ir.FunctionType(ir.VectorType(made, count // 2), [ir.VectorType(given, count)] * 2)
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.avx2.{name}")
        whole = [builder.bitcast(x, ir.VectorType(given, count * LANES // 8)) for x in operands]
        parts = [
            builder.call(function, [shuffled(builder, x, x, range(at, at + count)) for x in whole])
            for at in range(0, count * LANES // 8, count)
        ]
        return shuffled(builder, parts[0], parts[-1], range(len(parts) * count // 2))


class _Vnni(_Avx2):
    """Each lane holds one 32-bit sum."""

    def start(self, sums: Any) -> Any:
        both = super().finish(self.builder.bitcast(sums, ir.VectorType(_I16, 2 * LANES)))
        return self.builder.mul(both, both.type([-_ZERO] * LANES))

    def add(self, total: Any, weights: Any, inputs: Any) -> Any:
        kind, name = ir.FunctionType(total.type, [total.type] * 3), "llvm.x86.avx512.vpdpbusd.512"
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, [total, weights, inputs])

    def finish(self, total: Any) -> Any:
        return total


@intrinsic
def _add_block(
    _: Any, tile: Any, inputs: Any, input_steps: Any, sums: Any, weights: Any, steps: Any
) -> Any:
    """Add the products of one block to a tile. Every argument is an address."""

    def generate(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> None:
        tile, inputs, input_steps, sums, weights, steps = values
        words, floats = ir.VectorType(_I32, LANES), ir.VectorType(_FLOAT, LANES)
        cpu = (_Vnni if _HAS_VNNI else _Avx2)(builder)

        def pointer(kind: Any, address: Any, at: int) -> Any:
            return builder.inttoptr(builder.add(address, address.type(at)), kind.as_pointer())

        def read(kind: Any, address: Any, at: int) -> Any:
            value = builder.load(pointer(kind, address, at), align=1)
            return value if isinstance(kind, ir.VectorType) else repeated(builder, value, LANES)

        cells = list(product(range(ROWS), range(2)))
        starts = [cpu.start(read(_I32, sums, 4 * row)) for row, _ in cells]
        totals = [cgutils.alloca_once_value(builder, start) for start in starts]
        with cgutils.for_range(builder, tile.type(BLOCK // 4)) as loop:
            four = builder.add(inputs, builder.mul(loop.index, tile.type(4)))
            group = builder.add(weights, builder.mul(loop.index, tile.type(4 * COLUMNS)))
            for (row, half), total in zip(cells, totals, strict=True):
                operands = read(words, group, STRIDE * half), read(_I32, four, BLOCK * row)
                builder.store(cpu.add(builder.load(total), *operands), total)
        for (row, half), total in zip(cells, totals, strict=True):
            at = STRIDE * (2 * row + half)
            exact = builder.sitofp(cpu.finish(builder.load(total)), floats)
            scaled = builder.fmul(exact, read(floats, steps, STRIDE * half))
            scaled = builder.fmul(scaled, read(_FLOAT, input_steps, 4 * row), flags=["contract"])
            added = builder.fadd(scaled, read(floats, tile, at), flags=["contract"])
            builder.store(added, pointer(floats, tile, at), align=4)

    return types.void(*[types.int64] * 6), generate
