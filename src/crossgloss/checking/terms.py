"""The words by which a claim and a passage are matched."""

import logging
import re
import unicodedata

import Stemmer
from bm25s import stopwords

from crossgloss.core.errors import InputError
from crossgloss.text.words import fold, split_words

logger = logging.getLogger(__name__)

_LANGUAGE_CODE = re.compile("[a-z]{2,3}")
_STOP_WORDS = {
    "en": "EN_PLUS", "de": "GERMAN", "nl": "DUTCH", "fr": "FRENCH", "es": "SPANISH",
    "pt": "PORTUGUESE", "it": "ITALIAN", "ru": "RUSSIAN", "sv": "SWEDISH", "no": "NORWEGIAN",
    "zh": "CHINESE", "tr": "TURKISH", "ko": "KOREAN", "da": "DANISH",
}  # fmt: skip
_HUNGARIAN_STOP_WORDS = "a az egy és is de hogy nem meg van volt vagy ez azt ezt mint már csak"
_SEPARATES = re.compile("[-\u2010\u2011_]")
_THOUSANDS = re.compile(r"(?<=\d)[,\u00a0\u202f](?=\d{3}\b)")
_NUMBER_AND_UNIT = re.compile(r"(?<=\d)(?=[^\W\d])")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_SAME_WORD = {"men": "man", "women": "woman", "children": "child", "people": "person"} | {
    word: str(number) for number, word in enumerate(_NUMBER_WORDS.split())
}
_OPENING_CHARACTERS = 30
_PRONOUN = re.compile(
    r"\b(?:he|she|it|they|this|these|those)\b|^(?:his|her|its|their|such|that)\b", re.IGNORECASE
)


class Terms:
    """Turns text into stems, less the stop words, as far as the language's are known."""

    def __init__(self, language: str) -> None:
        if not _LANGUAGE_CODE.fullmatch(language):
            raise InputError(f"`language` is {language!r}; give a code such as en or hu.")
        self.language = language
        listed = getattr(stopwords, f"STOPWORDS_{_STOP_WORDS.get(language)}", ())
        self._stop_words = frozenset(_HUNGARIAN_STOP_WORDS.split() if language == "hu" else listed)
        try:
            self._stemmer = Stemmer.Stemmer(language)
        except KeyError:
            self._stemmer = None
            logger.warning("No stemmer knows the language %r; whole words are matched.", language)

    def __call__(self, text: str) -> list[str]:
        """List the terms of a text."""
        text = unicodedata.normalize("NFKC", _THOUSANDS.sub("", text)).replace("\u00ad", "")
        text = _NUMBER_AND_UNIT.sub(" ", _SEPARATES.sub(" ", fold(text).replace("’", "'")))
        words = [_SAME_WORD.get(w, w) for w in split_words(text) if w not in self._stop_words]
        return list(self._stemmer.stemWords(words)) if self._stemmer else words

    def has_pronoun(self, sentence: str) -> bool:
        """Say whether a sentence may refer to its neighbours. Outside English, any may."""
        return self.language != "en" or _PRONOUN.search(sentence) is not None

    def opens_with_pronoun(self, sentence: str) -> bool:
        """Say the same of a sentence's opening, where a pronoun points to the one before."""
        return self.has_pronoun(sentence[:_OPENING_CHARACTERS])

    def __reduce__(self) -> tuple[type["Terms"], tuple[str]]:
        return Terms, (self.language,)
