"""Read what questions are built from: analysed word forms, and lists of pairs."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain, dropwhile, islice, takewhile
from operator import not_
from pathlib import Path

from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import SAMPLE_LINES, Row, column_key, read_table, warn_of_lines
from crossgloss.text.words import compose, fold

logger = logging.getLogger(__name__)

WordPair = tuple[str, str]

_BETWEEN_TAGS = re.compile(r"[|;\s]+")
_COUNT = re.compile(r"\d{1,15}(\.0+)?|\d(\.\d+)?[eE]\+?\d\d?")
# Any other header of a list cannot be told from a pair.
_HEADERS = [
    {"word1", "word2"},
    {"worda", "wordb"},
    {"source", "target"},
    {"lemma", "form"},
    {"base", "form"},
    {"singular", "plural"},
    {"country", "capital"},
]
_LAYOUTS = {
    2: "two words",
    3: "UniMorph's lemma, form and features",
    4: "form, lemma, features and count",
    5: "form, lemma, part of speech, features and count",
    10: "the ten columns of CoNLL-U",
}


def split_tags(text: str) -> frozenset[str]:
    """Read the tags of Universal Dependencies or UniMorph, or between spaces, in any case."""
    return frozenset(_BETWEEN_TAGS.split(text.lower())) - {"", "_"}


@dataclass(frozen=True, slots=True)
class Analysis:
    """A word form with its lemma, and its part of speech and features as tags."""

    form: str
    lemma: str
    tags: frozenset[str]


@dataclass
class Findings:
    """All that the sources hold. UniMorph has no frequencies, so its analyses count 0."""

    analyses: Counter[Analysis] = field(default_factory=Counter)
    lists: dict[str, list[WordPair]] = field(default_factory=dict)


def read_source(
    path: FilePath, findings: Findings, unstress: Callable[[str], str], encoding: str | None
) -> None:
    """Add a file to `findings`, telling its layout by the number of its columns."""
    table = read_table(path, encoding=encoding)
    rows = (_without_empty_end(row) for row in table.rows if row.cells[0][:1] != "#")
    head = list(islice(rows, SAMPLE_LINES))
    margin = _margin(head)
    rows = (Row(row.line, row.cells[margin:] or row.cells) for row in chain(head, rows))
    head = list(islice(rows, SAMPLE_LINES))
    widths = Counter(len(row.cells) for row in head if row.cells[0][:1] != ":")
    width = widths.most_common(1)[0][0] if widths else 0
    if width not in _LAYOUTS:
        raise InputError(f"rows of {width} cells; give {', or '.join(_LAYOUTS.values())}.", path)
    section = Path(path).name.partition(".")[0]
    if width == 2:
        head = _without_header(head, path)
    unusable = []
    for row in chain(head, rows):
        if width == 2 and row.cells[0].startswith(":"):
            section = " ".join(row.cells)[1:].strip()
        elif len(row.cells) != width or (width in (4, 5) and not _COUNT.fullmatch(row.cells[-1])):
            unusable.append(row.line)
        elif width == 2:
            pair = compose(row.cells[0]), compose(row.cells[1])
            findings.lists.setdefault(section, []).append(pair)
        else:
            _add_analysis(row.cells, findings, unstress)
    warn_of_lines(path, unusable, f"expected {_LAYOUTS[width]}")


def _margin(head: Sequence[Row]) -> int:
    """Count the columns on the left that are empty, or that number a list of pairs."""
    empty = min((len(list(takewhile(not_, row.cells))) for row in head), default=0)
    numbered = [row for row in head if len(row.cells) == empty + 3 and row.cells[empty].isdecimal()]
    return empty + (2 * len(numbered) > len(head))


def _without_header(head: list[Row], path: FilePath) -> list[Row]:
    first = next(row for row in head if len(row.cells) == 2 and row.cells[0][:1] != ":")
    if set(map(column_key, first.cells)) not in _HEADERS:
        return head
    logger.info("%s: line %d is a header.", path, first.line)
    return [row for row in head if row is not first]


def _without_empty_end(row: Row) -> Row:
    return Row(row.line, tuple(dropwhile(not_, reversed(row.cells)))[::-1])


def _add_analysis(cells: Sequence[str], findings: Findings, unstress: Callable[[str], str]) -> None:
    if len(cells) == 3:
        form, lemma, tags, count = unstress(cells[1]), unstress(cells[0]), cells[2], 0
    elif len(cells) == 10:
        # Ranges of tokens, such as 3-4, and empty nodes, such as 5.1, are not words of the text.
        if not cells[0].isdecimal():
            return
        form, lemma, tags, count = cells[1], cells[2], f"{cells[3]} {cells[5]}", 1
    else:
        form, lemma, tags, count = cells[0], cells[1], " ".join(cells[2:-1]), int(float(cells[-1]))
    findings.analyses[Analysis(fold(form), fold(lemma), split_tags(tags))] += count
