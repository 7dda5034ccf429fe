"""A document, and its sentences with their places."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field

from crossgloss.readers.documents import json_text, markdown
from crossgloss.readers.documents.normalising import Hyphenation, normalised_text, row_as_text
from crossgloss.readers.documents.structure import Block
from crossgloss.text.sentences import SPAN_KINDS, split_paragraph


@dataclass(frozen=True, slots=True)
class Segment:
    """A sentence, heading, table row or piece of code of a document.

    Attributes:
        start: Where it begins in the document's text.
        end: Where it ends.
        kind: `prose`, `heading`, `row` or `code`.
        wording: What a model should read: one line without markup, citation markers or broken
            words. A row is written out with its column names or keys.
        line: The line on which it begins, counted from 1.
        page: Its page, in a format that has pages.
        headings: The headings above it, the outermost first.
    """

    start: int
    end: int
    kind: str
    wording: str
    line: int
    page: int | None
    headings: tuple[str, ...]


@dataclass(frozen=True)
class Document:
    """A text, the name under which it is cited, and its structure.

    Attributes:
        source: The name, such as a file's path.
        text: What all offsets count in.
        blocks: What a format's reader found. Without them the text is read as JSON if it is
            JSON, and else as Markdown.

    Example:
        >>> [s.wording for s in Document("notes", "It is *big*.[1] It leaks.").sentences()]
        ['It is big.', 'It leaks.']
    """

    source: str
    text: str
    blocks: tuple[Block, ...] | None = field(default=None, repr=False, compare=False)

    def sentences(self, language: str = "en") -> list[Segment]:
        """Split the document.

        Args:
            language: A code, which decides what abbreviations are known.

        Returns:
            Its sentences, headings, rows and code, in order.
        """
        return [sentence for _, sentences in self.by_block(language) for sentence in sentences]

    def all_blocks(self) -> tuple[Block, ...]:
        """Return the blocks that a reader found, or else find them in the text."""
        if self.blocks is not None:
            return self.blocks
        parse = json_text.parse if json_text.is_json(self.text) else markdown.parse
        return parse(self.text).blocks

    def by_block(self, language: str = "en") -> Iterator[tuple[Block, list[Segment]]]:
        """Yield each block with its sentences."""
        hyphenation = Hyphenation(self.text)
        line, counted = 1, 0
        for block in self.all_blocks():
            kind = SPAN_KINDS.get(block.kind, block.kind)
            sentences = []
            for start, end, wording in self._worded(block, language, hyphenation):
                line, counted = line + self.text.count("\n", counted, start), start
                page = block.page and block.page + bisect(block.turns, start)
                place = block.line or line, page, block.headings
                sentences.append(Segment(start, end, kind, wording, *place))
            yield block, sentences

    def _worded(
        self, block: Block, language: str, hyphenation: Hyphenation
    ) -> Iterator[tuple[int, int, str]]:
        text = self.text[block.start : block.end]
        if block.kind == "row":
            yield block.start, block.end, row_as_text(block.fields)
        elif block.kind == "code":
            yield block.start, block.end, " ".join(text.split())
        elif block.kind in ("heading", "header"):
            yield block.start, block.end, normalised_text(text)
        else:
            readable = json_text.unescaped_in_place(text) if block.is_escaped else text
            for left, right in split_paragraph(readable, language):
                words = text[left:right]
                words = json_text.unescaped(words) if block.is_escaped else words
                wording = normalised_text(hyphenation.mend(words))
                yield block.start + left, block.start + right, wording
