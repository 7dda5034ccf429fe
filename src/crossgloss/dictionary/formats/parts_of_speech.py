"""The names that dictionaries give to parts of speech."""

from crossgloss.dictionary.entry import PartOfSpeech
from crossgloss.text.words import fold

# Abbreviations, Universal Dependencies, and the languages in which FLEx is most often run.
_NAMES: dict[PartOfSpeech, str] = {
    "noun": "n noun subst substantive nome substantivo sustantivo nom substantiv fn főnév",
    "proper noun": "pn prop propn propernoun name tulajdonnév",
    "verb": "v vb vi vt verb verbo verbe aux ige",
    "adjective": "adj adjective adjectivo adjetivo adjectif adjektiv mn melléknév",
    "adverb": "adv adverb advérbio adverbio adverbe határozószó",
    "pronoun": "pron pronoun pronome pronombre pronom névmás",
    "determiner": "det determiner art article névelő",
    "numeral": "num numeral számnév",
    "adposition": "adp adposition prep preposition postp postposition preposição preposición"
    " préposition névutó",
    "conjunction": "conj cconj sconj conjunction conjunção conjunción conjonction kötőszó",
    "particle": "part ptcl particle partícula",
    "interjection": "int intj interj interjection interjeição interjección indulatszó",
}
_BY_NAME = {name: pos for pos, names in _NAMES.items() for name in names.split()}


def part_of_speech(tag: object) -> PartOfSpeech | None:
    """Read a tag such as `n.`, `PROPN` or `Transitive verb`. An unclear one gives None."""
    if not isinstance(tag, str):
        return None
    words = fold(tag).replace(".", " ").split()
    if whole := _BY_NAME.get("".join(words)):
        return whole
    named = {_BY_NAME[word] for word in words if word in _BY_NAME and len(word) > 3}
    return named.pop() if len(named) == 1 and "phrase" not in words else None
