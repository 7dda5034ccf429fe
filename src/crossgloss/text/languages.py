"""The one parser of the tags and names that people give to languages."""

from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from langcodes import Language, tag_is_valid
from language_data.names import name_to_code

_LONGEST_NAME = 40
# The codes under which libraries file a language, where they do not use its own.
_FILED_UNDER = {
    **dict.fromkeys(["bs", "hr", "sr"], "hbs"),
    "no": "nb",
    "nb": "no",
    "nn": "no",
    "fil": "tl",
    "ki": "kik",
    "cmn": "zh",
}


@lru_cache(maxsize=1024)
def language_tag(name: str) -> str:
    """Spell a code or a name as BCP 47 does: `EN_gb` as `en-GB`, and `eng` or `angol` as `en`."""
    typed = name.strip().lower().replace("_", "-")
    if len(typed) > _LONGEST_NAME:
        return typed
    with suppress(ValueError):
        if (language := Language.get(typed)).is_valid():
            return language.to_tag()
    return str(name_to_code("language", typed, "und") or typed)


def language_name(tag: str) -> str:
    """Name a language in English, or else repeat its tag."""
    return Language.get(tag).display_name() if tag_is_valid(tag) else tag


def primary_language(name: str) -> str:
    """Reduce a name or a tag to its language, without script or country."""
    return language_tag(name).partition("-")[0]


def supported_language(name: str, codes: Container[str]) -> str | None:
    """Find a language among the `codes` of a library's stemmers, lemmas or lists."""
    code = primary_language(name)
    return next((each for each in (code, _FILED_UNDER.get(code, code)) if each in codes), None)


def is_language(name: str, expected: Iterable[str | None] = ()) -> bool:
    """Tell the name or code of a language that is `expected`, or that has a code of two letters.

    Most words of three letters are the code of some language, so the others cannot count.
    """
    code = primary_language(name)
    is_common = (
        len(code) == 2 and code.isascii() and code.isalpha() and Language.get(code).is_valid()
    )
    return is_common or code in map(primary_language, filter(None, expected))


def find_language(wanted: str, names: Sequence[str]) -> int | None:
    """Find the same tag among `names`, or else the same language in any country."""
    for spelt in (language_tag, primary_language):
        if spelt(wanted) in (tags := list(map(spelt, names))):
            return tags.index(spelt(wanted))
    return None
