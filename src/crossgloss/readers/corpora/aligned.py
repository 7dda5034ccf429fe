"""Parallel text of one file a language, aligned by line: loose, or in one of OPUS's zips."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from crossgloss.core.errors import InputError
from crossgloss.files.formats import members_of, open_zip
from crossgloss.files.opening import FilePath, decode_blocks, open_bytes, read_lines, split_lines
from crossgloss.readers.corpora.translations import Unit

_SIDE = re.compile(r"(?:.*\.)?(\w+)-(\w+)\.(\1|\2)")


def read_aligned_files(
    first: FilePath, second: FilePath, encoding: str | None = None
) -> Iterator[tuple[int, str, str]]:
    """Return each line's number and its text in both files, which must be equally long."""
    return _side_by_side(read_lines(first, encoding), read_lines(second, encoding), first, second)


def opus_sides(path: FilePath) -> dict[str, str]:
    """Return the two members of a zip in Moses's format by their languages, or nothing."""
    with open_zip(path) as archive:
        names = list(members_of(archive))
    sides = [match for name in names if (match := _SIDE.fullmatch(Path(name).name))]
    members = {side[3]: next(name for name in names if name.endswith(side[0])) for side in sides}
    if len(sides) != 2 or len(members) != 2:
        return {}
    return {language: members[language] for language in sides[0].groups()[:2]}


def opus_units(path: FilePath, sides: dict[str, str], encoding: str | None) -> Iterator[Unit]:
    """Read both sides of one of OPUS's zips, without unpacking them."""
    first, second = sides.values()

    def lines(member: str) -> Iterator[str]:
        with open_bytes(path, member) as stream:
            name = f"{path}/{member}"
            yield from split_lines(decode_blocks(stream, name, encoding), name)

    for line, *texts in _side_by_side(lines(first), lines(second), first, second):
        yield line, dict(zip(sides, texts, strict=True))


def _side_by_side(
    lefts: Iterable[str], rights: Iterable[str], first: FilePath, second: FilePath
) -> Iterator[tuple[int, str, str]]:
    for number, (left, right) in enumerate(zip_longest(lefts, rights), 1):
        if None in (left, right) and (left or right or "").strip():
            shorter, longer = (first, second) if left is None else (second, first)
            raise InputError(f"{shorter} has no such line; the files must align.", longer, number)
        yield number, left or "", right or ""
