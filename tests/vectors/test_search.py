import numpy as np
import pytest

from crossgloss.vectors.search import top_matches

# The small case is sorted outright; the large one spans several blocks, with ragged last ones.
SIZES = [(7, 50), (1030, 4200)]


def whole_numbers(rows, seed):
    """Their products are exact in float32 and often tie."""
    matrix = np.random.default_rng(seed).integers(-4, 5, (rows, 6)).astype(np.float32)
    matrix.flags.writeable = False
    return matrix


@pytest.mark.parametrize(("queries", "candidates"), SIZES)
@pytest.mark.parametrize("k", [1, 10])
def test_matches_equal_those_of_a_plain_sort(queries, candidates, k):
    asked, offered = whole_numbers(queries, 0), whole_numbers(candidates, 1)
    bias = whole_numbers(candidates, 2)[:, 0]
    rows, scores = top_matches(asked, offered, k, bias=bias)
    for query in [0, 3, queries - 1]:
        plain = [float(asked[query] @ offered[row] + bias[row]) for row in range(candidates)]
        expected = sorted(range(candidates), key=lambda row: (-plain[row], row))[:k]
        assert rows[query].tolist() == expected
        assert scores[query].tolist() == [plain[row] for row in expected]


@pytest.mark.parametrize(("queries", "candidates"), SIZES)
def test_barred_candidates_leave_places_empty(queries, candidates):
    bias = np.full(candidates, -np.inf, np.float32)
    bias[-1] = 0
    rows, scores = top_matches(
        whole_numbers(queries, 0), whole_numbers(candidates, 1), 2, bias=bias
    )
    assert (rows == [candidates - 1, -1]).all()
    assert np.isneginf(scores[:, 1]).all()


def test_no_more_places_than_candidates():
    assert top_matches(whole_numbers(2, 0), whole_numbers(3, 1), 10)[0].shape == (2, 3)
    assert top_matches(whole_numbers(2, 0), whole_numbers(0, 1), 10)[0].shape == (2, 0)
    assert top_matches(whole_numbers(0, 0), whole_numbers(3, 1), 2)[0].shape == (0, 2)
