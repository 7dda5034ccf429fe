"""Turn a document into the statements to check, and the spans that state nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from crossgloss.checking import check_worthiness
from crossgloss.checking.check_worthiness import Reason
from crossgloss.checking.set_phrases import thoughts_end, without_frame
from crossgloss.readers.documents.document import Document, Segment
from crossgloss.readers.documents.normalising import normalised_text
from crossgloss.readers.documents.structure import Block

_TOKEN = re.compile(r"[^\W_]+|\S")
# A longer sentence would leave a model no room for evidence, so it is checked in parts.
_LONGEST_STATEMENT = 800
_PLACES_TO_CUT = ("\n", "; ", ": ", ", ", "，", " ")


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence or a row that claims something.

    Attributes:
        text: The slice `start:end` of the document's text.
        start: Where it begins.
        end: Where it ends.
        normalised: What it states, without citation markers or markup.
        line: The line on which it begins, counted from 1.
        page: Its page, in a format that has pages.
        headings: The headings above it, the outermost first.
        lead_in: For a list item, the line that introduces the list with a colon.
    """

    text: str = field(repr=False)
    start: int
    end: int
    normalised: str
    line: int
    page: int | None
    headings: tuple[str, ...]
    lead_in: str | None

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Find `normalised[start:end]` in the document's text.

        Words that are not there, such as a column's name, stand for the whole statement.
        """
        if (shift := self.text.find(self.normalised)) >= 0:
            return self.start + shift + start, self.start + shift + end
        worded, typed = (list(_TOKEN.finditer(text)) for text in (self.normalised, self.text))
        ours, theirs = ([token[0].lower() for token in side] for side in (worded, typed))
        matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
        wanted = {at for at, word in enumerate(worded) if word.start() < end and start < word.end()}
        found = []
        for change, first, last, first_typed, last_typed in matcher.get_opcodes():
            inside = wanted.intersection(range(first, last))
            if change == "equal":
                found += [typed[at - first + first_typed] for at in inside]
            elif any(worded[at][0].isalnum() for at in inside):
                found += [word for word in typed[first_typed:last_typed] if word[0].isalnum()]
        if not found:
            return self.start, self.end
        left, right = min(word.start() for word in found), max(word.end() for word in found)
        return self.start + left, self.start + right


@dataclass(frozen=True, slots=True)
class PassedOver:
    """The slice `start:end` of a text, which was not taken as a claim, and the `reason`."""

    start: int
    end: int
    reason: Reason


def find_statements(
    document: Document, language: str = "en"
) -> tuple[list[Statement], list[PassedOver]]:
    """Sort a document's sentences into claims and the rest. Whatever is in doubt is a claim.

    Args:
        document: The text that is to be checked.
        language: A code, which decides what abbreviations are known.

    Returns:
        The statements and the spans passed over, each in order. Every word is in one of them.

    Example:
        >>> statements, passed = find_statements(Document("answer", "Sure! It is 40 m tall [1]."))
        >>> statements[0].normalised, passed[0].reason
        ('It is 40 m tall.', 'courtesy')
    """
    statements, passed = [], []
    blocks = [(block, found) for block, found in document.by_block(language) if found]
    lead_in, answer_start = None, thoughts_end(document.text)
    for (block, sentences), following in zip(blocks, [*blocks[1:], None], strict=False):
        lead_in = lead_in if block.kind == "item" else None
        last = sentences[-1]
        leads_in = last.wording.endswith(":") and bool(following and following[0].kind == "item")
        heading = lead_in or "".join(block.headings[-1:])
        is_reference = block.kind in ("prose", "item") and check_worthiness.is_reference(
            document.text[block.start : block.end], " ".join(s.wording for s in sentences), heading
        )
        apart = (part for whole in sentences for part in _cut_at(answer_start, whole, document))
        for sentence in (part for whole in apart for part in _parts(whole, document, block.line)):
            start, end, wording = sentence.start, sentence.end, sentence.wording
            wording = without_frame(wording.removeprefix(sentence.label))
            reason = _reason(block, sentence, wording, language, leads_in and sentence is last)
            if sentence.end <= answer_start:
                passed.append(PassedOver(start, end, "reasoning"))
            elif reason or is_reference:
                passed.append(PassedOver(start, end, reason or "citation"))
            else:
                place = sentence.line, sentence.page, sentence.headings, lead_in
                statements.append(Statement(document.text[start:end], start, end, wording, *place))
        if leads_in:
            lead_in = without_frame(last.wording.removeprefix(last.label))
    return statements, passed


def _reason(
    block: Block, sentence: Segment, wording: str, language: str, leads_in: bool
) -> Reason | None:
    if block.kind == "code":
        return "code"
    if sentence.kind == "struck out":
        return "struck out"
    if block.kind == "header":
        return "table header"
    if block.kind == "heading" and not check_worthiness.heading_states_something(wording, language):
        return "heading"
    return check_worthiness.why_not_check_worthy(wording, language, leads_in=leads_in)


def _cut_at(place: int, sentence: Segment, document: Document) -> Iterator[Segment]:
    if sentence.start < place < sentence.end:
        yield replace(sentence, end=place)
        rest = document.text[place : sentence.end].lstrip()
        sentence = replace(sentence, start=sentence.end - len(rest), wording=normalised_text(rest))
    yield sentence


def _parts(sentence: Segment, document: Document, fixed_line: int | None) -> Iterator[Segment]:
    if len(sentence.wording) <= _LONGEST_STATEMENT or sentence.kind == "code":
        yield sentence
        return
    text, start, line = document.text, sentence.start, sentence.line
    while start < sentence.end:
        end = min(start + _LONGEST_STATEMENT, sentence.end)
        if end < sentence.end:
            cuts = (text.rfind(mark, (start + end) // 2, end) + 1 for mark in _PLACES_TO_CUT)
            end = next(filter(None, cuts), end)
        part = text[start:end]
        if part.strip():
            left, right = end - len(part.lstrip()), start + len(part.rstrip())
            yield replace(sentence, start=left, end=right, wording=normalised_text(part), line=line)
        start, line = end, fixed_line or line + part.count("\n")
