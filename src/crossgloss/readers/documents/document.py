"""A document, and its sentences with their places."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from crossgloss.readers.documents import json_text, markdown
from crossgloss.readers.documents.normalising import (
    Hyphenation,
    normalised_text,
    row_as_text,
    withdrawn_blanked,
)
from crossgloss.readers.documents.structure import Block, Unread
from crossgloss.text.sentences import SPAN_KINDS, split_paragraph


@dataclass(frozen=True, slots=True)
class Segment:
    """A sentence, heading, table row or piece of code of a document.

    Attributes:
        start: Where it begins in the document's text.
        end: Where it ends.
        kind: `prose`, `heading`, `row` or `code`, or `struck out` for one that has no wording.
        wording: What a model should read: one line without markup, citation markers, broken
            words or struck-out ones. A row is written out with its column names or keys.
        line: The line on which it begins, counted from 1.
        page: Its page or slide, in a format that has those.
        headings: The headings above it, the outermost first.
        speaker: Who says it, in a transcript or an e-mail.
        label: The start of `wording` that is no part of the sentence: a clause's number, or the
            name of a speaker who was named earlier.
    """

    start: int
    end: int
    kind: str
    wording: str
    line: int
    page: int | None
    headings: tuple[str, ...]
    speaker: str = ""
    label: str = ""


@dataclass(frozen=True)
class Document:
    """A text, the name under which it is cited, and its structure.

    Attributes:
        source: The name, such as a file's path.
        text: What all offsets count in.
        blocks: What a format's reader found. Without them the text is read as JSON if it is
            JSON, and else as Markdown.
        unread: The parts of the file that could not be read, such as a scanned page.

    Example:
        >>> [s.wording for s in Document("notes", "It is *big*.[1] It leaks.").sentences()]
        ['It is big.', 'It leaks.']
    """

    source: str
    text: str
    blocks: tuple[Block, ...] | None = field(default=None, repr=False, compare=False)
    unread: tuple[Unread, ...] = field(default=(), repr=False)

    def named(self, source: str) -> "Document":
        """Return the same document under another name."""
        unread = tuple(replace(part, source=source) for part in self.unread)
        return replace(self, source=source, unread=unread)

    def sentences(self, language: str = "en") -> list[Segment]:
        """Split the document.

        Args:
            language: A code, which decides what abbreviations are known.

        Returns:
            Its sentences, headings, rows and code, in order.
        """
        return [sentence for _, sentences in self.by_block(language) for sentence in sentences]

    def to_dict(self, language: str = "en") -> dict[str, Any]:
        """Convert to an item of what `crossgloss check --show-read --json` prints."""
        sentences = list(map(asdict, self.sentences(language)))
        unread = [part.to_dict() for part in self.unread]
        return {"source": self.source, "text": self.text, "sentences": sentences, "unread": unread}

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
            sentences: list[Segment] = []
            for start, end, kind, wording in self._worded(block, language, hyphenation):
                label = f"{block.speaker}: " if block.speaker and wording else ""
                if block.label_length and not sentences:
                    start = block.start
                    typed = normalised_text(self.text[start : start + block.label_length])
                    if block.speaker:
                        wording, label = f"{typed} {wording}".rstrip(), ""
                    else:
                        label = f"{typed} "
                line, counted = line + self.text.count("\n", counted, start), start
                page = block.page and block.page + bisect(block.turns, start)
                place = block.line or line, page, block.headings, block.speaker, label
                sentences.append(Segment(start, end, kind, label + wording, *place))
            yield block, sentences

    def _worded(
        self, block: Block, language: str, hyphenation: Hyphenation
    ) -> Iterator[tuple[int, int, str, str]]:
        """Yield the start, end, kind and wording of each sentence after the block's label."""
        start, kind = block.start + block.label_length, SPAN_KINDS.get(block.kind, block.kind)
        text = self.text[start : block.end]
        if kind == "row":
            yield start, block.end, kind, row_as_text(block.fields)
        elif kind == "code":
            yield start, block.end, kind, "" if text.startswith("<!--") else " ".join(text.split())
        elif kind == "heading":
            yield start, block.end, kind, normalised_text(text)
        else:
            readable = json_text.unescaped_in_place(text) if block.is_escaped else text
            # What is struck out may run over several sentences.
            shown = withdrawn_blanked(text)
            spans = split_paragraph(readable, language)
            for left, right in [(0, len(text))] if block.label_length and not spans else spans:
                words = shown[left:right]
                is_struck = words != text[left:right] and not any(map(str.isalnum, words))
                words = json_text.unescaped(words) if block.is_escaped else words
                wording = "" if is_struck else normalised_text(hyphenation.mend(words))
                yield start + left, start + right, "struck out" if is_struck else kind, wording
