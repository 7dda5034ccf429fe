"""Find the languages that are asked for among those that a file names."""

import re
from collections.abc import Sequence
from pathlib import Path

from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import Row
from crossgloss.text.language_id import Identification
from crossgloss.text.languages import find_language, is_language, language_tag, primary_language

Wanted = Sequence[str | None]
"""The codes of a source and a target language, with None for one that may be any."""

_WORDS_OF_A_HEADING = 2
_LONGEST_CODE = 3
_BEFORE_A_CODE = re.compile(r".*[_(\[]")
_ID, _DIGITS = re.compile(r"\S*\d\S*"), re.compile(r"\d+")
# A headword is repeated for each of its translations, but not as often as this.
_FEWEST_LABELS, _REPEATS = 5, 40


def require_languages(
    wanted: Wanted, names: Sequence[str], path: FilePath, line: int | None = None
) -> list[int]:
    """Find each of the `wanted` languages among `names`, or say which there are."""
    indices = [find_language(language, names) for language in wanted if language]
    if None in indices or len(set(indices)) < len(indices):
        problem = f"this holds {', '.join(names)}, and not {' and '.join(filter(None, wanted))}"
        raise InputError(f"{problem}; name its own languages, or give another file.", path, line)
    named = (index for index in indices if index is not None)
    others = (index for index in range(len(names)) if index not in indices)
    return [next(named if language else others) for language in wanted]


def holds_words(cells: Sequence[str]) -> bool:
    """Tell a column of words or sentences from one of ids, of scores or of a few labels."""
    texts = [cell for cell in cells if cell and not _ID.fullmatch(cell)]
    kinds = {_DIGITS.sub("", text) for text in texts}
    are_labels = len(texts) >= _FEWEST_LABELS and len(kinds) <= max(len(texts) // _REPEATS, 1)
    return bool(texts) and not are_labels


def languages_in_header(header: Row, below: Sequence[Row], wanted: Wanted) -> dict[int, str]:
    """Return the languages that a row names, by column, if there are two or more."""
    named, is_sure = {}, False
    for at, cell in enumerate(header.cells):
        if not (name := _language_in(cell, wanted)):
            continue
        is_wanted = any(find_language(each, [name]) is not None for each in filter(None, wanted))
        if is_wanted or (name.isalpha() and len(name) > _LONGEST_CODE):
            named[at], is_sure = name, True
            continue
        # `No`, `id` and `ne` are codes too, so the column must bear the language out.
        column = [row.cell(at) for row in below]
        if holds_words(column) and not (found := Identification(column)).rules_out(name):
            named[at] = name
            is_sure |= primary_language(name) in (found.language, "en")
    return named if is_sure and len(set(map(language_tag, named.values()))) > 1 else {}


def _language_in(heading: str, wanted: Wanted) -> str | None:
    """Find the language of `English`, `EN:`, `English word`, `term_en` or `Source (en)`."""
    if len(heading.split()) > _WORDS_OF_A_HEADING:
        return None
    names = heading.strip("#: "), _BEFORE_A_CODE.sub("", heading).rstrip(")]")
    return next((name for name in names if name and is_language(name, wanted)), None)


def languages_in_name(
    path: FilePath, columns: Sequence[Sequence[str]], wanted: Wanted
) -> list[str]:
    """Return a code for each of the `columns` from a name such as `flores-en-hu.tsv`, or none."""
    for part in reversed(Path(path).name.lower().split(".")):
        words = re.split("[-_]", part)
        codes = words[-len(columns) :]
        are_codes = all(len(code) <= _LONGEST_CODE and is_language(code, wanted) for code in codes)
        if not are_codes or len(set(codes)) < len(columns):
            continue
        if _has_all(wanted, codes):
            return codes
        # Any short word may be a code, as in `hu-en-it`, so the text must not belie the others.
        is_belied = (
            Identification(c).rules_out(code) for c, code in zip(columns, codes, strict=True)
        )
        return [] if _has_all(wanted, words) or any(is_belied) else codes
    return []


def _has_all(wanted: Wanted, names: Sequence[str]) -> bool:
    return all(find_language(language, names) is not None for language in wanted if language)
