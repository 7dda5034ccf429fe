"""Order words as a language's own dictionaries do, by the rules of the Unicode CLDR."""

import icu


class Alphabet:
    """The order and the letters of one language, in which `cs` or `ö` may be a letter."""

    def __init__(self, tag: str) -> None:
        # Without the root, ICU would take a language that it lacks for the machine's own.
        known = icu.Collator.getAvailableLocales()
        locale = icu.Locale(tag.replace("-", "_"))
        self._locale = locale if locale.getLanguage() in known else icu.Locale.getRoot()
        self._collator = icu.Collator.createInstance(self._locale)
        # Dictionaries go letter by letter, past spaces and hyphens.
        handling = icu.UCollAttribute.ALTERNATE_HANDLING
        self._collator.setAttribute(handling, icu.UCollAttributeValue.SHIFTED)
        self._index = icu.AlphabeticIndex(self._locale).buildImmutableIndex()

    def key(self, word: str) -> bytes:
        """Give what to sort a word by."""
        return bytes(self._collator.getSortKey(word))

    def letter(self, word: str) -> str:
        """Name the letter under which a word stands."""
        plain = word.lstrip("-'’")
        label, kind = self._index.getBucket(self._index.getBucketIndex(plain))
        if kind == icu.UAlphabeticIndexLabelType.NORMAL:
            return str(label).capitalize()
        return plain[0].upper() if plain[:1].isalpha() else "#"
