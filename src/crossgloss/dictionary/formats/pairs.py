"""Read word pairs as people have them."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike

from crossgloss.core.errors import InputError
from crossgloss.dictionary.entry import Pair, PartOfSpeech
from crossgloss.dictionary.formats.base import Equivalent, Languages
from crossgloss.dictionary.formats.recognition import read_equivalents
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import Row, column_key, read_table, warn_of_lines
from crossgloss.readers.columns import NUMBER, find_word_column
from crossgloss.text.language_id import runs_backwards
from crossgloss.text.words import compose

Pairs = FilePath | Iterable[Pair] | Mapping[str, str]

TaggedPairs = dict[Pair, PartOfSpeech | None]
"""Pairs in order, each with its part of speech if the file tells one."""

_COUNTS = {"count", "freq", "frequency", "n", "rank"}


def read_pairs(
    path: FilePath,
    *,
    reverse: bool = False,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    languages: Languages | None = None,
    unreviewed: bool = False,
) -> list[Pair]:
    """Read (source, target) pairs, in order and without repeats.

    The file is a table, a workbook or a typed list; TEI, LIFT, TBX or StarDict; Wiktionary's JSON
    Lines from kaikki.org; or any export of ours. In a table, the first two columns of text count,
    unless a header names others, and a cell may list several translations. Lines that hold no pair
    are reported by number. A pair that the file marks as a guess or as deprecated does not count.

    Args:
        path: The file, plain or compressed.
        reverse: Swap the sides.
        columns: Maps `source` and `target` to unusual headings.
        encoding: The encoding of text that is not UTF-8, such as cp1250.
        languages: The codes of the source and the target, either of which may be None. If the file
            names its languages, they choose among them and settle the direction. Pairs that plainly
            run the other way are turned round, and those of other languages are refused.
        unreviewed: Read the guesses and the deprecated pairs too.

    Returns:
        The pairs, in NFC.

    Example:
        >>> read_pairs("termbase.tbx", languages=("es", "en"))[0]
        ('cúmulo abierto', 'open cluster')
    """
    found = read_equivalents(
        path,
        reverse=reverse,
        languages=languages,
        columns=columns,
        encoding=encoding,
        unreviewed=unreviewed,
    )
    return list(_tagged(found))


def read_words(
    path: FilePath,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    language: str | None = None,
) -> list[str]:
    """Read a list of words: one a line, or a column of a table or a workbook.

    That is the first column, unless a header names the source or its `language`.
    """
    table = read_table(path, encoding=encoding)
    column, rows = find_word_column(table, (columns or {}).get("source"), path, language)
    words, empty, crowded = [], [], []
    for row in _without_counts(list(rows)) if column is None else rows:
        cells = list(filter(None, row.cells if column is None else [row.cell(column)]))
        if table.separator == " " and not all(map(NUMBER.fullmatch, cells[1:])):
            cells = [" ".join(cells)]
        if not all(map(NUMBER.fullmatch, cells[1:])):
            crowded.append(row.line)
        if cells:
            words.append(compose(cells[0]))
        else:
            empty.append(row.line)
    if not words:
        raise InputError("found no words; write one on each line.", path)
    warn_of_lines(path, empty, "the word is missing")
    warn_of_lines(path, crowded, "write one word a line", what="all but the first cell of ")
    return list(dict.fromkeys(words))


def _without_counts(rows: list[Row]) -> list[Row]:
    """Drop a first or last column of numbers, such as `uniq -c` writes, with its header."""
    filled = [Row(row.line, tuple(filter(None, row.cells))) for row in rows]
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        counted = [bool(row.cells[1:] and NUMBER.fullmatch(row.cells[end])) for row in filled]
        if 2 * sum(counted) > len(filled):
            filled = [
                Row(row.line, row.cells[rest]) if has_count else row
                for at, (row, has_count) in enumerate(zip(filled, counted, strict=True))
                if at or has_count or not row.cells[1:] or column_key(row.cells[end]) not in _COUNTS
            ]
    return filled


def as_words(
    words: FilePath | Iterable[str] | None, encoding: str | None = None, language: str | None = None
) -> list[str]:
    """Take words from a file, or as they are given."""
    if isinstance(words, str | PathLike):
        return read_words(words, encoding=encoding, language=language)
    return [] if words is None else list(words)


def as_pairs(
    pairs: Pairs, languages: Sequence[str | None] | None = None, encoding: str | None = None
) -> TaggedPairs:
    """Take pairs from a file, or as they are given, in the direction of any `languages`."""
    both = (languages[0], languages[1]) if languages else None
    if isinstance(pairs, str | PathLike):
        return _tagged(read_equivalents(pairs, languages=both, encoding=encoding))
    found = []
    for pair in pairs.items() if isinstance(pairs, Mapping) else pairs:
        try:
            source, target = map(compose, () if isinstance(pair, str) else pair)
        except (TypeError, ValueError) as error:
            raise InputError(f"found {pair!r:.60}; give pairs of a word and a word.") from error
        found.append((source, target))
    if both and found and runs_backwards(found, both, None):
        found = [(target, source) for source, target in found]
    return dict.fromkeys(found)


def _tagged(equivalents: Iterable[Equivalent]) -> TaggedPairs:
    tagged: TaggedPairs = {}
    for each in equivalents:
        pair = compose(each.source), compose(each.target)
        tagged[pair] = tagged.get(pair) or each.pos
    return tagged
