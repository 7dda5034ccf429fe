"""The one model of a document: a text, the blocks that it is made of, and what was not read."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from crossgloss.text.blocks import BlockKind

Fields = tuple[tuple[str, str], ...]

_LONGEST_NAME = 200


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, list item, heading, table row or piece of code.

    Attributes:
        start: Where it begins in the document's text.
        end: Where it ends.
        kind: Which of those it is. A row that names a table's columns is a `header`.
        headings: The headings above it, the outermost first.
        page: Its page or slide, in a format that has those.
        turns: The offsets at which it runs on to the next page.
        line: Its line in the file, where that is not its line in the text.
        fields: A row's values, each after all the headers that span it, or after its key.
        speaker: Who says it, in a transcript or an e-mail.
        label_length: Of the number or the speaker's name with which it opens.
        is_escaped: Whether it is the inside of a JSON string.
    """

    start: int
    end: int
    kind: BlockKind
    headings: tuple[str, ...] = ()
    page: int | None = None
    turns: tuple[int, ...] = ()
    line: int | None = None
    fields: Fields = ()
    speaker: str = ""
    label_length: int = 0
    is_escaped: bool = False


@dataclass(frozen=True, slots=True)
class Unread:
    """What could not be read of the file `source`: the `reason`, and perhaps the `page`."""

    source: str
    reason: str
    page: int | None = None

    def to_dict(self) -> dict[str, Any]:
        """Convert to JSON values, with `page` only where there is one."""
        return {key: value for key, value in asdict(self).items() if value is not None}

    def __str__(self) -> str:
        return f"{self.source}{f', page {self.page}' if self.page else ''}: {self.reason}"


class Content(NamedTuple):
    """A document's text, its blocks in order, and the parts that were left unread."""

    text: str
    blocks: tuple[Block, ...]
    unread: tuple[Unread, ...] = ()


class Outline:
    """The headings in force at the point that a reader has reached."""

    def __init__(self) -> None:
        self._levels: list[int] = []
        self.headings: tuple[str, ...] = ()

    def close(self, level: int) -> None:
        """End the sections of this level and below."""
        self._levels = [above for above in self._levels if above < level]
        self.headings = self.headings[: len(self._levels)]

    def open(self, level: int, title: str) -> None:
        """Begin a section."""
        self.close(level)
        # A page's title is often its first heading too.
        if title and shortened(title) not in self.headings[-1:]:
            self._levels.append(level)
            self.headings += (shortened(title),)


def shortened(name: str) -> str:
    """Cut a heading or a column's name, which is repeated with all that stands under it."""
    return name[:_LONGEST_NAME]
