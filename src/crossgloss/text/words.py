"""Split text into tokens that can be traced back to it, and spell them one way."""

import re
import string
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import regex

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_FIRST_UNSPACED = "\u0e00"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}]*"
# Hyphens, apostrophes, and the invisible soft hyphen and joiners hold a word together.
_JOINER = r"[\-\u2010\u2011'\u2019\u00ad\u200c\u200d]"
_WORD = rf"{_RUN}(?:{_JOINER}{_RUN})*|[{_UNSPACED}&&[\p{{L}}\p{{N}}]]\p{{M}}*"

_WORDS = regex.compile(_WORD, regex.V1)
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_TOKENS = regex.compile(rf"({_WORD})|(?![\s\p{{Cc}}\p{{Cf}}])\X", regex.V1)

_USUAL_SPELLINGS = {"\u2019": "'", "\u2010": "-", "\u2011": "-"} | {
    ligature: unicodedata.normalize("NFKC", ligature)
    for ligature in "\ufb00\ufb01\ufb02\ufb03\ufb04"
}
# The last two are dropped: a soft hyphen, and the dot that lowering leaves of a Turkish İ.
_VARIANTS = re.compile(
    f"[{''.join(_USUAL_SPELLINGS)}\u00ad\u0307](?:(?<![\u00ad\u0307])|(?<=\\S\u00ad|i\u0307))"
)


@dataclass(frozen=True, slots=True)
class Token:
    """A word or another visible character. It equals `original[start:end]`."""

    text: str
    start: int
    end: int
    is_word: bool


def tokenize(text: str) -> list[Token]:
    """Split text into words and other visible characters.

    A word is a run of letters, marks and digits, with inner hyphens and apostrophes. In scripts
    written without spaces, each character with its marks is a word.
    """
    return [
        Token(match[0], match.start(), match.end(), match[1] is not None)
        for match in _TOKENS.finditer(text)
    ]


def split_words(text: str) -> list[str]:
    """Return the words of `tokenize` alone, with no offsets and no punctuation."""
    # A corpus is mostly single words with a comma or a quote, which need no pattern.
    bare = text.strip(string.punctuation)
    if bare.isalnum() and (bare.isascii() or max(bare) < _FIRST_UNSPACED):
        return [bare]
    return _WORDS.findall(text)


def compose(text: str) -> str:
    """Put text into NFC, the form in which it is compared."""
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """Put text into lower case and NFC, with one spelling for what a reader takes as the same."""
    text = text.lower()
    if text.isascii():
        return text
    return compose(_VARIANTS.sub(lambda found: _USUAL_SPELLINGS.get(found[0], ""), text))


def fold_all(words: Sequence[str]) -> list[str]:
    """Fold many words, none with a line end, several times as fast as one by one."""
    return fold("\n".join(words)).split("\n") if words else []


_ACCENTS = regex.compile(r"[\u0300-\u036f]")


def search_key(text: str) -> str:
    """Drop case and accents, which whoever searches may not be able to type."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text.casefold()))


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


def is_letters(word: str) -> bool:
    """Say whether a word has only letters and their marks, such as the vowel signs of Hindi."""
    return word.isalpha() or bool(_LETTERS.fullmatch(word))


def occurrences(text: str, form: str) -> list[tuple[int, int]]:
    """Find a folded word or phrase in a text. A verb whose prefix stands apart is found alone."""
    words = [found.span() for found in _WORDS.finditer(text)]
    ends = {end for _, end in words}
    for part in (form, form.partition(" ")[0]):
        spans = [(start, start + len(part)) for start, _ in words if start + len(part) in ends]
        if found := [(start, end) for start, end in spans if fold(text[start:end]) == part]:
            return found
    return []
