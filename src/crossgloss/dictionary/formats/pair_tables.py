"""Word pairs in a table, a workbook, or a list that someone typed."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import mode

from crossgloss.dictionary.formats.base import Equivalent, Languages
from crossgloss.dictionary.formats.glosses import listed_translations, part_of_speech, without_notes
from crossgloss.dictionary.formats.vetting import needs_vetting, vetted, withholds
from crossgloss.files.opening import FilePath, read_lines
from crossgloss.files.tables import (
    Row,
    RowStream,
    column_key,
    read_table,
    warn_of_lines,
)
from crossgloss.files.workbooks import is_workbook
from crossgloss.readers.columns import NUMBER, find_columns

_SAMPLE_ROWS = 100
_POS_HEADINGS = {"pos", "partofspeech", "upos", "wordclass", "category", "szófaj"}
_SIGN = re.compile(r"[ \xa0](?:--?>?|=>|[–—→])[ \xa0]|=|:[ \xa0]")
_TYPED_LINE = re.compile(rf'[^\t,;|"]+?(?:{_SIGN.pattern}|  )[^\t]+')
_GAP = re.compile(r" {2,}|\t")


def read_pair_table(
    path: FilePath, columns: Mapping[str, str] | None, encoding: str | None, languages: Languages
) -> tuple[Iterator[Equivalent], bool]:
    """Read the two columns of the pairs, and say whether `languages` settled their direction."""
    table = _typed_list(path, encoding) or read_table(path, encoding=encoding)
    head = list(islice(table.rows, _SAMPLE_ROWS))
    rows: Iterator[Row] = chain(head, table.rows)
    if table.separator == "\t" and all(sum(map(bool, row.cells)) <= 2 for row in head):
        rows = map(_closed_up, rows)
    sides, rows, by_language = find_columns(
        RowStream(table.separator, rows), columns, path, languages
    )
    first = list(islice(rows, 1))
    above = [row for row in head if first and row.line < first[0].line]
    keys = [column_key(cell) for cell in above[-1].cells] if above else []
    rows = chain(first, rows)
    if needs_vetting(keys):
        at = {key: n for n, key in enumerate(keys)} | {"source": sides[0], "target": sides[1]}
        # Decisions and parts of speech belong to the table's own source and target.
        turn = by_language and sides[0] > sides[1]
        at |= {"source": min(sides), "target": max(sides)} if turn else {}
        found = vetted([(row.line, {k: row.cell(n) for k, n in at.items()}) for row in rows], path)
        return map(Equivalent.swapped, found) if turn else found, by_language
    tagged = next((at for at, key in enumerate(keys) if key in _POS_HEADINGS), None)
    width = len(keys) or mode([_width(row) for row in head] or [0])
    rows = _telling_of_further_cells(rows, width, path) if table.separator != " " else rows
    return _equivalents(rows, sides, tagged, keys, table.separator, path), by_language


def _equivalents(
    rows: Iterable[Row],
    sides: tuple[int, int],
    pos_column: int | None,
    headings: Sequence[str],
    separator: str | None,
    path: FilePath,
) -> Iterator[Equivalent]:
    found: list[tuple[str, str, bool, str]] = []
    incomplete, ambiguous = [], []
    for row in rows:
        if separator == "\t" and found and len(row.cells) == 1 and len(row.cell(0).split()) == 2:
            row = Row(row.line, tuple(row.cell(0).split()))
        source, target = map(row.cell, sides)
        if not source or not target:
            incomplete.append(row.line)
        elif separator == " " and not _only_notes_follow(row):
            ambiguous.append(row.line)
        else:
            tag = row.cell(max(sides) + 1 if pos_column is None else pos_column)
            unreviewed = any(map(withholds, headings, row.cells))
            found.append((source, target, unreviewed, tag))
    if found:
        warn_of_lines(path, incomplete, "a word or its translation is missing")
        warn_of_lines(path, ambiguous, "three or more words; put a tab between the two sides")
    tags = [tag for *_, tag in found if tag]
    parts = {tag: part_of_speech(tag) for tag in set(tags)}
    # Without a heading, the next column may as well hold remarks that look like a tag by chance.
    if pos_column is None and 2 * sum(bool(parts[tag]) for tag in tags) <= len(tags):
        parts = {}
    for source, target, unreviewed, tag in found:
        for translation in listed_translations(target):
            yield Equivalent(
                without_notes(source), translation, parts.get(tag), unreviewed=unreviewed
            )


def _width(row: Row) -> int:
    return max((at for at, cell in enumerate(row.cells, 1) if cell), default=0)


def _telling_of_further_cells(rows: Iterable[Row], width: int, path: FilePath) -> Iterator[Row]:
    """Name the lines with words past the table's edge, which may be translations or remarks."""
    lines = []
    for row in rows:
        further = [cell for cell in row.cells[max(width, 2) :] if without_notes(cell)]
        if not all(part_of_speech(cell) or NUMBER.fullmatch(cell) for cell in further):
            lines.append(row.line)
        yield row
    advice = "if they are translations, give each a line, or part them with semicolons in one cell"
    warn_of_lines(path, lines, advice, what="the further cells of ")


def _only_notes_follow(row: Row) -> bool:
    return all(map(NUMBER.fullmatch, without_notes(" ".join(row.cells)).split(" ")[2:]))


def _closed_up(row: Row) -> Row:
    """Take several tabs, with which people line up a column, for one."""
    filled = tuple(filter(None, row.cells))
    return Row(row.line, filled) if len(filled) == 2 else row


def _typed_list(path: FilePath, encoding: str | None) -> RowStream | None:
    """Recognise `kutya - dog`, `kutya = dog`, `kutya: dog`, and columns lined up with spaces."""
    if not Path(path).is_file() or is_workbook(path):
        return None
    head = [line.strip() for line in islice(read_lines(path, encoding), _SAMPLE_ROWS)]
    if 2 * sum(bool(_TYPED_LINE.fullmatch(line[:1000])) for line in head) <= sum(map(bool, head)):
        return None
    lines = enumerate(read_lines(path, encoding), 1)
    return RowStream(
        "\t", (Row(n, _typed_cells(line.strip())) for n, line in lines if line.strip())
    )


def _typed_cells(line: str) -> tuple[str, ...]:
    cells = _SIGN.split(line, 1) if _SIGN.search(line) else _GAP.split(line)
    return tuple(cell.strip() for cell in cells)
