"""Find the turns of a transcript, in any format, so that each sentence keeps its speaker."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from crossgloss.readers.documents.structure import Block

_DATE = r"\d{1,4}[./-]\d\d?[./-]\d{1,4},? "
_TIME = rf"[\[(]?(?:{_DATE})?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\s?[AP]M)?[\])]?"
_WORD = r"[\p{Lu}\p{Lo}][\p{L}\p{M}'’.-]{0,24}+"
_NAME = rf"{_WORD}(?: (?:{_WORD}|van|von|der?|da)){{0,3}}(?:[ _]\d\d?(?!:\d))?"
_ROLE = r"(?: \(\p{L}[^()\n]{0,40}\))?"
# `Ann:`, `**Ann (chair):**`, `[10:02] Ann:`, or a name and a time on a line of their own.
LABEL = regex.compile(
    rf"(?:{_TIME} (?:- )?)?\**(?<name>{_NAME}){_ROLE}\**"
    rf"(?: +{_TIME}\** *(?::\**\s+|\n|\Z)|(?::\**(?:\s+|\Z)|：))|(?<name>[QA])\.\s+"
)
_LINE_START = regex.compile(r"(?<=\n)[ \t]*")
_SPEECH = regex.compile(r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\"']*\Z")
# In a manual too there are labels such as `Note:`, but they open few of its paragraphs.
_LABELLED_SHARE = 1 / 4


def with_speakers(text: str, blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Cut paragraphs at each speaker's name, if two or more speakers are named."""
    parts = [part for block in blocks for part in _turns(text, block)]
    labelled = [at for at, part in enumerate(parts) if part.speaker and part.label_length]
    turns = Counter(parts[at].speaker for at in labelled)
    # A lone `A.` opens an item of a list.
    if len(turns) < 2 or ("A" in turns and "Q" not in turns):
        return tuple(blocks)
    spoken = sum(_may_go_on(text, parts[at], turns) for at in labelled)
    if spoken > 1 and spoken >= _LABELLED_SHARE * (len(parts) - labelled[0]):
        for at in range(labelled[0] + 1, len(parts)):
            before, part = parts[at - 1], parts[at]
            if before.speaker and not part.speaker and part.kind in ("prose", "item"):
                goes_on = not before.label_length or _may_go_on(text, before, turns)
                parts[at] = replace(part, speaker=before.speaker if goes_on else "")
    return tuple(parts)


def _may_go_on(text: str, turn: Block, turns: Counter[str]) -> bool:
    """Tell speech, or a name that stands above it, from a line such as `Subject: Rent`."""
    words = text[turn.start + turn.label_length : turn.end]
    is_timed = not text[turn.start : turn.end].rstrip("* ").endswith(":")
    return bool(_SPEECH.search(words[-5:])) if words else is_timed or turns.total() > len(turns)


def _turns(text: str, block: Block) -> Iterator[Block]:
    if block.kind != "prose" or block.label_length or block.speaker:
        yield block
        return
    starts = [block.start, *(at.end() for at in _LINE_START.finditer(text, block.start, block.end))]
    turn = block
    for lines, start in enumerate(starts):
        if label := LABEL.match(text, start, block.end):
            if start > turn.start:
                yield replace(turn, end=turn.start + len(text[turn.start : start].rstrip()))
            line = block.line and block.line + lines
            turn = replace(
                block, start=start, line=line, speaker=label["name"], label_length=len(label[0])
            )
    yield turn
