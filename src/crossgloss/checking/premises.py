"""Write rows of the evidence out as the premise that the model reads."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import accumulate, zip_longest

from crossgloss.checking.context import Query
from crossgloss.checking.passages import Passages, heading_of
from crossgloss.readers.documents.document import Segment
from crossgloss.text.quantities import respelt


@dataclass(frozen=True)
class Premise:
    """A text, the `rows` that it was made of in the evidence's order, and where each `ends`."""

    text: str
    rows: tuple[int, ...]
    ends: tuple[int, ...]


def write_premise(passages: Passages, rows: Collection[int], query: Query) -> Premise:
    """Join rows, with their headings where those change, and numbers spelt as the claim's."""
    # A heading is written before its sentences anyway.
    written = tuple(
        row
        for row, following in zip_longest(sorted(rows), sorted(rows)[1:])
        if following is None or not _heads(passages.sentences[row], passages.sentences[following])
    )
    parts, current = [], ""
    for row in written:
        sentence, heading = passages.sentences[row], heading_of(passages.sentences[row])
        part = f"{heading}: " * (bool(heading) and heading != current) + sentence.wording
        part = respelt(part, passages.language(row), query.hypothesis, query.language)
        parts.append(part + "." * part[-1].isalnum() + " ")
        current = heading
    return Premise("".join(parts).rstrip(), written, tuple(accumulate(map(len, parts))))


def _heads(one: Segment, following: Segment) -> bool:
    return one.kind == "heading" and following.headings[-1:] == (one.wording,)


def runs_of(passages: Passages, rows: Iterable[int]) -> list[list[int]]:
    """Group rows that follow each other in one section, page and turn, in the evidence's order."""
    runs: list[list[int]] = []
    for row in sorted(rows):
        before, own = passages.sentences[row - 1], passages.sentences[row]
        goes_on = (before.page, before.speaker) == (own.page, own.speaker)
        if runs and runs[-1][-1] == row - 1 and goes_on and share_a_section(passages, row - 1, row):
            runs[-1].append(row)
        else:
            runs.append([row])
    return runs


def share_a_section(passages: Passages, first: int, second: int) -> bool:
    """Say whether two rows exist, in one document and under the same headings."""
    return (
        min(first, second) >= 0
        and max(first, second) < len(passages)
        and bool(passages.document_ids[first] == passages.document_ids[second])
        and passages.sentences[first].headings == passages.sentences[second].headings
    )
