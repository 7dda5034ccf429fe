"""Read the names and codes that people give to languages."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from langcodes import Language
from language_data.names import name_to_code

_LONGEST_NAME = 40


@lru_cache(maxsize=1024)
def language_tag(name: str) -> str:
    """Spell `EN_gb` as `en-gb`, and `eng`, `English` or `angol` as `en`."""
    typed = name.strip().lower().replace("_", "-")
    if len(typed) > _LONGEST_NAME:
        return typed
    with suppress(ValueError):
        if (language := Language.get(typed)).is_valid():
            return language.to_tag().lower()
    return str(name_to_code("language", typed, "und") or typed).lower()


def primary_language(name: str) -> str:
    """Reduce a name or a tag to its language, without script or country."""
    return language_tag(name).partition("-")[0]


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
