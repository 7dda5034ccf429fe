"""The words by which a claim and a passage are matched."""

import re
import unicodedata
from collections.abc import Sequence

import Stemmer
from bm25s import stopwords

from crossgloss.text.languages import supported_language
from crossgloss.text.quantities import find_quantities, plain
from crossgloss.text.words import Token, fold, split_words

_STOP_WORDS = {
    "en": "EN_PLUS", "de": "GERMAN", "nl": "DUTCH", "fr": "FRENCH", "es": "SPANISH",
    "pt": "PORTUGUESE", "it": "ITALIAN", "ru": "RUSSIAN", "sv": "SWEDISH", "no": "NORWEGIAN",
    "zh": "CHINESE", "tr": "TURKISH", "ko": "KOREAN", "da": "DANISH",
}  # fmt: skip
_HUNGARIAN_STOP_WORDS = "a az egy és is de hogy nem meg van volt vagy ez azt ezt mint már csak"
_SEPARATES = re.compile(r"[-\u2010\u2011_]|(?<=\d)(?=[^\W\d])")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split())}


class Terms:
    """Turns text into stems and values, as far as the language's stemmer and stop words are known.

    Numbers are read in the `notation` of the text's own language, where that is another.
    """

    def __init__(self, language: str) -> None:
        self.language = language
        known = supported_language(language, _STOP_WORDS) or language
        listed = getattr(stopwords, f"STOPWORDS_{_STOP_WORDS.get(known)}", ())
        self._stop_words = frozenset(_HUNGARIAN_STOP_WORDS.split() if language == "hu" else listed)
        try:
            self._stemmer = Stemmer.Stemmer(known)
        except KeyError:
            self._stemmer = None
        self.has_stemmer = self._stemmer is not None

    def __call__(self, text: str, notation: str | None = None) -> list[str]:
        """List a text's terms. Stop words count only in a text that has no others."""
        return self.content(text, notation) or split_words(fold(text))

    def content(self, text: str, notation: str | None = None) -> list[str]:
        """List the terms that are no stop words."""
        terms, done = [], 0
        for each in find_quantities(text, notation or self.language):
            terms += self._stems(text[done : each.start])
            terms += dict.fromkeys(map(plain, (each.number, each.value)))
            done = each.start + len(each.digits)
        return [*terms, *self._stems(text[done:])]

    def of_tokens(self, text: str, tokens: Sequence[Token], notation: str) -> list[list[str]]:
        """List the terms of each of a text's tokens. The parts of `1,200.5` get the whole's."""
        terms = [self._stems(token.text) for token in tokens]
        for each in find_quantities(text, notation):
            for at, token in enumerate(tokens):
                if token.is_word and each.start <= token.start < each.start + len(each.digits):
                    terms[at] = [plain(each.number)]
        return terms

    def _stems(self, text: str) -> list[str]:
        text = _SEPARATES.sub(" ", fold(unicodedata.normalize("NFKC", text)))
        words = [_NUMBERS.get(w, w) for w in split_words(text) if w not in self._stop_words]
        return list(self._stemmer.stemWords(words)) if self._stemmer else words

    def __reduce__(self) -> tuple[type["Terms"], tuple[str]]:
        return Terms, (self.language,)
