"""The tree of hierarchical softmax."""

import numpy as np

from crossgloss.core.arrays import Ints, Longs
from crossgloss.kernels.compiling import kernel


@kernel
def huffman_paths(counts: Longs) -> tuple[Longs, Ints]:
    """Trace each word's path up to the root of a Huffman tree over `counts`, which must fall.

    Word w's path is `turns[starts[w]:starts[w + 1]]`, and a turn is 2 * inner node + branch.
    """
    size = len(counts)
    weights = np.concatenate((counts, np.zeros(size - 1, np.int64)))
    turn_above = np.zeros(2 * size - 1, np.int64)
    # Leaves are sorted, and inner nodes are made in rising order: the lightest is at either front.
    leaf, node = size - 1, size
    for made in range(size, 2 * size - 1):
        for branch in range(2):
            if leaf >= 0 and (node == made or weights[leaf] <= weights[node]):
                child, leaf = leaf, leaf - 1
            else:
                child, node = node, node + 1
            weights[made] += weights[child]
            turn_above[child] = 2 * (made - size) + branch
    depths = np.zeros(2 * size - 1, np.int64)
    for child in range(2 * size - 3, -1, -1):
        depths[child] = depths[size + turn_above[child] // 2] + 1
    starts = np.zeros(size + 1, np.int64)
    starts[1:] = np.cumsum(depths[:size])
    turns = np.empty(starts[-1], np.int32)
    for word in range(size):
        child = word
        for place in range(starts[word], starts[word + 1]):
            turns[place] = turn_above[child]
            child = size + turn_above[child] // 2
    return starts, turns
