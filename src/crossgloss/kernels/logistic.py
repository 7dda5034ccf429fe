"""The step that word2vec and LBL share: logistic regression of some rows against others.

A window's inputs meet the same outputs, so the step is a small matrix product. Six outputs at a
time are held in registers, which is the centre word and five noise words in the usual case.
"""

import math
from typing import NamedTuple

import numpy as np

from crossgloss.arrays import Floats, Longs
from crossgloss.kernels.compiling import inner
from crossgloss.kernels.simd import (
    STRIDE,
    SUMS,
    Pack,
    address_of,
    broadcast,
    load,
    load_broadcast,
    load_sums,
    maximum,
    minimum,
    prefetch,
    store,
    sums,
)

OUTPUTS = 6
INPUTS = 8
"""More inputs than this go in turns, since one large step on an output overshoots."""

SURE_SCORE = 7.2
"""Scores are clipped here, just before the approximation of the sigmoid reaches 1."""

_Six = tuple[int, int, int, int, int, int]


class Block(NamedTuple):
    """One thread's working memory for `train_block`. Rows are given by their address."""

    inputs: Longs
    outputs: Longs
    signs: Floats
    """For each output: 1 if its score should rise, -1 if it should fall, 0 to leave it out."""
    steps: Floats
    upcoming: Longs
    """The outputs of a window soon to come, which are fetched while this one is trained."""


def new_block(most_inputs: int, most_outputs: int) -> Block:
    """Make working memory, with room for the padding that `train_block` adds."""
    return Block(
        inputs=np.zeros(most_inputs, np.int64),
        outputs=np.zeros(most_outputs + SUMS, np.int64),
        signs=np.zeros(most_outputs + SUMS, np.float32),
        steps=np.zeros((INPUTS + 1, SUMS), np.float32),
        upcoming=np.zeros(most_outputs + SUMS, np.int64),
    )


@inner
def _sigmoid(score: Pack) -> Pack:
    """Come within 0.0004 of the sigmoid, by the [5/4] Padé approximant of tanh(score / 2)."""
    half = minimum(maximum(score, -SURE_SCORE), SURE_SCORE) * 0.5
    square = half * half
    above = (square + 105.0) * square + 945.0
    below = (square * 30.0 + 840.0) * square + 1890.0
    return half * above / below + 0.5


@inner
def _scores(first: int, second: int, outputs: _Six, length: int) -> tuple[Pack, Pack]:
    """Multiply two inputs by six outputs: twelve sums, for eight loads a turn."""
    a0 = a1 = a2 = a3 = a4 = a5 = b0 = b1 = b2 = b3 = b4 = b5 = broadcast(0)
    for at in range(0, length, STRIDE):
        a, b = load(first + at), load(second + at)
        output = load(outputs[0] + at)
        a0, b0 = a0 + a * output, b0 + b * output
        output = load(outputs[1] + at)
        a1, b1 = a1 + a * output, b1 + b * output
        output = load(outputs[2] + at)
        a2, b2 = a2 + a * output, b2 + b * output
        output = load(outputs[3] + at)
        a3, b3 = a3 + a * output, b3 + b * output
        output = load(outputs[4] + at)
        a4, b4 = a4 + a * output, b4 + b * output
        output = load(outputs[5] + at)
        a5, b5 = a5 + a * output, b5 + b * output
    return sums((a0, a1, a2, a3, a4, a5)), sums((b0, b1, b2, b3, b4, b5))


@inner
def _prefetch_six(block: Block, first: int, at: int) -> None:
    """Fetching a little in each turn hides the wait; asking for whole rows at once stalls."""
    for lane in range(OUTPUTS):
        prefetch(block.upcoming[np.uint64(first + lane)] + at)


@inner
def _update(block: Block, start: int, stop: int, first: int, outputs: _Six, length: int) -> None:
    """Move each input along the outputs and each output along the inputs, by `block.steps`."""
    for at in range(0, length, STRIDE):
        o0, o1, o2 = load(outputs[0] + at), load(outputs[1] + at), load(outputs[2] + at)
        o3, o4, o5 = load(outputs[3] + at), load(outputs[4] + at), load(outputs[5] + at)
        d0 = d1 = d2 = d3 = d4 = d5 = broadcast(0)
        steps = address_of(block.steps)
        for index in range(start, stop):
            place = block.inputs[np.uint64(index)] + at
            old = new = load(place)
            step = load_broadcast(steps)
            new, d0 = new + step * o0, d0 + step * old
            step = load_broadcast(steps + 4)
            new, d1 = new + step * o1, d1 + step * old
            step = load_broadcast(steps + 8)
            new, d2 = new + step * o2, d2 + step * old
            step = load_broadcast(steps + 12)
            new, d3 = new + step * o3, d3 + step * old
            step = load_broadcast(steps + 16)
            new, d4 = new + step * o4, d4 + step * old
            step = load_broadcast(steps + 20)
            new, d5 = new + step * o5, d5 + step * old
            store(place, new)
            steps += 4 * SUMS
        _prefetch_six(block, first, at)
        # Each output is loaded again, since one row may stand twice among the six.
        store(outputs[0] + at, load(outputs[0] + at) + d0)
        store(outputs[1] + at, load(outputs[1] + at) + d1)
        store(outputs[2] + at, load(outputs[2] + at) + d2)
        store(outputs[3] + at, load(outputs[3] + at) + d3)
        store(outputs[4] + at, load(outputs[4] + at) + d4)
        store(outputs[5] + at, load(outputs[5] + at) + d5)


@inner
def _six_outputs(block: Block, first: int, outputs: int) -> tuple[_Six, Pack]:
    """Give six rows and their signs. Rows already used fill a last group, with the sign 0."""
    for padding in range(outputs, first + OUTPUTS):
        block.outputs[padding] = block.outputs[max(padding - OUTPUTS, 0)]
        block.signs[padding] = 0
    rows = block.outputs[first:]
    signs = load_sums(address_of(block.signs) + 4 * first)
    return (rows[0], rows[1], rows[2], rows[3], rows[4], rows[5]), signs


@inner
def _set_steps(block: Block, row: int, scores: Pack, signs: Pack, rate: float) -> Pack:
    """Store one input's steps, and give the probabilities that it gave to the right answers."""
    errors = _sigmoid(scores * (0.0 - signs)) * (signs * signs)
    store(address_of(block.steps) + 4 * SUMS * row, errors * (signs * rate))
    return 1.0 - errors


@inner
def _loss(block: Block, likelihood: Pack) -> float:
    """Multiplying the probabilities first leaves one logarithm for a whole block."""
    store(address_of(block.steps) + 4 * SUMS * INPUTS, likelihood)
    product = 1.0
    for lane in range(OUTPUTS):
        product *= block.steps[INPUTS, lane]
    return -math.log(product)


@inner
def train_block(block: Block, inputs: int, outputs: int, rate: float, length: int) -> float:
    """Step the block's first `inputs` and `outputs` down the gradient, and give the loss before.

    The loss is the sum over all pairs of -ln sigmoid(sign * input . output).
    """
    loss = 0.0
    for start in range(0, inputs, INPUTS):
        stop = min(start + INPUTS, inputs)
        for first in range(0, outputs, OUTPUTS):
            six, signs = _six_outputs(block, first, outputs)
            likelihood = signs * 0.0 + 1.0
            for index in range(start, stop, 2):
                partner = min(index + 1, stop - 1)
                one, other = _scores(block.inputs[index], block.inputs[partner], six, length)
                likelihood *= _set_steps(block, index - start, one, signs, rate)
                if partner > index:
                    likelihood *= _set_steps(block, partner - start, other, signs, rate)
            _update(block, start, stop, first, six, length)
            loss += _loss(block, likelihood)
    return loss


@inner
def _move(place: int, step: Pack, direction: Pack) -> Pack:
    """Move the pack at `place`, and give what it was."""
    old = load(place)
    store(place, old + step * direction)
    return old


@inner
def train_single(
    block: Block, vector: int, change: int, outputs: int, rate: float, length: int
) -> float:
    """Do as `train_block` does for one input, but write its step to the row `change`."""
    loss = 0.0
    for first in range(0, outputs, OUTPUTS):
        six, signs = _six_outputs(block, first, outputs)
        scores = _scores(vector, vector, six, length)[0]
        loss += _loss(block, _set_steps(block, 0, scores, signs, rate))
        steps = block.steps[0]
        s0, s1, s2 = broadcast(steps[0]), broadcast(steps[1]), broadcast(steps[2])
        s3, s4, s5 = broadcast(steps[3]), broadcast(steps[4]), broadcast(steps[5])
        for at in range(0, length, STRIDE):
            value = load(vector + at)
            total = load(change + at) if first else broadcast(0)
            total += s0 * _move(six[0] + at, s0, value)
            total += s1 * _move(six[1] + at, s1, value)
            total += s2 * _move(six[2] + at, s2, value)
            total += s3 * _move(six[3] + at, s3, value)
            total += s4 * _move(six[4] + at, s4, value)
            total += s5 * _move(six[5] + at, s5, value)
            store(change + at, total)
            _prefetch_six(block, first, at)
    return loss
