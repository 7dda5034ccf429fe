"""Show what was read from a document, and what was not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.console import RenderableType

from crossgloss.readers.documents.document import Document
from crossgloss.readers.documents.structure import Unread
from crossgloss.report.terminal import literal

_LINES_IN_A_TERMINAL = 10


def terminal_sentences(document: Document, language: str) -> Iterator[RenderableType]:
    """List each sentence and row as the model gets it, under its headings and after its place."""
    yield literal(document.source, "bold")
    headings: tuple[str, ...] = ()
    for sentence in document.sentences(language):
        if sentence.wording and sentence.headings != headings:
            headings = sentence.headings
            yield literal(f"{'':11}[{' › '.join(headings) or 'under no heading'}]", "dim")
        if sentence.wording:
            place = f"page {sentence.page}" if sentence.page else f"line {sentence.line}"
            yield literal(f"{place:10} ", "dim") + literal(sentence.wording)
    yield from (literal(line, "yellow") for line in unread_lines(document.unread, most=None))
    yield ""


def unread_lines(unread: Iterable[Unread], most: int | None = _LINES_IN_A_TERMINAL) -> list[str]:
    """Word what was not read, with one line for all the pages of a file that share a reason."""
    pages: dict[tuple[str, str], list[int]] = defaultdict(list)
    for part in unread:
        pages[part.source, part.reason] += [part.page] if part.page else []
    lines = [f"Not read: {name}{_listed(each)}: {why}." for (name, why), each in pages.items()]
    if most and lines[most:]:
        return [
            *lines[:most],
            f"Not read: {len(lines) - most:,} more, which --json and --html list.",
        ]
    return lines


def _listed(pages: list[int]) -> str:
    runs = (
        [page for _, page in run] for _, run in groupby(enumerate(pages), lambda x: x[1] - x[0])
    )
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f", page{'s' * (len(pages) > 1)} {ranges}" if pages else ""
