"""Turn a model's raw interest in tokens into emphasis on words and phrases."""

from collections.abc import Sequence
from unicodedata import category

import numpy as np

from crossgloss.core.arrays import Doubles, Mask
from crossgloss.text.words import Token, fold

_FUNCTION_WORDS = frozenset(
    {"a", "an", "the", "his", "her", "their", "its", "there", "that", "and", "as"}
    | {"is", "are", "was", "were", "be", "being"}
    | {"of", "in", "on", "at", "to", "with", "for", "by"}
)

# Chosen on e-SNLI's dev pairs.
_FUNCTION_WORD_WEIGHT = 0.4
_FROM_PREVIOUS = 0.15
_FROM_WEAKER_NEIGHBOUR = 0.4


def is_function_word(word: str) -> bool:
    """Tell the commonest English function words."""
    return fold(word) in _FUNCTION_WORDS


def content_words(tokens: Sequence[Token]) -> Mask:
    """Mark the words that are not among the commonest English function words."""
    return np.array([t.is_word and not is_function_word(t.text) for t in tokens], bool)


def _word_weights(tokens: Sequence[Token]) -> Doubles:
    """Weigh content words fully, function words less, and punctuation not at all.

    Emoji and other symbols count as content, and so does punctuation that stands alone.
    """
    features = meaningful(tokens)
    function = np.array([is_function_word(token.text) for token in tokens], bool)
    return np.where(function, _FUNCTION_WORD_WEIGHT, 1.0) * features


def meaningful(tokens: Sequence[Token]) -> Mask:
    """Mark all tokens but punctuation; in a sentence of nothing else, mark them all."""
    marks = np.array([not category(token.text[0]).startswith("P") for token in tokens], bool)
    return marks if marks.any() else ~marks


def emphasize(tokens: Sequence[Token], scores: Doubles) -> Doubles:
    """Discount function words, and share each score a little with the word's neighbours.

    A word gains from the word before it, and more when it stands between two strong ones, as `in`
    does in `cracks in ceilings`. The result is scaled so that the largest score is 1.
    """
    weights = _word_weights(tokens)
    own = np.nan_to_num(scores).clip(min=0) * weights
    padded = np.pad(own, 1)
    before, after = padded[:-2], padded[2:]
    shared = own + _FROM_PREVIOUS * before + _FROM_WEAKER_NEIGHBOUR * np.minimum(before, after)
    return np.where(np.isnan(scores), np.nan, scaled(shared * (weights > 0)))


def scaled(scores: Doubles) -> Doubles:
    """Divide by the largest magnitude. Scores that are all zero stay so."""
    largest = np.abs(np.nan_to_num(scores)).max(initial=0)
    return scores / largest if largest else scores
