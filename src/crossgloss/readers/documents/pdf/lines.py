"""Join words into spans, which end at a wide gap, and spans into lines."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter

import regex

from crossgloss.readers.documents.pdf.geometry import (
    CELL_GAP,
    Box,
    Word,
    are_level,
    around,
)
from crossgloss.readers.documents.typography import lowered, note_mark, raised

BULLET = re.compile(r"[•◦▪‣➢►]|[■●○∙·*\ufffd\ue000-\uf8ff](?= |\Z)")
ITEM_NUMBER = re.compile(
    r"(?:[–—-]|\d{1,3}(?:\.\d{1,2})*[.)]|\(?(?:[a-z]|[ivx]{2,4}|\d\d?)\)|[a-z]\.)(?= |\Z)"
)

_LEADERS = re.compile(r"[.·_](?: ?[.·_]){3,}")
_LEFTWARD = regex.compile(r"[\p{bc=R}\p{bc=AL}]")
_RIGHTWARD = regex.compile(r"\p{bc=L}")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff00-\uffef]")
_TIED = re.compile(r"\S[–—/]")
# A raised figure after these is an exponent, even if a footnote has the same number.
_BASE = re.compile(r"(?<![\w,.])(?:10|[kcm]?m|ft|[^\W\d])\Z")
_SMALLER = 0.87


@dataclass(eq=False)
class Span:
    """Words that stand close together on one line."""

    words: list[Word]

    @classmethod
    def of(cls, spans: Sequence["Span"]) -> "Span":
        """Join spans into one."""
        return spans[0] if len(spans) == 1 else cls([word for span in spans for word in span.words])

    @cached_property
    def main(self) -> Word:
        """A word of the type in which most of the span is set, and which is not raised."""
        by_size = sorted(self.words, key=attrgetter("size"))
        middle = by_size[len(by_size) // 2]
        return middle if len(by_size) > 4 or middle.size == by_size[-1].size else by_size[-1]

    @cached_property
    def box(self) -> Box:
        """Where it stands, less what is raised or lowered."""
        left, right = min(w.left for w in self.words), max(w.right for w in self.words)
        return Box(left, right, *self.main.box[2:])

    @cached_property
    def text(self) -> str:
        """Its words, with footnotes' marks as any other raised figures."""
        return self._written(())

    @property
    def word_count(self) -> int:
        """Of its text. The `words` as they are drawn may be single letters."""
        return self.text.count(" ") + 1

    @property
    def size(self) -> float:
        """Of its type."""
        return self.main.size

    @property
    def is_bold(self) -> bool:
        """Whether all its letters and figures are bold."""
        return (
            all(word.is_bold for word in self.words if word.text[0].isalnum()) and self.main.is_bold
        )

    def written(self, notes: Container[str]) -> str:
        """Write the words in the order of reading. `notes` has the page's footnote marks."""
        is_marked = notes and any(self._shift(word) > 0 for word in self.words)
        return self._written(notes) if is_marked else self.text

    def _written(self, notes: Container[str]) -> str:
        words = _in_reading_order(sorted(self.words, key=attrgetter("left")))
        spaced = [words[0].text, *(_space(*pair) + pair[1].text for pair in pairwise(words))]
        text = ""
        for shift, group in groupby(
            zip(words, spaced, strict=True), lambda pair: self._shift(pair[0])
        ):
            run = "".join([part for _, part in group])
            if shift > 0 and run.strip() in notes and not _BASE.search(text[-4:]):
                run = note_mark(run.strip()) + ":" * (not text)
            elif shift:
                run = raised(run) if shift > 0 else lowered(run)
            text += run
        return _LEADERS.sub("", text).strip()

    def opening_mark(self) -> str:
        """Return the raised figure with which it opens, as a footnote does."""
        first = min(self.words, key=attrgetter("left"))
        return first.text if self._shift(first) > 0 else ""

    def _shift(self, word: Word) -> int:
        if word.size > _SMALLER * self.main.size:
            return 0
        lift = (self.main.baseline - word.baseline) / self.main.size
        return 1 if lift > 0.15 else -1 if lift < -0.08 else 0


@dataclass(eq=False)
class Line:
    """The spans of one line, from left to right."""

    spans: list[Span]
    page: int

    @cached_property
    def whole(self) -> Span:
        """The line as one span."""
        return Span.of(self.spans)

    @cached_property
    def box(self) -> Box:
        """Where it stands."""
        return around(span.box for span in self.spans)


def make_spans(words: Iterable[Word], down: Sequence[Box]) -> list[Span]:
    """Join words that are drawn in turn and stand side by side, with no rule between."""
    spans: list[Span] = []
    last = None
    for word in words:
        if last and (_follows(last, word, down) or _is_index(last, word)):
            spans[-1].words.append(word)
        else:
            spans.append(Span([word]))
        last = word
    return spans


def make_lines(spans: Iterable[Span], page: int, down: Sequence[Box] = ()) -> list[Line]:
    """Group spans into lines, and join those that touch but were not drawn in order."""
    levels: list[list[Span]] = []
    for span in sorted(spans, key=lambda each: each.box.bottom):
        if not levels or not are_level(max(levels[-1][:3], key=lambda s: s.size).box, span.box):
            levels.append([])
        levels[-1].append(span)
    return [Line(_with_touching_joined(level, down), page) for level in levels]


def _with_touching_joined(level: Sequence[Span], down: Sequence[Box]) -> list[Span]:
    first, *others = sorted(level, key=lambda span: span.box.left)
    # A list's mark may stand well apart from its text.
    is_item = len(others) == 1 and any(mark.fullmatch(first.text) for mark in (BULLET, ITEM_NUMBER))
    joined = [first]
    for span in others:
        last = joined[-1]
        if _are_close(last.box, span.box, max(span.size, last.size) * (4 if is_item else 1), down):
            joined[-1] = Span.of([last, span])
        else:
            joined.append(span)
    return joined


def runs_leftward(texts: Iterable[str]) -> bool:
    """Tell text that is mostly in a script such as Arabic or Hebrew."""
    text = "".join(texts)
    return not text.isascii() and len(_LEFTWARD.findall(text)) > len(_RIGHTWARD.findall(text)) / 2


def joins_without_space(before: str, after: str) -> bool:
    """Tell whether two lines meet in a script that has no spaces, or at a dash or a slash."""
    return bool(_UNSPACED.match(before[-1:]) or _UNSPACED.match(after) or _TIED.match(before[-2:]))


def _follows(last: Word, word: Word, down: Sequence[Box]) -> bool:
    if not down and word.baseline == last.baseline and 0 < word.left - last.right < word.size / 2:
        return True  # As most words do.
    return _are_close(last.box, word.box, max(last.size, word.size), down)


def _is_index(last: Word, word: Word) -> bool:
    """Tell two words that touch, of which one is raised or lowered too far to be level."""
    size = max(last.size, word.size)
    return (
        abs(word.left - last.right) < 0.4 * size
        and 0.2 < abs(word.baseline - last.baseline) / size < 0.6
    )


def _are_close(first: Box, second: Box, size: float, down: Sequence[Box]) -> bool:
    start, end = min(first.right, second.right), max(first.left, second.left)
    if end - start > CELL_GAP * size or not are_level(first, second):
        return False
    height = (first.top + first.bottom) / 2
    return not any(start - 1 <= r.left <= end + 1 and r.top < height < r.bottom for r in down)


def _space(last: Word, word: Word) -> str:
    gap = (word.left - last.right if word.left >= last.left else last.left - word.right) / word.size
    if not word.text.isascii() and _UNSPACED.match(last.text[-1]) and _UNSPACED.match(word.text):
        return " " * (gap > 0.5)
    return " " * (gap > (word if word.order >= last.order else last).least_gap)


def _in_reading_order(words: list[Word]) -> list[Word]:
    """Turn around each run of a right-to-left script, and the whole line if it is in one."""
    if not _LEFTWARD.search("".join([word.text for word in words])):
        return words
    is_leftward = runs_leftward(word.text for word in words)
    against = _RIGHTWARD if is_leftward else _LEFTWARD
    along = _LEFTWARD if is_leftward else _RIGHTWARD
    ordered = words[::-1] if is_leftward else words
    start = end = None
    for at, word in enumerate([*ordered, None]):
        if word is None or along.search(word.text):
            if start is not None:
                ordered[start:end] = ordered[start:end][::-1]
            start = None
        elif against.search(word.text):
            start, end = at if start is None else start, at + 1
    return ordered
