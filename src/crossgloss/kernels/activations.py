"""What a transformer does to each row between its matrix products, in place."""

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.kernels.compiling import reordering_kernel

# Abramowitz and Stegun 7.1.28, from the top power down. It gives erfc(x / √2) within 3e-7.
_ERFC = tuple(
    np.float32(coefficient / 2 ** ((6 - at) / 2))
    for at, coefficient in enumerate(
        [0.0000430638, 0.0002765672, 0.0001520143, 0.0092705272, 0.0422820123, 0.0705230784, 1]
    )
)


@reordering_kernel
def gelu(rows: Floats) -> None:
    """Replace each x by x times the normal distribution's share below it."""
    for i in range(len(rows)):
        for j in range(rows.shape[1]):
            x = rows[i, j]
            size, root = min(abs(x), np.float32(10)), np.float32(0)
            for coefficient in _ERFC:
                root = root * size + coefficient
            for _ in range(4):
                root *= root
            rows[i, j] = max(x, np.float32(0)) - np.float32(0.5) * size / root


@reordering_kernel
def layer_norm(rows: Floats, gain_and_bias: Floats, epsilon: float) -> None:
    """Give each row a mean of 0 and a variance of 1, and then its gain and bias."""
    width, gain, bias = rows.shape[1], gain_and_bias[0], gain_and_bias[1]
    for i in range(len(rows)):
        mean, squares = np.float32(0), np.float32(0)
        for j in range(width):
            mean += rows[i, j]
        mean /= np.float32(width)
        for j in range(width):
            squares += (rows[i, j] - mean) * (rows[i, j] - mean)
        scale = np.float32(1 / np.sqrt(squares / width + epsilon))
        for j in range(width):
            rows[i, j] = (rows[i, j] - mean) * scale * gain[j] + bias[j]
