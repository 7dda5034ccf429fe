"""Parallel text of one file a language, aligned by line: loose, or in one of OPUS's zips."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any, cast

from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath, decode_blocks, read_lines, split_lines
from crossgloss.readers.corpora.translations import Unit

_SIDE = re.compile(r"(?:.*\.)?(\w+)-(\w+)\.(\1|\2)")


def read_aligned_files(
    first: FilePath, second: FilePath, encoding: str | None = None
) -> Iterator[tuple[int, str, str]]:
    """Return each line's number and its text in both files, which must be equally long."""
    return _side_by_side(read_lines(first, encoding), read_lines(second, encoding), first, second)


def opus_sides(path: FilePath) -> dict[str, str]:
    """Return the two members of a zip in Moses's format by their languages, or nothing."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
    except (OSError, RuntimeError, ValueError, zipfile.BadZipFile):
        return {}
    sides = [match for name in names if (match := _SIDE.fullmatch(Path(name).name))]
    members = {side[3]: next(name for name in names if name.endswith(side[0])) for side in sides}
    if len(sides) != 2 or len(members) != 2:
        return {}
    return {language: members[language] for language in sides[0].groups()[:2]}


def opus_units(path: FilePath, encoding: str | None) -> Iterator[Unit]:
    """Read both sides of one of OPUS's zips, without unpacking them."""
    sides = opus_sides(path)
    first, second = sides.values()

    def lines(member: str) -> Iterator[str]:
        with archive.open(member) as packed:
            stream = io.BufferedReader(cast(Any, packed))
            name = f"{path}/{member}"
            yield from split_lines(decode_blocks(stream, name, encoding), name)

    try:
        with zipfile.ZipFile(path) as archive:
            for line, *texts in _side_by_side(lines(first), lines(second), first, second):
                yield line, dict(zip(sides, texts, strict=True))
    except (EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"the zip is damaged ({error}); fetch it again.", path) from error


def _side_by_side(
    lefts: Iterable[str], rights: Iterable[str], first: FilePath, second: FilePath
) -> Iterator[tuple[int, str, str]]:
    for number, (left, right) in enumerate(zip_longest(lefts, rights), 1):
        if None in (left, right) and (left or right or "").strip():
            shorter, longer = (first, second) if left is None else (second, first)
            raise InputError(f"{shorter} has no such line; the files must align.", longer, number)
        yield number, left or "", right or ""
