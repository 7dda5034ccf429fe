"""Split plain text or Markdown into sentences that can be traced back to it.

sentencex proposes the ends, for it knows each language's abbreviations. It reads a copy of the
text with quotes, emphasis and citation markers blanked out, and its proposals are then sifted.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import regex
from sentencex import get_sentence_boundaries

from crossgloss.text.blocks import split_blocks
from crossgloss.text.citations import CITATION
from crossgloss.text.languages import primary_language
from crossgloss.text.verbs import finite_verb

SPAN_KINDS = {"item": "prose", "header": "heading"}
_BLANKED = re.compile(r"[\s\"“”„«»‘’‚‹›*_`]|(?<!\w)'|'(?!\w)")
# The quotes, brackets and citation markers (here NULs) that belong to the full stop before them.
_TAIL = re.compile(r"(?:[\"”“’'«»)\]*_`]++(?!\w)|[”’)\]]| *+\0+\.?| +[”’](?!\w))*")
_SENTENCES_IN_BRACKETS = re.compile(r"(?:^|(?<=[.!?] ))\(([^()]{1,2000}[.!?] ?)\)")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_STOP = regex.compile(r"[\p{Sentence_Terminal}…;\u037e][ \p{Pe}\p{Pf}]*\Z")
_NEXT_WORD = regex.compile(r"[\s\p{Pd}(]*+([,;:]|\w*)")

# These write an ordinal number with a full stop.
_ORDINAL_LANGUAGES = frozenset("bs cs da de et fi hr hu is lv nb nn no pl sk sl sr tr".split())  # noqa: SIM905
_ORDINAL = re.compile(r"(?<![^\s(])(?:\d{1,2}|[IVX]{1,5})\.\Z")
_SECTION_NUMBER = re.compile(r" {0,4}(?:\d{1,2}(?:\.\d{1,2}){0,4}|[IVX]{1,5})\.")
_MAGNITUDE = re.compile(r"\b(?:mln|mlrd|mio|mrd|tūkst)\.\Z", re.IGNORECASE)
# Enough to keep German dates whole when nobody has named the language.
_COUNTED_NOUN = re.compile(r"Jahrhunderts?|Januar|Februar|März|Mai|Ju[nl]i|Oktober|Dezember")
_INITIAL = regex.compile(r"(?<![^\s(.])(?:\p{Lu}|Cs|Gy|Sz|Zs|Ch|Th)\.\Z")
_SHORT_WORD = regex.compile(r"(?<![^\s(./-])(?:\p{L}{1,4}|\d{1,4})\.\Z")
# After a number or a single letter, these show that a new sentence has begun all the same.
_OPENER = re.compile(
    r"The|It|He|She|They|We|This|That|These|There|In|But|However|An?|Az?|Ezt?|De|Ha"
    r"|Der|Die|Das|Er|Sie|Es|Wir|Im|Dann|Eine?|To|Ta|Na|Po|Za|Tai|Jis|Ji|Bet"
)
_BEFORE_A_CAPITAL = re.compile(r"(?<=[A-Za-z])\.(?= +(?:[A-Z][a-z]|[AI] |[a-z]+[A-Z\d][a-z]))")
_ENDS_IN_A_WORD = re.compile(
    r" (?:(?!(?:vs?|cf|eg|ie|viz|approx|incl|esp|mrs?|ms|dr|prof|st|mt|rev|feat|ft|al|eds?)\.)"
    r"[a-z]+|[A-Z][a-z]{6,}|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun"
    r"|(?i:vitamin|hepatitis|type|plan|grade|class|group|zone|appendix|figure|option|war) [A-Z]"
    r")\.\Z"
)
_ENDS_IN_A_NAME = re.compile(
    r"(?:\b(?:in|to|from|of|across|outside|within)(?: the)? (?:[A-Z]\.)+[A-Z]| Inc| Ltd| Corp)\.\Z"
)
_NEARBY_CHARACTERS = 200
_CANNOT_END_A_LINE = re.compile(
    r"(?:[,;(&/\u00ad–—-]|\b(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|as|is|was|az|és))\Z"
)
_PLAIN_END = regex.compile(r"(?<=[!?。]|\p{Ll}{4}\.) +(?=[–—\"„“-]? ?\p{Lu})")
_FULL_STOP = re.compile(r"[.!?。](?!\w)")
# Nobody wraps lines wider than this, and a wrapped line fills at least this share of the width.
_WIDEST_WRAP = 160
_FULL_LINE = 0.6
# So many lines with no full stop are a list, not one sentence.
_LINES_OF_A_LIST = 6


@dataclass(frozen=True, slots=True)
class SentenceSpan:
    """The slice `start:end` of a text. `kind` is prose, heading, row (of a table) or code."""

    start: int
    end: int
    kind: str


def split_sentences(text: str, language: str = "en") -> list[SentenceSpan]:
    """Find the sentences, without their list marks. None runs on past a heading, item or row.

    `language` decides which abbreviations are known.
    """
    spans = []
    for start, end, block_kind, _ in split_blocks(text):
        kind = SPAN_KINDS.get(block_kind, block_kind)
        cuts = split_paragraph(text[start:end], language) if kind == "prose" else [(0, end - start)]
        spans += [SentenceSpan(start + left, start + right, kind) for left, right in cuts]
    return spans


def split_paragraph(paragraph: str, language: str = "en") -> list[tuple[int, int]]:
    """Find where each sentence of one paragraph starts and ends."""
    language = primary_language(language)
    spans = []
    for first, last in pairwise([0, *_line_ends(paragraph), len(paragraph)]):
        part = paragraph[first:last]
        for left, right in pairwise([0, *_sentence_ends(part, language), len(part)]):
            sentence = part[left:right]
            if any(map(str.isalnum, sentence)):
                start = right - len(sentence.lstrip().removeprefix("> "))
                spans.append((first + start, first + left + len(sentence.rstrip())))
    return spans


def split_at_plain_ends(paragraph: str) -> list[str]:
    """Split only where no abbreviation can be meant, which is fast enough for a whole corpus."""
    return _PLAIN_END.split(paragraph)


def _line_ends(paragraph: str) -> Iterator[int]:
    """Find the line breaks that were meant, as against those that only wrap a sentence."""
    lines = list(_LINE.finditer(paragraph))
    width = max((len(line[0]) for line in lines), default=0)
    stops = sum(bool(_FULL_STOP.search(line[0])) for line in lines)
    is_unpunctuated = len(lines) >= _LINES_OF_A_LIST and not stops
    is_list = 3 * stops < len(lines) and not any(line[0][0].islower() for line in lines)
    for line, following in pairwise(lines):
        words, next_words = line[0], following[0].lstrip("> ")
        if is_unpunctuated:
            yield line.end()
        elif not (
            next_words[:1].islower()
            or _CANNOT_END_A_LINE.search(words[-6:])
            or CITATION.match(next_words)
        ):
            is_short = len(words) + len(next_words.partition(" ")[0]) < _FULL_LINE * width
            # A full stop is left to the rules for abbreviations.
            is_open = not words.endswith(".")
            if width > _WIDEST_WRAP or (is_open and (is_list or is_short or words.endswith(":"))):
                yield line.end()


def _sentence_ends(text: str, language: str) -> Iterator[int]:
    marked = CITATION.sub(lambda marker: "\0" * len(marker[0]), re.sub(r"\s", " ", text))
    plain = _SENTENCES_IN_BRACKETS.sub(r" \1 ", _BLANKED.sub(" ", marked.replace("\0", " ")))
    start = 0
    proposed = {
        found["start_index"] + len(plain[found["start_index"] : found["end_index"]].rstrip())
        for found in get_sentence_boundaries(language, plain)[:-1]
    }
    doubtful = {stop.end() for stop in _BEFORE_A_CAPITAL.finditer(plain) if language == "en"}
    for stop in sorted(proposed | doubtful):
        if stop > start and (
            (stop in proposed and _is_an_end(plain, start, stop, language))
            or (stop in doubtful and _ends_on_a_short_word(plain, start, stop))
        ):
            start = tail.end() if (tail := _TAIL.match(marked, stop)) else stop
            yield start


def _ends_on_a_short_word(plain: str, start: int, stop: int) -> bool:
    """Tell an English sentence whose last word could be an abbreviation, or is one."""
    before = plain[max(start, stop - _NEARBY_CHARACTERS) : stop]
    if _ENDS_IN_A_WORD.search(before):
        return True
    if not _ENDS_IN_A_NAME.search(before):
        return False
    # `The U.S. Army is large` has one clause, and `It is made in the U.S. Prices are low` two.
    following = plain[stop : stop + _NEARBY_CHARACTERS].split()[:3]
    return (
        following[-1].islower()
        and finite_verb(following) == 1
        and bool(finite_verb(before.split()))
    )


def _is_an_end(plain: str, start: int, stop: int, language: str) -> bool:
    following = _NEXT_WORD.match(plain, stop)
    word, after = (following[1], following.end()) if following else ("", stop)
    opening = plain[start : min(stop, start + 40)].lstrip(" (-–—")
    before = plain[max(start, stop - 8) : stop]
    if word in (",", ";", ":") or not _STOP.search(before):
        return False
    # In a text typed without capitals, a small letter tells nothing.
    if word.islower() and word[0].isalpha():
        return opening[:1].islower() and not before[-2:-1].isdigit()
    if word[:1].isdigit() and language != "en":
        return not _SHORT_WORD.search(before)
    if _SECTION_NUMBER.fullmatch(plain, start, stop) or before.endswith(": 1."):
        return False
    if _MAGNITUDE.search(before) and word.isupper():
        return False
    may_be_ordinal = language in _ORDINAL_LANGUAGES or _COUNTED_NOUN.fullmatch(word)
    if _INITIAL.search(before) or (may_be_ordinal and _ORDINAL.search(before)):
        return bool(_OPENER.fullmatch(word)) and not plain.startswith(".", after)
    return True
