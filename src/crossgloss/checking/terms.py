"""The words by which a claim and a passage are matched."""

import re

import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS

from crossgloss.errors import InputError
from crossgloss.text.words import fold, split_words

_LANGUAGE_CODE = re.compile("[a-z]{2,3}")
_HYPHEN = re.compile("[-\u2010\u2011]")
_IRREGULAR_PLURALS = {"men": "man", "women": "woman", "children": "child", "people": "person"}
_PRONOUN = re.compile(
    r"\b(?:he|she|it|they|this|these|that|those)\b|^(?:his|her|its|their|such)\b", re.IGNORECASE
)


class Terms:
    """Turns text into stems. Stop words and pronouns are known for English alone."""

    def __init__(self, language: str) -> None:
        if not _LANGUAGE_CODE.fullmatch(language):
            raise InputError(f"--language is {language!r}; give a code such as en or hu.")
        self.language = language
        self._english = language == "en"
        self._stop_words = frozenset(STOPWORDS_EN_PLUS if self._english else ())
        try:
            self._stemmer = Stemmer.Stemmer(language)
        except KeyError:  # Snowball lacks the language, so whole words are matched.
            self._stemmer = None

    def __call__(self, text: str) -> list[str]:
        """List the stems of a text's words, less its stop words."""
        words = split_words(_HYPHEN.sub(" ", fold(text).replace("’", "'")))
        words = [_IRREGULAR_PLURALS.get(w, w) for w in words if w not in self._stop_words]
        return list(self._stemmer.stemWords(words)) if self._stemmer else words

    def has_pronoun(self, sentence: str) -> bool:
        """Say whether a sentence may refer to its neighbours. Outside English, any may."""
        return not self._english or _PRONOUN.search(sentence) is not None
