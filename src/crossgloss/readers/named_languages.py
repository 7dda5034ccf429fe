"""Find the languages that are asked for among those that a file names."""

import re
from collections.abc import Sequence
from pathlib import Path

from crossgloss.errors import InputError
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import Row
from crossgloss.text.language_id import Identification
from crossgloss.text.languages import find_language, is_language, language_tag

Wanted = Sequence[str | None]
"""The codes of a source and a target language, with None for one that may be any."""

_WORDS_OF_A_HEADING = 2


def require_languages(
    wanted: Wanted, names: Sequence[str], path: FilePath, line: int | None = None
) -> list[int]:
    """Find each of the `wanted` languages among `names`, or say which there are."""
    places = [find_language(language, names) for language in wanted if language]
    if None in places or len(set(places)) < len(places):
        problem = f"this holds {', '.join(names)}, and not {' and '.join(filter(None, wanted))}"
        raise InputError(f"{problem}; name its own languages, or give another file.", path, line)
    named = (place for place in places if place is not None)
    others = (place for place in range(len(names)) if place not in places)
    return [next(named if language else others) for language in wanted]


def languages_in_header(header: Row, below: Sequence[Row], wanted: Wanted) -> dict[int, str]:
    """Return a row's cells by column, if it names two or more languages, and else nothing."""
    named = {
        at: cell
        for at, cell in enumerate(header.cells)
        if cell and len(cell.split()) <= _WORDS_OF_A_HEADING and is_language(cell, wanted)
    }
    # `id` is the code of Indonesian too.
    named = {at: cell for at, cell in named.items() if cell.lower() != "id" or len(named) < 3}
    if len(set(map(language_tag, named.values()))) < 2:
        return {}
    if all(wanted) and all(find_language(str(w), [*named.values()]) is not None for w in wanted):
        return named
    # `ne` and `no` are words as well, so the columns must bear the names out.
    columns = {at: Identification([row.cell(at) for row in below]) for at in named}
    return {} if any(columns[at].rules_out(name) for at, name in named.items()) else named


def languages_in_name(path: FilePath, columns: int, wanted: Wanted) -> list[str]:
    """Return a code for each column from a name such as `flores-en-hu.tsv`, or none."""
    for part in reversed(Path(path).name.lower().split(".")):
        codes = re.split("[-_]", part)[-columns:]
        are_codes = all(len(code) in (2, 3) and is_language(code, wanted) for code in codes)
        if are_codes and len(set(codes)) == columns > 1:
            return codes
    return []
