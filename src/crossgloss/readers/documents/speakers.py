"""Find the turns of a transcript, in any format, so that each sentence keeps its speaker."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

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
_SPEECH = regex.compile(r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\"']*(?:\s|\Z)")
# Other texts have labels too, such as `Note:`. In a transcript people answer each other: within
# so many characters and turns, someone speaks again.
_EXCHANGE, _PARTY = 2_000, 5


def with_speakers(text: str, blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Cut a transcript's paragraphs at each speaker's name. A speaker holds until the next."""
    parts = [part for block in blocks for part in _turns(text, block)]
    turns = [part for part in parts if part.speaker and part.label_length]
    if not _is_transcript(text, turns):
        return tuple(blocks)
    speaker = ""
    for at, part in enumerate(parts):
        if part.speaker or part.kind not in ("prose", "item"):
            speaker = part.speaker if _is_speech(text, part) else ""
        else:
            parts[at] = replace(part, speaker=speaker)
    return tuple(parts)


def _is_transcript(text: str, turns: Sequence[Block]) -> bool:
    names = {turn.speaker for turn in turns}
    # A lone `A.` opens an item of a list.
    if len(names) < 2 or ("A" in names and "Q" not in names):
        return False
    spoken = [turn for turn in turns if _is_speech(text, turn)]
    voices = [next(run) for _, run in groupby(spoken, lambda turn: turn.speaker)]
    replies = sum(
        any(
            each.speaker == turn.speaker and turn.start - each.start < _EXCHANGE
            for each in voices[max(at - _PARTY, 0) : at]
        )
        for at, turn in enumerate(voices)
    )
    if replies:
        return _PARTY * replies >= len(turns)
    # With nobody who speaks twice, the exchange must be all that the text holds.
    labels = [text[turn.start : turn.start + turn.label_length] for turn in spoken]
    is_timed = all(":" in label.rstrip(":* \n") for label in labels)
    has_words = sum(turn.end > turn.start + turn.label_length for turn in spoken) > 1
    places = [0, *(voice.start for voice in voices), len(text)]
    is_all = all(end - start < _EXCHANGE / 2 for start, end in pairwise(places))
    return len(voices) > 1 and is_all and (has_words or is_timed)


def _is_speech(text: str, turn: Block) -> bool:
    """Tell sentences, or a name that stands above them, from a line such as `Subject: Rent`."""
    words = text[turn.start + turn.label_length : turn.end]
    return not words or bool(_SPEECH.search(words))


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
