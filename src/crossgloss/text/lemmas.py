"""Find each word's lemma: with simplemma, or with Hunspell in a language that it lacks."""

import logging
from collections.abc import Collection, Iterable

from crossgloss.text.hunspell import installed_speller
from crossgloss.text.languages import supported_language
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)

# A lemma may be a form in its turn: Hungarian `lovat` gives `lova`, and that gives `ló`.
_STEPS = 3
_ENOUGH_LEMMAS = 25_000
_LARGEST_RESERVE = 50_000


class Lemmatizer:
    """Lemmas in lower case, for words in lower case. Without a language a word is its own."""

    def __init__(self, language: str | None) -> None:
        self.language = language or ""
        self._code = supported_language(self.language, _languages()) or ""
        self._lemmas: dict[str, str] = {}
        self._speller = None
        self.has_dictionary = bool(self._code)
        if language and not self.has_dictionary:
            self._speller = installed_speller(language)
            if self._speller is None:
                message = "No lemmas are known for %r, so forms stay; a Hunspell dictionary helps."
                logger.warning(message, language)

    def __bool__(self) -> bool:
        return self.has_dictionary or self._speller is not None

    def __call__(self, words: Iterable[str]) -> list[str]:
        """List the lemmas. In a phrase only the last word changes."""
        split = [word.rpartition(" ") for word in words]
        new = [last for last in {last for _, _, last in split} if last not in self._lemmas]
        if self._speller:
            stems = self._speller.stems(new)
            self._lemmas |= {w: w if w in s or not s else fold(s[0]) for w, s in stems.items()}
        elif self.has_dictionary:
            self._lemmas |= {word: self._lemma(word) for word in new}
        return [first + gap + self._lemmas.get(last, last) for first, gap, last in split]

    def forget(self) -> None:
        """Free the memory of the words that were looked up."""
        if not self._speller:
            self._lemmas = {}

    def knows(self, word: str) -> bool:
        """Say whether simplemma's dictionary has the word."""
        from simplemma import is_known

        return self.has_dictionary and bool(word) and is_known(word, self._code)

    def reserve(self, found: Collection[str]) -> list[str]:
        """List the dictionary's lemmas, if the texts gave too few for most words to find theirs."""
        from simplemma.strategies import DefaultDictionaryFactory

        if not self.has_dictionary:
            return []
        listed = set(DefaultDictionaryFactory().get_dictionary(self._code).values())
        if len(listed.intersection(found)) >= _ENOUGH_LEMMAS or len(listed) > _LARGEST_RESERVE:
            return []
        return sorted(lemma for lemma in listed if lemma.isalpha() and lemma.islower())

    def _lemma(self, word: str) -> str:
        from simplemma import lemmatize

        for _ in range(_STEPS if word[:1].isalpha() else 0):
            word, before = fold(lemmatize(word, self._code)), word
            if word == before:
                break
        return word


def _languages() -> Collection[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return SUPPORTED_LANGUAGES
