"""Train on windows of words: skip-gram and CBOW, plain or with LBL's position weights."""

from typing import NamedTuple

import numpy as np

from crossgloss.arrays import Floats, Ints, Longs
from crossgloss.kernels.compiling import inner, kernel
from crossgloss.kernels.logistic import Block, train_block, train_single
from crossgloss.kernels.rows import add, clear, prefetch_row, row_address
from crossgloss.kernels.simd import STRIDE, broadcast, load, store

_INPUTS_AHEAD = 6
_OUTPUTS_AHEAD = 2


class Windows(NamedTuple):
    """Words in their order. Word i's context is `starts[i]` to `stops[i]`, less i itself."""

    words: Ints
    starts: Ints
    stops: Ints
    noise: Ints
    rates: Floats


class Inputs(NamedTuple):
    """Where contexts are read from. Position i has row `rows[i]` of `table`."""

    table: Floats
    rows: Ints
    position_weights: Floats
    """LBL's row for each offset from -window to window. No rows means word2vec."""
    pooled: bool
    """Whether the context predicts as one vector (CBOW) or word by word (skip-gram)."""


class Outputs(NamedTuple):
    """What a centre word is told apart by: noise words, a Huffman path, or both."""

    words: Floats
    nodes: Floats
    path_starts: Longs
    turns: Ints


@inner
def _list_outputs(
    windows: Windows, outputs: Outputs, centre: int, rows: Longs, signs: Floats
) -> int:
    word = windows.words[centre]
    count = 0
    if windows.noise.shape[1]:
        rows[0] = row_address(outputs.words, word)
        signs[0] = 1
        count = 1
    for draw in range(windows.noise.shape[1]):
        noise = windows.noise[centre, draw]
        rows[count] = row_address(outputs.words, noise)
        signs[count] = 0 if noise == word else -1
        count += 1
    if len(outputs.turns):
        for place in range(outputs.path_starts[word], outputs.path_starts[word + 1]):
            turn = outputs.turns[place]
            rows[count] = row_address(outputs.nodes, turn >> 1)
            signs[count] = 1 - 2 * (turn & 1)
            count += 1
    return count


@inner
def _list_contexts(windows: Windows, inputs: Inputs, centre: int, block: Block) -> int:
    start = windows.starts[centre]
    count = windows.stops[centre] - start - 1
    for index in range(count):
        position = start + index + (start + index >= centre)
        block.inputs[index] = row_address(inputs.table, inputs.rows[np.uint64(position)])
    return int(count)


@inner
def _cbow(block: Block, contexts: int, outputs: int, rate: float, scratch: Floats) -> float:
    length = scratch.strides[0]
    mean, change = row_address(scratch, 0), row_address(scratch, 1)
    share = broadcast(1 / contexts)
    for at in range(0, length, STRIDE):
        total = broadcast(0)
        for index in range(contexts):
            total += load(block.inputs[index] + at)
        store(mean + at, total * share)
    loss = train_single(block, mean, change, outputs, rate, length)
    # As in word2vec, each word gets the whole change and not its share of the mean.
    for index in range(contexts):
        add(block.inputs[index], change, 1, length)
    return loss


@inner
def _weights_row(weights: Floats, before: int, index: int) -> int:
    """Locate the weights of context word `index`, when `before` of them precede the centre."""
    return row_address(weights, len(weights) // 2 - before + index + (index >= before))


@inner
def _pass_through_weights(vector: int, weights: int, new: int, old: int, length: int) -> None:
    """Hand the change in a product, `new - old`, to its two factors."""
    for at in range(0, length, STRIDE):
        change = load(new + at) - load(old + at)
        value, weight = load(vector + at), load(weights + at)
        store(vector + at, value + change * weight)
        store(weights + at, weight + change * value)


@inner
def _lbl_cbow(
    block: Block,
    contexts: int,
    outputs: int,
    rate: float,
    scratch: Floats,
    weights: Floats,
    before: int,
) -> float:
    length = scratch.strides[0]
    total, change, zeros = row_address(scratch, 0), row_address(scratch, 1), row_address(scratch, 2)
    clear(total, length)
    for index in range(contexts):
        vector, row = block.inputs[index], _weights_row(weights, before, index)
        for at in range(0, length, STRIDE):
            store(total + at, load(total + at) + load(row + at) * load(vector + at))
    loss = train_single(block, total, change, outputs, rate, length)
    for index in range(contexts):
        row = _weights_row(weights, before, index)
        _pass_through_weights(block.inputs[index], row, change, zeros, length)
    return loss


@inner
def _lbl_skipgram(
    block: Block,
    contexts: int,
    outputs: int,
    rate: float,
    scratch: Floats,
    weights: Floats,
    before: int,
) -> float:
    length = scratch.strides[0]
    vectors = block.inputs[contexts:]
    for index in range(contexts):
        vector, row = block.inputs[index], _weights_row(weights, before, index)
        product = row_address(scratch, 2 * index)
        for at in range(0, length, STRIDE):
            value = load(row + at) * load(vector + at)
            store(product + at, value)
            store(product + length + at, value)
        vectors[index], block.inputs[index] = vector, product
    loss = train_block(block, contexts, outputs, rate, length)
    for index in range(contexts):
        product, row = block.inputs[index], _weights_row(weights, before, index)
        _pass_through_weights(vectors[index], row, product, product + length, length)
    return loss


@kernel
def train_windows(
    windows: Windows,
    start: int,
    stop: int,
    inputs: Inputs,
    outputs: Outputs,
    block: Block,
    scratch: Floats,
) -> tuple[float, int]:
    """Predict the words from `start` to `stop`. Give the summed loss and the number of examples.

    For each word that a context can hold, `block` has two inputs and `scratch` two rows of zeros.
    """
    weights = inputs.position_weights
    last = len(windows.words) - 1
    loss, examples = 0.0, 0
    for centre in range(start, stop):
        entering = inputs.rows[min(centre + _INPUTS_AHEAD, last)]
        prefetch_row(row_address(inputs.table, entering), scratch.strides[0])
        _list_outputs(
            windows, outputs, min(centre + _OUTPUTS_AHEAD, last), block.upcoming, block.signs
        )
        contexts = _list_contexts(windows, inputs, centre, block)
        if contexts == 0:
            continue
        targets = _list_outputs(windows, outputs, centre, block.outputs, block.signs)
        rate, before = windows.rates[centre], centre - windows.starts[centre]
        if len(weights) and inputs.pooled:
            loss += _lbl_cbow(block, contexts, targets, rate, scratch, weights, before)
        elif len(weights):
            loss += _lbl_skipgram(block, contexts, targets, rate, scratch, weights, before)
        elif inputs.pooled:
            loss += _cbow(block, contexts, targets, rate, scratch)
        else:
            loss += train_block(block, contexts, targets, rate, scratch.strides[0])
        examples += 1 if inputs.pooled else contexts
    return loss, examples
