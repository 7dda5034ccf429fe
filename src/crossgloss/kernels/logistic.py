"""The step that word2vec and LBL share: logistic regression of some rows against others.

A window's inputs meet the same outputs, so the step is a small matrix product. Six outputs at a
time are held in registers, which is the centre word and five negative samples in the usual case.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.kernels.compiling import inner, kernel
from crossgloss.kernels.rows import aligned_zeros
from crossgloss.kernels.simd import (
    CACHE_LINE,
    STRIDE,
    SUMS,
    WIDE,
    Pack,
    address_of,
    lane_picker,
    load_address,
    load_like,
    load_number,
    load_sums,
    maximum,
    minimum,
    prefetch,
    split_exponent,
    store,
    store_at,
    sums,
    wide_zeros,
    zero_sums,
    zeros,
)

OUTPUTS = 6
INPUTS = 10
"""More inputs than this go in turns, since one large step on an output overshoots."""

SURE_SCORE = 7.2
"""Scores are clipped here, just before the approximation of the sigmoid reaches 1."""

_PACK = 4 * SUMS
_MANTISSAS, _EXPONENTS, _SCORES, _STEPS = 0, _PACK, 2 * _PACK, (2 + INPUTS // 2) * _PACK
_Six = tuple[int, int, int, int, int, int]
_once, _twice = lane_picker(range(OUTPUTS)), lane_picker([*range(OUTPUTS)] * 2)

# With a literal 0, Numba would compile every part that gets it a second time.
_START: Any = np.int64(0)
_YES: Any = np.True_
_NO: Any = np.False_


class Task(NamedTuple):
    """What the inputs of one window are to predict. Lists and rows are given by their address."""

    outputs: int
    """A list of rows, filled up to whole sixes."""
    signs: int
    """For each output: 1 if its score should rise, -1 if it should fall, 0 to leave it out."""
    count: int  # type: ignore[assignment]
    upcoming: int
    """A list of the rows that a later window needs, three for each six outputs."""
    rate: float
    length: int
    workspace: int


@kernel
def new_workspace() -> Floats:
    """Make room for one thread's steps, and for the likelihood of all its answers."""
    workspace = aligned_zeros(2 + INPUTS, SUMS)
    store(address_of(workspace) + _MANTISSAS, zero_sums() + 1.0)
    return workspace


@inner
def summed_loss(workspace: Floats) -> float:
    """Give the sum over all pairs so far of -ln sigmoid(sign * input . output), before its step."""
    loss = 0.0
    for lane in range(SUMS):
        loss -= math.log(workspace[0, lane]) + workspace[1, lane] * math.log(2)
    return loss


@inner
def _record(workspace: int, likelihood: Pack) -> None:
    """Multiplying, with the exponent kept apart, leaves the logarithms for the end."""
    mantissas, exponents = split_exponent(likelihood * load_sums(workspace + _MANTISSAS))
    store(workspace + _MANTISSAS, mantissas)
    store(workspace + _EXPONENTS, load_sums(workspace + _EXPONENTS) + exponents)


@inner
def _set_steps(task: Task, row: int, scores: Pack, signs: Pack) -> Pack:
    """Store the steps of the inputs from `row` on, and return the right answers' probabilities.

    The sigmoid is within 0.0004, by the [5/4] Padé approximant of tanh(score / 2).
    """
    score = minimum(maximum(scores, -SURE_SCORE), SURE_SCORE)
    square = score * score
    above = (square + 420.0) * square + 15120.0
    below = (square * 60.0 + 6720.0) * square + 60480.0
    residuals = signs * 0.5 - (signs * signs * score) * above / below
    store(task.workspace + _STEPS + 4 * OUTPUTS * row, residuals * task.rate)
    return 1.0 - residuals * signs


@inner
def _scores(first: int, second: int, outputs: _Six, length: int, all_six: bool) -> Pack:
    """Multiply two inputs by six outputs: twelve sums, for eight loads a turn."""
    a0 = a1 = a2 = a3 = a4 = a5 = b0 = b1 = b2 = b3 = b4 = b5 = like = zeros()
    at = _START
    while True:
        a, b = load_like(like, first, at), load_like(like, second, at)
        output = load_like(like, outputs[0], at)
        a0, b0 = a0 + a * output, b0 + b * output
        output = load_like(like, outputs[1], at)
        a1, b1 = a1 + a * output, b1 + b * output
        output = load_like(like, outputs[2], at)
        a2, b2 = a2 + a * output, b2 + b * output
        if all_six:
            output = load_like(like, outputs[3], at)
            a3, b3 = a3 + a * output, b3 + b * output
            output = load_like(like, outputs[4], at)
            a4, b4 = a4 + a * output, b4 + b * output
            output = load_like(like, outputs[5], at)
            a5, b5 = a5 + a * output, b5 + b * output
        at += STRIDE
        if at >= length:
            return sums((a0, a1, a2, a3, a4, a5, b0, b1, b2, b3, b4, b5))


@inner
def _scores_of_one(vector: int, outputs: _Six, length: int) -> Pack:
    a0 = a1 = a2 = a3 = a4 = a5 = like = zeros()
    at = _START
    while True:
        a = load_like(like, vector, at)
        a0, a1 = a0 + a * load_like(a, outputs[0], at), a1 + a * load_like(a, outputs[1], at)
        a2, a3 = a2 + a * load_like(a, outputs[2], at), a3 + a * load_like(a, outputs[3], at)
        a4, a5 = a4 + a * load_like(a, outputs[4], at), a5 + a * load_like(a, outputs[5], at)
        at += STRIDE
        if at >= length:
            return sums((a0, a1, a2, a3, a4, a5))


@inner
def _six(task: Task, first: int) -> _Six:
    at = task.outputs + 8 * first
    one, two, three = load_address(at), load_address(at + 8), load_address(at + 16)
    return one, two, three, load_address(at + 24), load_address(at + 32), load_address(at + 40)


@inner
def _fetch(task: Task, first: int, at: int) -> None:
    """Fetching a little in each turn hides the wait; asking for whole rows at once stalls."""
    rows = task.upcoming + 8 * (first >> 1)
    prefetch(load_address(rows) + at)
    prefetch(load_address(rows + 8) + at)
    prefetch(load_address(rows + 16) + at)


@inner
def _add(row: int, at: int, change: Pack) -> None:
    store_at(row, at, load_like(change, row, at) + change)


@inner
def _update(
    zero: Pack, inputs: int, count: int, outputs: _Six, steps: int, at: int, all_six: bool
) -> None:
    """In one pack of columns, move the inputs along the outputs and the other way round."""
    o0, o1 = load_like(zero, outputs[0], at), load_like(zero, outputs[1], at)
    o2, o3 = load_like(zero, outputs[2], at), load_like(zero, outputs[3], at)
    o4, o5 = load_like(zero, outputs[4], at), load_like(zero, outputs[5], at)
    d0 = d1 = d2 = d3 = d4 = d5 = zero
    end = inputs + 8 * count
    while True:
        row = load_address(inputs)
        old = new = load_like(zero, row, at)
        step = load_number(steps)
        new, d0 = new + step * o0, d0 + step * old
        step = load_number(steps + 4)
        new, d1 = new + step * o1, d1 + step * old
        step = load_number(steps + 8)
        new, d2 = new + step * o2, d2 + step * old
        if all_six:
            step = load_number(steps + 12)
            new, d3 = new + step * o3, d3 + step * old
            step = load_number(steps + 16)
            new, d4 = new + step * o4, d4 + step * old
            step = load_number(steps + 20)
            new, d5 = new + step * o5, d5 + step * old
        store_at(row, at, new)
        inputs, steps = inputs + 8, steps + 4 * OUTPUTS
        if inputs == end:
            break
    # Each output is loaded again, since one row may stand twice among the six.
    _add(outputs[0], at, d0)
    _add(outputs[1], at, d1)
    _add(outputs[2], at, d2)
    if all_six:
        _add(outputs[3], at, d3)
        _add(outputs[4], at, d4)
        _add(outputs[5], at, d5)


@inner
def _train_six(task: Task, inputs: int, count: int, first: int, all_six: bool) -> None:
    """Train on the six outputs from `first` on, or on three of them."""
    six, signs = _six(task, first), load_sums(task.signs + 4 * first)
    # All the scores come before any sigmoid, so that the CPU can overlap the sigmoids.
    scores, index = task.workspace + _SCORES, _START
    while index + 1 < count:
        one, other = load_address(inputs + 8 * index), load_address(inputs + 8 * index + 8)
        store(scores + _PACK // 2 * index, _scores(one, other, six, task.length, all_six))
        index += 2
    if index < count:
        last = _scores_of_one(load_address(inputs + 8 * index), six, task.length)
        store(scores + _PACK // 2 * index, last)
    likelihood, index = zero_sums() + 1.0, _START
    while index < count:
        own = _twice(signs) if index + 1 < count else _once(signs)
        likelihood *= _set_steps(task, index, load_sums(scores + _PACK // 2 * index), own)
        index += 2
    _record(task.workspace, likelihood)
    at = _START
    while WIDE > STRIDE and at + WIDE <= task.length:
        _fetch(task, first, at)
        _fetch(task, first, at + CACHE_LINE)
        _update(wide_zeros(), inputs, count, six, task.workspace + _STEPS, at, all_six)
        at += WIDE
    while at < task.length:
        _fetch(task, first, at)
        _update(zeros(), inputs, count, six, task.workspace + _STEPS, at, all_six)
        at += STRIDE


@inner
def train_block(task: Task, inputs: int, count: int) -> None:
    """Step the `count` rows that are listed at `inputs`, and the outputs, down the gradient."""
    while count > 0:
        first = _START
        while first < task.count:
            # Half of all Huffman paths end in three nodes or fewer.
            if task.count - first > OUTPUTS // 2:
                _train_six(task, inputs, min(count, INPUTS), first, _YES)
            else:
                _train_six(task, inputs, min(count, INPUTS), first, _NO)
            first += OUTPUTS
        inputs, count = inputs + 8 * INPUTS, count - INPUTS


@inner
def _move(row: int, at: int, step: Pack, direction: Pack) -> Pack:
    """Move a pack of a row, and return the step that the direction's own row takes."""
    old = load_like(direction, row, at)
    store_at(row, at, old + step * direction)
    return step * old


@inner
def train_single(task: Task, vector: int, change: int) -> None:
    """Do as `train_block` does for one input, but write its step to the row `change`."""
    first, steps = _START, task.workspace + _STEPS
    while first < task.count:
        six, signs = _six(task, first), _once(load_sums(task.signs + 4 * first))
        _record(
            task.workspace,
            _set_steps(task, _START, _scores_of_one(vector, six, task.length), signs),
        )
        s0, s1, s2 = load_number(steps), load_number(steps + 4), load_number(steps + 8)
        s3, s4, s5 = load_number(steps + 12), load_number(steps + 16), load_number(steps + 20)
        at = _START
        while at < task.length:
            value = load_like(zeros(), vector, at)
            total = load_like(value, change, at) if first else zeros()
            total += _move(six[0], at, s0, value)
            total += _move(six[1], at, s1, value)
            total += _move(six[2], at, s2, value)
            total += _move(six[3], at, s3, value)
            total += _move(six[4], at, s4, value)
            total += _move(six[5], at, s5, value)
            store_at(change, at, total)
            _fetch(task, first, at)
            at += STRIDE
        first += OUTPUTS
