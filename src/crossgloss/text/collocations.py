"""Tell the words that stand together far more often than by chance."""

import numpy as np

from crossgloss.core.arrays import Longs, Mask

_LEAST_NPMI = 0.5


def is_collocation(together: Longs, first: Longs, second: Longs, tokens: int) -> Mask:
    """Test the counts of pairs of words by normalised pointwise mutual information (Bouma 2009).

    Unlike word2phrase's score, it means the same at any size of corpus.
    """
    joint, by_chance = together / tokens, (first / tokens) * (second / tokens)
    return np.asarray(np.log(joint / by_chance) > -_LEAST_NPMI * np.log(joint))
