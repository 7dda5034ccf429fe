"""Pick the few word-to-word links that are worth showing."""

import numpy as np

from crossgloss.highlights.attribution import Doubles
from crossgloss.highlights.explanation import Link

_MAX_LINKS = 3
_WEAKEST_SHARE = 0.3


def strongest_links(affinity: Doubles, first_premise_token: int = 0) -> tuple[Link, ...]:
    """Take links greedily, each word at most once. A score is a share of the strongest link's."""
    remaining = np.nan_to_num(affinity)
    strongest = remaining.max()
    links: list[Link] = []
    while len(links) < _MAX_LINKS and remaining.max() > max(_WEAKEST_SHARE * strongest, 0):
        row, column = divmod(int(remaining.argmax()), remaining.shape[1])
        links.append(Link(first_premise_token + row, column, float(remaining.max() / strongest)))
        remaining[row, :] = remaining[:, column] = 0
    return tuple(links)
