"""Take the letters off a page as words, each in the frame in which it stands upright."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
import regex

from crossgloss.readers.documents.pdf.drawing import brightness
from crossgloss.readers.documents.pdf.geometry import WORD_GAP, Box, Word, middle
from crossgloss.readers.documents.typography import UNKNOWN, in_font

_BOLD_FONT = re.compile(r"bold|black|heavy|demi|medi\b|cmb|sfbx|-bd", re.IGNORECASE)
_SYMBOL_FONT = re.compile(r"symbol|wingdings", re.IGNORECASE)
_LEFTWARD = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# TeX draws an accent as a letter of its own.
_ACCENTS = dict(
    zip(
        "¨´`ˆ˜ˇ˘˙˚¸˝¯˛",
        "\u0308\u0301\u0300\u0302\u0303\u030c\u0306\u0307\u030a\u0327\u030b\u0304\u0328",
        strict=True,
    )
)
# PDFium's code for a hyphen that ends a line.
_HYPHEN = 2
_STEPS_OF_A_TURN = 24
# In font sizes: a gap that parts words though PDFium saw none.
_WIDE = 0.6
# The gaps that part words where PDFium has guessed at a space, and where one is drawn.
_GUESSED_SPACE, _DRAWN_SPACE = 0.1, -0.3


class Frame(NamedTuple):
    """The direction in which text runs, and whether it is mirrored."""

    cos: float
    sin: float
    handedness: int

    def point(self, x: float, y: float) -> tuple[float, float]:
        """Turn a point of the page into one along the lines and down them."""
        return x * self.cos + y * self.sin, (x * self.sin - y * self.cos) * self.handedness

    def on_page(self, box: Box) -> Box:
        """Turn a box back into the page's own coordinates."""
        heights = (self.handedness * height for height in box[2:])
        return self._replace(handedness=1).box(Box(box.left, box.right, *heights))

    def box(self, box: Box) -> Box:
        """Turn a box likewise."""
        (x0, y0), (x1, y1) = self.point(box.left, box.top), self.point(box.right, box.bottom)
        return Box(min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1))


class Ink(NamedTuple):
    """How a run of text is drawn. Its `brightness` is None if it is not filled in one colour."""

    frame: Frame
    size: float
    is_bold: bool
    brightness: float | None
    font: str


UPRIGHT = Frame(1, 0, 1)


def read_words(page: pdfium.PdfPage) -> dict[Frame, list[tuple[Word, Ink]]]:
    """Group the words by their direction, in the order in which they are drawn."""
    text = page.get_textpage()
    reader = _Letters(text.raw)
    reader.read()
    text.close()
    return reader.frames


class _Letters:
    def __init__(self, text: Any) -> None:
        self.frames: dict[Frame, list[tuple[Word, Ink]]] = defaultdict(list)
        self._text = text
        self._fonts: dict[bytes, tuple[str, bool]] = {}

    def read(self) -> None:
        """Go through the letters. This loop takes most of the time, so it is kept flat."""
        text, rect = self._text, raw.FS_RECTF()
        word: Word | None = None
        ink, last_run, least_gap, was_leftward = None, None, WORD_GAP, False
        last_place, tied = (0.0, 0.0), 0
        for at in range(raw.FPDFText_CountChars(text)):
            code = raw.FPDFText_GetUnicode(text, at)
            letter = "-" if code == _HYPHEN else chr(code) if code < 0x110000 else UNKNOWN
            if letter.isspace():
                is_guessed = raw.FPDFText_IsGenerated(text, at)
                least_gap = min(least_gap, _GUESSED_SPACE if is_guessed else _DRAWN_SPACE)
                continue
            run = raw.FPDFText_GetTextObject(text, at)
            if (address := bytes(run)) != last_run or ink is None:
                word, ink, last_run = None, self._ink(run, at), address
            raw.FPDFText_GetLooseCharBox(text, at, rect)
            left, right = rect.left, rect.right
            if ink.frame != UPRIGHT:
                left, right, *_ = ink.frame.box(Box(left, right, rect.bottom, rect.top))
            is_leftward = code > 0x58F and bool(_LEFTWARD.match(letter))
            is_accent = letter in _ACCENTS or (is_leftward and _is_accent(letter))
            is_near: bool = (
                word is not None and max(left - word.right, word.left - right) < _WIDE * ink.size
            )
            if (
                word
                and is_near
                and not (least_gap < WORD_GAP or is_accent or is_leftward != was_leftward)
            ):
                # PDFium turns right-to-left text around, and with it the letters of a ligature.
                tied = tied + 1 if is_leftward and (left, right) == last_place else 0
                word.text = (
                    word.text[:-tied] + letter + word.text[-tied:] if tied else word.text + letter
                )
                word.left, word.right = min(left, word.left), max(right, word.right)
            else:
                word, tied = self._begin(letter, at, left, right, ink, least_gap), 0
            last_place = left, right
            word, least_gap, was_leftward = None if is_accent else word, WORD_GAP, is_leftward
        for frame, words in self.frames.items():
            self.frames[frame] = self._spelt(words)

    def _begin(
        self, letter: str, at: int, left: float, right: float, ink: Ink, least_gap: float
    ) -> Word:
        raw.FPDFText_GetCharOrigin(self._text, at, x := ctypes.c_double(), y := ctypes.c_double())
        _, baseline = ink.frame.point(x.value, y.value)
        word = Word(letter, left, right, baseline, ink.size, ink.is_bold, at, least_gap)
        self.frames[ink.frame].append((word, ink))
        return word

    def _ink(self, run: Any, at: int) -> Ink:
        raw.FPDFText_GetMatrix(self._text, at, m := raw.FS_MATRIX())
        size = raw.FPDFText_GetFontSize(self._text, at)
        area = m.a * m.d - m.b * m.c
        steps = round(math.atan2(m.b * size, m.a * size) / math.tau * _STEPS_OF_A_TURN)
        angle = steps * math.tau / _STEPS_OF_A_TURN
        frame = Frame(round(math.cos(angle), 3), round(math.sin(angle), 3), 1 if area >= 0 else -1)
        size = abs(size * area) / (math.hypot(m.a, m.b) or 1)
        font = raw.FPDFTextObj_GetFont(run)
        if (key := bytes(font)) not in self._fonts:
            raw.FPDFFont_GetBaseFontName(font, name := ctypes.create_string_buffer(256), 256)
            words = name.value.decode("latin-1")
            symbols = _SYMBOL_FONT.search(words)
            self._fonts[key] = symbols[0] if symbols else "", bool(_BOLD_FONT.search(words))
        symbol_font, is_bold = self._fonts[key]
        mode = raw.FPDFTextObj_GetTextRenderMode(run)
        is_bold |= mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        colour = brightness(run) if mode == raw.FPDF_TEXTRENDERMODE_FILL else None
        return Ink(frame, max(size, 0.1), is_bold, colour, symbol_font)

    def _spelt(self, words: Sequence[tuple[Word, Ink]]) -> list[tuple[Word, Ink]]:
        """Put accents on their letters, and turn the codes of symbols and of shapes into text."""
        kept: list[tuple[Word, Ink]] = []
        for at, (word, ink) in enumerate(words):
            beside = (
                [each for each, _ in (*words[at + 1 : at + 2], *kept[-1:])]
                if _is_accent(word.text)
                else []
            )
            under = next(
                (each for each in beside if each.left < middle(word.box) < each.right), None
            )
            if under:
                self._put_accent(word, under, ink.frame)
            else:
                kept.append((word, ink))
        for word, ink in kept:
            if not (word.text.isascii() and word.text.isprintable()):
                word.text = _plain(in_font(word.text, ink.font, only_private=True))
        return kept

    def _put_accent(self, accent: Word, word: Word, frame: Frame) -> None:
        letters, distances = regex.findall(r"\X", word.text), []
        for at in range(len(letters)):
            raw.FPDFText_GetLooseCharBox(self._text, word.order + at, rect := raw.FS_RECTF())
            box = frame.box(Box(rect.left, rect.right, rect.bottom, rect.top))
            distances.append(abs(middle(box) - middle(accent.box)))
        at = distances.index(min(distances))
        letters[at] = letters[at].replace("ı", "i") + _ACCENTS.get(accent.text, accent.text)
        word.text, word.least_gap = "".join(letters), WORD_GAP


def _is_accent(text: str) -> bool:
    """Tell a spacing accent or an Arabic or Hebrew vowel, which is drawn apart from its letter."""
    return text in _ACCENTS or bool(_LEFTWARD.fullmatch(text) and unicodedata.combining(text))


def _plain(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub(r"[\0-\x1f\x7f-\x9f\ufffe\uffff]", UNKNOWN, text)
    text = re.sub(
        r"[\ufb00-\ufefc\u2f00-\u2fdf]+", lambda s: unicodedata.normalize("NFKC", s[0]), text
    )
    return unicodedata.normalize("NFC", text)
