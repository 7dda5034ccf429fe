"""Read and write rows of decimal numbers, which is most of the work in a text vector file."""

import math

import numpy as np

from crossgloss.core.arrays import Bytes, Floats, Longs
from crossgloss.kernels.compiling import inner, kernel

LONGEST_NUMBER = 18
"""The most bytes that `format_rows` writes for one number, with the space before it."""

_SPACE, _LF, _CR, _MINUS, _POINT, _ZERO, _LOWER_E, _UPPER_E, _PLUS = b" \n\r-.0eE+"
_POWERS = np.array([float(10**exponent) for exponent in range(64)])
_MOST_DIGITS = 18


@inner
def _read_digits(text: Bytes, at: int, value: int) -> tuple[int, int]:
    while text[np.uint64(at)] >= _ZERO and text[np.uint64(at)] <= _ZERO + 9:
        value = value * 10 + (text[np.uint64(at)] - _ZERO)
        at += 1
    return value, at


@inner
def _read_number(text: Bytes, at: int) -> tuple[float, int]:
    """Parse a number, and say where it ends. NaN means a form that is left to Python."""
    negative = int(text[at] == _MINUS)
    first = at + negative
    mantissa, at = _read_digits(text, first, 0)
    decimals = 0
    digits = at - first
    if text[at] == _POINT:
        mantissa, end = _read_digits(text, at + 1, mantissa)
        decimals = end - at - 1
        digits += decimals
        at = end
    if text[at] == _LOWER_E or text[at] == _UPPER_E:
        sign = text[at + 1]
        first = at + 1 + int(sign == _MINUS or sign == _PLUS)  # noqa: SIM109
        exponent, at = _read_digits(text, first, 0)
        if not 0 < at - first < 4:
            return math.nan, at
        decimals += exponent if sign == _MINUS else -exponent
    if not (0 < digits <= _MOST_DIGITS and 0 <= decimals < len(_POWERS)):
        return math.nan, at
    return mantissa / _POWERS[decimals] * (1.0 - 2.0 * negative), at


@kernel
def parse_rows(text: Bytes, at: int, matrix: Floats, word_ends: Longs) -> None:
    """Parse LF-ended lines from `at` into `matrix`: a word, then numbers after single spaces.

    A line of any other shape gets -1 as the end of its word.
    """
    for row in range(len(matrix)):
        while text[at] != _SPACE and text[at] != _LF:
            at += 1
        word_ends[row] = at
        column = 0
        while column < matrix.shape[1] and text[at] == _SPACE:
            value, at = _read_number(text, at + 1)
            if math.isnan(value):
                break
            matrix[row, column] = value
            column += 1
        while text[at] == _SPACE or text[at] == _CR:
            at += 1
        if column < matrix.shape[1] or text[at] != _LF:
            word_ends[row] = -1
        while text[at] != _LF:
            at += 1
        at += 1


@inner
def _write_digits(text: Bytes, at: int, value: int, decimals: int) -> int:
    length = decimals + 1
    while value >= _POWERS[length]:
        length += 1
    end = at + length + int(decimals > 0)
    rest = np.uint64(value)
    for place in range(end - at):
        if place == decimals > 0:
            text[end - 1 - place] = _POINT
        else:
            text[end - 1 - place] = np.uint64(_ZERO) + rest % np.uint64(10)
            rest //= np.uint64(10)
    return end


@inner
def _write_number(text: Bytes, at: int, value: float) -> int:
    """Write a float32 so that it reads back exactly, which takes at most nine digits."""
    text[at] = _MINUS
    at += int(math.copysign(1.0, value) < 0)
    size = abs(np.float64(value))
    if size == 0:
        return _write_digits(text, at, 0, 0)
    if not 1e-4 <= size < 1e6:
        exponent = math.floor(math.log10(size))
        at = _write_digits(text, at, round(size * 10.0 ** (8 - exponent)), 8)
        text[at] = _LOWER_E
        text[at + 1] = _MINUS if exponent < 0 else _PLUS
        return _write_digits(text, at + 2, abs(exponent), 0)
    decimals = 6
    while np.float32(np.rint(size * _POWERS[decimals]) / _POWERS[decimals]) != size:
        decimals += 1
    return _write_digits(text, at, int(np.rint(size * _POWERS[decimals])), decimals)


@kernel
def format_rows(matrix: Floats, text: Bytes) -> int:
    """Write finite rows as lines, with a space before each number. Return the length written."""
    at = 0
    for row in matrix:
        for value in row:
            text[at] = _SPACE
            at = _write_number(text, at + 1, value)
        text[at] = _LF
        at += 1
    return at
