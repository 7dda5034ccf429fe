import heapq

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossgloss.kernels.huffman import huffman_paths
from crossgloss.kernels.sampling import (
    CERTAIN,
    LINE_END,
    REUSE_GAP,
    alias_table,
    draw_negatives,
    draw_windows,
)
from crossgloss.vectors.training.architectures.word2vec import keep_probabilities


def frozen(tokens):
    array = np.array(tokens, np.int32)
    array.flags.writeable = False
    return array


def test_windows_skip_dropped_words_and_stop_at_line_ends():
    tokens = frozen([1, 0, 2, 0, 3, 4, LINE_END, LINE_END, 5, 6])
    keep = np.array([0] + [CERTAIN] * 6)
    words, starts, stops = draw_windows(tokens, keep, 2, False, 0)
    windows = [words[start:stop].tolist() for start, stop in zip(starts, stops, strict=True)]
    assert windows == [[1, 2, 3], [1, 2, 3, 4], [1, 2, 3, 4], [2, 3, 4], [5, 6], [5, 6]]


def test_words_are_kept_by_word2vecs_formula_and_radii_are_uniform():
    keep = keep_probabilities(np.array([900, 99, 1]), 0.01)
    words, starts, _ = draw_windows(frozen([0, 1, 2] * 100_000), keep, 4, True, 7)
    expected = [(0.01 / share) ** 0.5 + 0.01 / share for share in (0.9, 0.099)]
    assert np.bincount(words) / 100_000 == pytest.approx([*expected, 1], abs=0.005)
    radii = (np.arange(len(words)) - starts)[4:]
    assert np.bincount(radii) / len(radii) == pytest.approx([0, *[0.25] * 4], abs=0.005)


@pytest.mark.parametrize("fresh", [5, 2])
def test_noise_follows_its_weights(fresh):
    weights = np.array([50.0, 20, 20, 9, 1, 0])
    draws = draw_negatives(alias_table(weights), 300_000, 5, fresh, 3)
    shares = np.bincount(draws.ravel(), minlength=6) / draws.size
    assert shares == pytest.approx(weights / 100, abs=0.002)
    reused = np.array_equal(draws[REUSE_GAP:, 2:], draws[:-REUSE_GAP, :3])
    assert reused == (fresh == 2)


@given(st.lists(st.integers(1, 2**40), min_size=2, max_size=40))
def test_paths_are_an_optimal_prefix_code(counts):
    counts = np.array(sorted(counts, reverse=True))
    starts, turns = huffman_paths(counts)
    heap, best_cost = sorted(counts.tolist()), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, merged)
        best_cost += merged
    assert np.diff(starts) @ counts == best_cost
    # Whatever each node's probability of turning one way, the words' probabilities sum to 1.
    branching = np.random.default_rng(0).random(len(counts) - 1)
    chances = np.where(turns % 2, branching[turns // 2], 1 - branching[turns // 2])
    assert np.multiply.reduceat(chances, starts[:-1]).sum() == pytest.approx(1)
