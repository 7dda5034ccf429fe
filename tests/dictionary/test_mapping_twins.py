"""`ridge` and `whitened` against other implementations, through the cosines that users see."""

import numpy as np
import pytest
from scipy.linalg import block_diag
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize, scale

from crossgloss import Mapping, Vectors

WORDS, SEEDS = 90, 60


def ridge_twin(sources, targets):
    """Regress from the target to the source with scikit-learn."""
    regression = Ridge(alpha=2, fit_intercept=False).fit(targets[:SEEDS], sources[:SEEDS])
    return sources, regression.predict(targets)


def whitened_twin(sources, targets):
    """The four steps of Artetxe et al. 2018, applied to the words one after another.

    The penalty of 1 is had by adding made-up seeds: each axis of one side, paired with zeros.
    """
    dims = sources.shape[1], targets.shape[1]
    made_up = np.hsplit(block_diag(*map(np.eye, dims)), [dims[0]])
    seeds = [
        np.vstack([side[:SEEDS], more])
        for side, more in zip((sources, targets), made_up, strict=True)
    ]
    whitenings = []
    for side in seeds:
        _, spreads, axes = np.linalg.svd(side, full_matrices=False)
        whitenings.append(axes.T @ np.diag(1 / spreads) @ axes)
    cross = (seeds[0] @ whitenings[0]).T @ (seeds[1] @ whitenings[1])
    left, correlations, right = np.linalg.svd(cross, full_matrices=False)
    for words, whitening, turn in zip((sources, targets), whitenings, (left, right.T), strict=True):
        weighted = words @ whitening @ turn * correlations**0.5
        yield weighted @ turn.T @ np.linalg.inv(whitening) @ turn


@pytest.mark.parametrize("dims", [(8, 8), (10, 6), (6, 10)])
@pytest.mark.parametrize(("name", "twin"), [("ridge", ridge_twin), ("whitened", whitened_twin)])
def test_a_mapping_gives_the_cosines_of_its_twin(name, twin, dims):
    # Uneven axes and an offset keep the methods apart: on a pure rotation all agree.
    generator = np.random.default_rng(0)
    meanings = generator.normal(size=(WORDS, 12))
    sides = [
        meanings @ generator.normal(size=(12, dim)) * np.geomspace(3, 0.3, dim) + 2 for dim in dims
    ]
    words = [[f"{letter}{number}" for number in range(WORDS)] for letter in "st"]
    seeds = list(zip(*words, strict=True))[:SEEDS]
    fitted = Mapping.fit(*map(Vectors, words, sides), seeds, mapping=name, retrieval="cosine")
    expected = cosine_similarity(
        *twin(*(normalize(scale(normalize(side), with_std=False)) for side in sides))
    )
    for row, entry in enumerate(fitted.translate(words[0][SEEDS:], top=3), SEEDS):
        cosines = {words[1].index(each.target): each.cosine for each in entry.candidates}
        assert expected[row].argmax() in cosines
        np.testing.assert_allclose([*cosines.values()], expected[row, [*cosines]], atol=1e-4)
