"""The words by which a claim and a passage are matched."""

import logging
import re
import unicodedata
from collections.abc import Sequence

import Stemmer
from bm25s import stopwords

from crossgloss.core.errors import InputError
from crossgloss.text.languages import primary_language, supported_language
from crossgloss.text.words import Token, fold, split_words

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
        self.language = code = primary_language(language)
        if not _LANGUAGE_CODE.fullmatch(code):
            raise InputError(f"`language` is {language!r}; give a code such as en or hu.")
        known = supported_language(code, _STOP_WORDS) or code
        listed = getattr(stopwords, f"STOPWORDS_{_STOP_WORDS.get(known)}", ())
        self._stop_words = frozenset(_HUNGARIAN_STOP_WORDS.split() if code == "hu" else listed)
        try:
            self._stemmer = Stemmer.Stemmer(known)
        except KeyError:
            self._stemmer = None
            logger.warning("No stemmer knows the language %r; whole words are matched.", language)

    def __call__(self, text: str) -> list[str]:
        """List the terms of a text."""
        text = unicodedata.normalize("NFKC", _THOUSANDS.sub("", text)).replace("\u00ad", "")
        text = _NUMBER_AND_UNIT.sub(" ", _SEPARATES.sub(" ", fold(text).replace("’", "'")))
        words = [_SAME_WORD.get(w, w) for w in split_words(text) if w not in self._stop_words]
        return list(self._stemmer.stemWords(words)) if self._stemmer else words

    def of_tokens(self, tokens: Sequence[Token]) -> list[list[str]]:
        """List each token's terms. The parts of `1,200,000` all get the whole number's term."""
        terms = [self(token.text) for token in tokens]
        first = 0
        for at in range(2, len(tokens)):
            before, comma, group = tokens[at - 2 : at + 1]
            if comma.text == "," and before.end + 1 == group.start and before.text.isdigit():
                first = first if terms[at - 2] is terms[first] else at - 2
                whole = self("".join(token.text for token in tokens[first : at + 1]))
                for part in range(first, at + 1, 2):
                    terms[part] = whole
        return terms

    def opens_with_pronoun(self, sentence: str) -> bool:
        """Say whether a sentence may lean on the one before it. Outside English, any may."""
        return self.language != "en" or bool(_PRONOUN.search(sentence[:_OPENING_CHARACTERS]))

    def __reduce__(self) -> tuple[type["Terms"], tuple[str]]:
        return Terms, (self.language,)
