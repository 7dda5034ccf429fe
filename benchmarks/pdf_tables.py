"""Compare the tables of PDFs, cell by cell, with those of the ICDAR 2013 table competition.

    python benchmarks/pdf_tables.py FOLDER/us-0[234]*-str.xml

Each file of cells has its PDF beside it. The set does not mark headers, so a table's header is
taken to be its first row, with the next one if a cell of the first spans columns.
"""

import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from crossgloss import read_document


class Cell(NamedTuple):
    """A cell of the true table."""

    rows: range
    columns: range
    text: str


def plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).lower())


def true_rows(region: Any) -> Iterator[list[tuple[list[str], str]]]:
    """Yield each row of two or more cells below the header, as values after their headers."""

    def reach(cell: Any, way: str) -> range:
        first = int(cell.get(f"start-{way}"))
        return range(first, int(cell.get(f"end-{way}", first)) + 1)

    texts = ((cell, plain(cell.findtext("content") or "")) for cell in region.iter("cell"))
    cells = [Cell(reach(cell, "row"), reach(cell, "col"), text) for cell, text in texts if text]
    top = min((cell.rows.start for cell in cells), default=0)
    first = [cell for cell in cells if cell.rows.start == top]
    body = max((max(c.rows.stop, top + 1 + (len(c.columns) > 1)) for c in first), default=0)
    header = [cell for cell in cells if cell.rows.start < body]
    for number in range(body, max((cell.rows.start for cell in cells), default=0) + 1):
        row = sorted((c for c in cells if number in c.rows), key=lambda cell: cell.columns.start)
        if row[1:]:
            yield [([h.text for h in header if c.columns.start in h.columns], c.text) for c in row]


def score(path: Path) -> Counter[str]:
    names_of = defaultdict(list)
    for block in read_document(str(path).replace("-str.xml", ".pdf")).blocks or ():
        fields = [(plain(name), plain(value)) for name, value in block.fields if plain(value)]
        names_of[tuple(value for _, value in fields)].append([name for name, _ in fields])
    counts: Counter[str] = Counter()
    for row in (row for region in etree.parse(path).iter("region") for row in true_rows(region)):
        found = names_of[tuple(value for _, value in row)]
        headed = (
            sum(all(h[:40] in name for h in row[at][0]) for at, name in enumerate(names) if at)
            for names in found
        )
        counts.update(rows=1, whole=bool(found), values=len(row) - 1, headed=max(headed, default=0))
    return counts


if __name__ == "__main__":
    paths = [path for path in sys.argv[1:] if Path(path.replace("-str.xml", ".pdf")).exists()]
    total = sum(map(score, map(Path, paths)), Counter[str]())
    print(f"{len(paths)} files")
    print(f"Rows with every cell right: {total['whole'] / total['rows']:.1%} of {total['rows']:,}")
    print(
        f"Values under all headers: {total['headed'] / total['values']:.1%} of {total['values']:,}"
    )
