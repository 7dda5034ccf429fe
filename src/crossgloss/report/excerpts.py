"""Cut out what a page shows of a source, since its readers may have no right to the rest."""

import re
from bisect import bisect
from dataclasses import dataclass, field

from crossgloss.checking.verdicts import Quote
from crossgloss.readers.documents.document import Document
from crossgloss.readers.documents.structure import Block

CONTEXT_CHARACTERS = 200

_FIRST_WORD, _LAST_WORD = re.compile(r"\A\S*\s*"), re.compile(r"\s*\S*\Z")


@dataclass
class Excerpts:
    """A page's `texts`: each passage with a little of its paragraph, or the `whole` sources."""

    whole: bool
    texts: dict[str, int] = field(default_factory=dict)
    _blocks: dict[Document, tuple[Block, ...]] = field(default_factory=dict)

    def add(self, quote: Quote) -> tuple[int, int, int]:
        """Return the number of the text that holds a passage, and the passage's place in it."""
        text, start = quote.document.text, quote.start
        if not self.whole:
            before, after = self._context(quote)
            text, start = before + quote.text + after, len(before)
        return self.texts.setdefault(text, len(self.texts)), start, start + len(quote.text)

    def _context(self, quote: Quote) -> tuple[str, str]:
        document = quote.document
        if document not in self._blocks:
            self._blocks[document] = document.all_blocks()
        blocks = self._blocks[document]
        first, last = (
            blocks[bisect(blocks, at, key=lambda block: block.start) - 1]
            for at in (quote.start, quote.end - 1)
        )
        before, after = (
            document.text[first.start : quote.start],
            document.text[quote.end : last.end],
        )
        if len(before) > CONTEXT_CHARACTERS:
            before = "… " + _FIRST_WORD.sub("", before[-CONTEXT_CHARACTERS:])
        if len(after) > CONTEXT_CHARACTERS:
            after = _LAST_WORD.sub("", after[:CONTEXT_CHARACTERS], 1) + " …"
        return before, after
