"""Answer analogy questions from the cosines of their words to a block of candidates."""

import numpy as np

from crossgloss.core.arrays import Floats, Ints
from crossgloss.kernels.compiling import LANES, inner, kernel
from crossgloss.kernels.rows import row_address
from crossgloss.kernels.simd import STRIDE, Pack, broadcast, largest, load, maximum

GROUP = 128
"""Candidates are passed over in groups this large. A block holds whole groups."""

EPSILON = np.float32(1e-6)


@inner
def _score(a: Pack, b: Pack, c: Pack, multiply: bool) -> Pack:
    if multiply:
        half = np.float32(0.5)
        return (b * half + half) * (c * half + half) / (a * half + half + EPSILON)
    return b - a + c


@kernel
def improve_answers(
    cosines: Floats,
    candidates: Ints,
    questions: Ints,
    asked: Ints,
    multiply: bool,
    best: Floats,
    answers: Ints,
) -> None:
    """Raise `best` and set `answers` wherever a candidate of this block scores higher.

    `cosines[i, j]` is between `asked[i]` and `candidates[j]`, and a question is three such i.
    A question's own words cannot be its answer, nor can a candidate of -1.
    """
    for index in range(len(questions)):
        a, b, c = questions[index, 0], questions[index, 1], questions[index, 2]
        for group in range(0, len(candidates), GROUP):
            at_a = row_address(cosines, a) + 4 * group
            at_b = row_address(cosines, b) + 4 * group
            at_c = row_address(cosines, c) + 4 * group
            top = broadcast(-np.inf)
            for at in range(0, GROUP // LANES * STRIDE, STRIDE):
                scores = _score(load(at_a + at), load(at_b + at), load(at_c + at), multiply)
                top = maximum(scores, top)
            if largest(top) <= best[index]:
                continue
            for column in range(group, group + GROUP):
                score = _score(cosines[a, column], cosines[b, column], cosines[c, column], multiply)
                word = candidates[column]
                if score > best[index] and word >= 0 and word not in (asked[a], asked[b], asked[c]):
                    best[index], answers[index] = score, word
