"""Ways of marking words that need no model. A method must beat them to have shown anything."""

from collections.abc import Callable

import numpy as np

from crossgloss.core.arrays import Mask
from crossgloss.nli.highlights.emphasis import content_words
from crossgloss.nli.pairs import Pair
from crossgloss.text.words import fold


def _every_word(pair: Pair, side: int) -> Mask:
    return np.ones(len(pair.tokens[side]), bool)


def _content_words(pair: Pair, side: int) -> Mask:
    return content_words(pair.tokens[side])


def _unshared_words(pair: Pair, side: int) -> Mask:
    other = {fold(token.text) for token in pair.tokens[1 - side]}
    return np.array(
        [token.is_word and fold(token.text) not in other for token in pair.tokens[side]]
    )


BASELINES: dict[str, Callable[[Pair, int], Mask]] = {
    "every_word": _every_word,
    "content_words": _content_words,
    "unshared_words": _unshared_words,
}
