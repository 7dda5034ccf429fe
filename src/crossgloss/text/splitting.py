"""How a corpus is split into the words that get vectors."""

from dataclasses import dataclass

from crossgloss.text.words import compose, fold, split_words


@dataclass(frozen=True)
class Splitting:
    """By default, the words of the text in lower case, without its punctuation.

    In `pretokenized` text, all that stands between spaces or tabs is a word.
    """

    pretokenized: bool = False
    keep_case: bool = False

    def normalize(self, text: str) -> str:
        """Spell text as the vocabulary does."""
        return compose(text) if self.keep_case else fold(text)

    def split(self, piece: str) -> list[str]:
        """Return the words in a piece of normalized text that holds no ASCII white space."""
        return [piece] if self.pretokenized else split_words(piece)
