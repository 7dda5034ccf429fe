"""SubRip and WebVTT. Cues are joined into sentences, without their numbers and times."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from crossgloss.core.errors import InputError
from crossgloss.files.opening import read_text
from crossgloss.readers.documents.builder import ContentBuilder
from crossgloss.readers.documents.speakers import LABEL
from crossgloss.readers.documents.structure import Content

TIMING = re.compile(r"^ *[\d:]{3,12}[.,]\d{1,3} *--> *[\d:]{3,12}[.,]\d", re.MULTILINE)

_VOICE = re.compile(r"<v(?:\.\S+)? +([^<>]+)>")
_MARKUP = re.compile(r"<s>.*?</s>|</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_NEW_VOICE = re.compile(r"(?:>>|[-–] ?(?=\D))\s*")
_ENDED = re.compile(r"[.!?。♪\])][\"”’]?\Z")
# Captions that a machine wrote have no full stops at all.
_MOST_LINES = 12


def read(path: Path, encoding: str | None) -> Content:
    """Read what is said. A speaker holds until another is named, or a dash shows another voice."""
    text = read_text(path, encoding)
    if not TIMING.search(text):
        raise InputError("this file has no timed cues; name it .txt to read it as text.")
    builder = ContentBuilder()
    said: list[str] = []
    first_line = 0
    for number, speaker, words in _spoken_lines(text):
        is_whole = said and (_ENDED.search(said[-1]) or len(said) >= _MOST_LINES)
        if speaker is not None or is_whole or not said:
            builder.paragraph(" ".join(said), line=first_line)
            said, first_line = [], number
        builder.speaker = builder.speaker if speaker is None else speaker
        said.append(words)
    builder.paragraph(" ".join(said), line=first_line)
    return builder.finish()


def _spoken_lines(text: str) -> Iterator[tuple[int, str | None, str]]:
    """Yield each line's number, its speaker where that changes, and its words."""
    lines = text.split("\n")
    is_in_cue, speaker, last = False, "", ""
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        if TIMING.match(line) or not line:
            is_in_cue = bool(line)
            continue
        words = html.unescape(_MARKUP.sub("", line)).strip()
        is_counter = words.isdecimal() and TIMING.match(following)
        # Captions that roll up repeat the line before.
        if not is_in_cue or is_counter or not words or (words == last and not _ENDED.search(last)):
            continue
        last, dash = words, _NEW_VOICE.match(words)
        words = words[dash.end() :] if dash else words
        voice, label = _VOICE.search(line), LABEL.match(words)
        named = html.unescape(voice[1]) if voice else label["name"] if label else None
        words = words[label.end() :] if label and not voice else words
        changes = bool(dash) or named not in (None, speaker)
        speaker = (named or "") if changes else speaker
        yield number, speaker if changes else None, words
