"""Find the languages that are asked for among those that a file names."""

import locale
import re
from collections.abc import Sequence
from pathlib import Path

from crossgloss.errors import InputError
from crossgloss.files.opening import FilePath
from crossgloss.readers.columns import LANGUAGE_HEADINGS

_CODE = re.compile(r"([a-z]{2,3})([-_@][a-z\d]+)*")
_TWO_LETTER_CODES = {name[:2] for name in locale.locale_alias if re.match(r"..(_|$)", name)}


def _code(name: str) -> str:
    """Spell `EN_gb` as `en-gb`, and `English` as `en`."""
    name = name.strip().lower().replace("_", "-")
    return next((min(names, key=len) for names in LANGUAGE_HEADINGS if name in names), name)


def find_language(wanted: str, names: Sequence[str]) -> int | None:
    """Find the same code, or else the same language in any country."""
    codes, code = list(map(_code, names)), _code(wanted)
    if code in codes:
        return codes.index(code)
    languages = [each.partition("-")[0] for each in codes]
    return languages.index(own) if (own := code.partition("-")[0]) in languages else None


def require_languages(wanted: Sequence[str], names: Sequence[str], path: FilePath) -> list[int]:
    """Find each of the `wanted` languages, or say which there are."""
    places = [find_language(language, names) for language in wanted]
    found = [place for place in places if place is not None]
    if len(set(found)) < len(wanted):
        problem = f"this holds {', '.join(names)}, and not {' and '.join(wanted)}"
        raise InputError(f"{problem}; name its own languages, or give another file.", path)
    return found


def are_languages(names: Sequence[str], wanted: Sequence[str]) -> bool:
    """Tell whether names are those of languages: two known or wanted ones are enough."""
    codes = {match[1] for name in names if (match := _CODE.fullmatch(_code(name)))}
    known = _TWO_LETTER_CODES | {_code(language).partition("-")[0] for language in wanted}
    return len(codes & known) >= 2 or all(find_language(w, names) is not None for w in wanted)


def languages_in_name(path: FilePath, columns: int) -> list[str]:
    """Return a code for each column from a name such as `flores-en-hu.tsv`, or none."""
    for part in reversed(Path(path).name.lower().split(".")):
        codes = re.split("[-_]", part)[-columns:]
        if len(codes) == columns > 1 and all(re.fullmatch("[a-z]{2,3}", code) for code in codes):
            return codes
    return []
