"""The runtime's kernels against plain NumPy, at each vector width."""

import numpy as np
import pytest
from scipy.special import softmax

from crossgloss.kernels import byte_products
from crossgloss.kernels.attention import attend, padded

pytestmark = pytest.mark.lanes


@pytest.mark.avx2
@pytest.mark.parametrize("kind", ["normal", "outliers", "parallel", "zero"])
def test_products_in_bytes_are_near_the_exact_ones(kind):
    generator = np.random.default_rng(0)
    inputs, matrix = (generator.standard_normal((n, 300), np.float32) for n in (13, 45))
    if kind == "outliers":
        inputs[::2, 7] = 80
    elif kind == "parallel":
        # The largest sums that there can be, of either sign.
        inputs, matrix = np.sign(inputs), np.sign(np.vstack([inputs, -inputs]))
    elif kind == "zero":
        inputs[:5], matrix[:5] = 0, 0
    bias = generator.standard_normal(len(matrix), np.float32)
    found = byte_products.times(inputs, *byte_products.pack_weights(matrix), bias)
    lengths = np.outer(*(np.linalg.norm(side, axis=1) for side in (inputs, matrix)))
    assert (np.abs(found - inputs @ matrix.T - bias) <= 0.02 * lengths + 1e-6).all()


@pytest.mark.parametrize("length", [1, 7, 64, 75])
def test_attention_equals_its_twin(length):
    generator = np.random.default_rng(0)
    projected = generator.standard_normal((length, 3, 1, 10), np.float32)
    positions = generator.standard_normal((1, 2, 10, padded(50)), np.float32)
    buckets = (np.arange(80, -81, -1) // 2 + 25).clip(0, 49)
    found = np.empty((length, 1, 10), np.float32)
    attend(projected, np.array([length]), np.array([0]), positions, buckets, found)
    (queries, keys, values), (i, j) = projected[:, :, 0].swapaxes(0, 1), np.indices((length,) * 2)
    bucket = buckets[80 - i + j]
    relative = (queries @ positions[0, 0])[i, bucket] + (keys @ positions[0, 1])[j, bucket]
    wanted = softmax(queries @ keys.T + relative, axis=1) @ values
    np.testing.assert_allclose(found[:, 0], wanted, atol=1e-4)
