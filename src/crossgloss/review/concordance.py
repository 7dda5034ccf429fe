"""The lines that a draft keeps of its texts, to show each headword in use."""

import json
import zlib
from collections.abc import Iterable
from sqlite3 import Connection, DatabaseError

from crossgloss.dictionary.entry import Line, Quotation
from crossgloss.review import entry_tables as rows
from crossgloss.review.events import DraftEntry
from crossgloss.text.words import fold, occurrences


def packed(lines: Iterable[Line]) -> bytes:
    """Return an article's lines as they are stored."""
    return zlib.compress(json.dumps([*lines], ensure_ascii=False).encode(errors="replace"))


def concordance_of(db: Connection, entry: DraftEntry, form: str | None) -> list[Quotation]:
    """Give the lines of the forms that an entry has now, wherever they were drafted."""
    homes = entry.origins.forms or {fold(each): (entry.id,) for each in entry.forms}
    wanted = {(n, key) for key in ([fold(form)] if form else homes) for n in homes[key]}
    lines = [
        line
        for number in sorted({number for number, _ in wanted})
        for line in _stored_lines(db, number)
        if (number, line.form) in wanted
    ]
    lines.sort(key=lambda line: line.translation is None)
    quoted = map(_quoted, lines) if lines or form else entry.examples
    return list(dict.fromkeys(quoted))


def _stored_lines(db: Connection, number: int) -> list[Line]:
    found = rows.column(db, "SELECT lines FROM concordances WHERE article = ?", number)
    try:
        return [Line(*line) for data in found for line in json.loads(zlib.decompress(data))]
    except (zlib.error, TypeError, ValueError) as error:
        raise DatabaseError("a concordance cannot be read") from error


def _quoted(line: Line) -> Quotation:
    start, end = next(iter(occurrences(line.text, line.form)), (0, 0))
    return Quotation(line.text, start, end, line.source, line.translation)
