"""Search, filter and sort a draft's entries, reading the table through at most once or twice."""

import glob
import json
from sqlite3 import Connection
from typing import Any

from crossgloss.dictionary.offensive.labels import is_withheld, parts_of
from crossgloss.review import entry_tables as rows
from crossgloss.review.events import DraftEntry
from crossgloss.review.options import ListOptions
from crossgloss.text.words import search_key

_FILTERS = {
    "status": "status = :status",
    "kind": "instr(kinds, :kind)",
    "offensive": "id IN (SELECT value FROM json_each(:offensive))",
    "pos": "instr(pos, ',' || :pos || ',')",
    "min_confidence": "confidence >= :min_confidence",
    "q": "search GLOB :part",
}
_ORDERS = {
    "priority": "priority DESC, id",
    "confidence": "confidence DESC, id",
    "doubt": "confidence, id",
    "frequency": "frequency DESC, id",
    "headword": "search, id",
}
# The headword itself, then a whole translation or form, and only then a part of a word.
_MATCH_RANK = "CASE instr(search, :whole) WHEN 0 THEN 3 WHEN 1 THEN headword != :q ELSE 2 END"
_LISTED = "id IN (SELECT value FROM json_each(:listed))"
_FEW = 2000


def find_entries(db: Connection, options: ListOptions) -> tuple[int, list[int]]:
    """Return how many entries match, and the numbers of those on the page that is asked for."""
    key = search_key(" ".join(options.q.split()))
    values = dict(options) | {"part": f"*{glob.escape(key)}*", "whole": f"\n{key}\n"}
    values["word"] = f"*\n{glob.escape(key)}\n*"
    if options.kind in ("offensive", "withheld"):
        found = offensive_entries(db, withheld=options.kind == "withheld")
        values |= {"offensive": json.dumps(found), "kind": None}
    where = " AND ".join(test for name, test in _FILTERS.items() if values.get(name)) or "1"
    order = _ORDERS[options.sort]

    def select(query: str, **changes: Any) -> list[int]:
        page = f"SELECT id FROM entries {query} LIMIT :limit OFFSET :offset"
        return [number for (number,) in db.execute(page, values | changes)]

    # To visit most rows in the order of an index is slower than to read them all in turn.
    scan = f"NOT INDEXED WHERE {where}"
    if where in ("1", _FILTERS["status"]):
        total = db.execute(f"SELECT count(*) FROM entries WHERE {where}", values).fetchone()[0]
    elif len(few := select(scan, limit=_FEW, offset=0)) < _FEW:
        closest_first = f"WHERE {_LISTED} ORDER BY {_MATCH_RANK}, {order}"
        return len(few), select(closest_first, listed=json.dumps(few))
    else:
        counting = (
            "SELECT count(*), json_group_array(id) FILTER (WHERE :q != '' AND search GLOB :word)"
        )
        total, values["listed"] = db.execute(f"{counting} FROM entries {scan}", values).fetchone()
    words = len(json.loads(values.setdefault("listed", "[]")))
    first = select(f"WHERE {_LISTED} ORDER BY {_MATCH_RANK}, {order}")
    rest = f"WHERE {where}" if options.sort == "priority" else scan
    rest += f" AND NOT {_LISTED}" * bool(words)
    left, offset = options.limit - len(first), max(0, options.offset - words)
    return total, first + select(f"{rest} ORDER BY {order}", limit=left, offset=offset)


def offensive_entries(db: Connection, *, withheld: bool = False) -> list[int]:
    """Find the entries with an offensive word, or only those in which one waits for a reviewer.

    The lists may change, so no table holds this.
    """
    label = rows.labeller(db)
    telling = set(map(search_key, label.source.telling | label.target.telling))
    searched = db.execute("SELECT id, search FROM entries")
    likely = [number for number, words in searched if not telling.isdisjoint(parts_of(words))]

    def is_wanted(entry: DraftEntry) -> bool:
        if withheld:
            return not entry.headword_rejected and any(
                is_withheld(entry, c) for c in entry.candidates
            )
        return entry.offensive or any(each.offensive for each in entry.candidates)

    return [entry.id for entry in rows.load(db, likely) if is_wanted(entry)]
