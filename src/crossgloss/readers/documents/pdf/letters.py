"""Take the letters off a page as words, each in the frame in which it stands upright."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossgloss.readers.documents.pdf.drawing import brightness
from crossgloss.readers.documents.pdf.geometry import WORD_GAP, Box, Word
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
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}\u0591-\u05bd\u064b-\u065f]")
# In letters: how far from its letter PDFium may list an accent.
_REACH = 12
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
    frames: dict[Frame, list[tuple[Word, Ink]]] = defaultdict(list)
    with closing(page.get_textpage()) as text:
        for word, ink in _Letters(text.raw).words() if text.count_chars() > 0 else ():
            frames[ink.frame].append((word, ink))
    return frames


class _Letters:
    """The letters of a page as arrays, since a loop over them would take most of the time."""

    def __init__(self, text: Any) -> None:
        self._text = text
        everywhere = range(raw.FPDFText_CountChars(text))
        codes = np.array(self._ask(raw.FPDFText_GetUnicode, ctypes.c_uint, everywhere))
        self._letters = "".join(
            map(chr, np.where(codes == _HYPHEN, 45, codes.clip(max=0x10FFFF)).tolist())
        )
        self._places = places = [
            at for at, letter in enumerate(self._letters) if not letter.isspace()
        ]
        runs = np.array(self._ask(raw.FPDFText_GetTextObject, ctypes.c_size_t, places))
        self._is_new_run = np.diff(runs, prepend=0) != 0
        self._is_new_run[:1] = True
        self._fonts: dict[bytes, tuple[str, bool]] = {}
        self._inks = [self._ink(places[at]) for at in np.flatnonzero(self._is_new_run)]

    def words(self) -> Iterator[tuple[Word, Ink]]:
        """Cut the letters at each space, wide gap, change of ink or change of direction."""
        if not self._places:
            return
        places, runs = np.array(self._places), self._is_new_run.cumsum() - 1
        cos, sin, sizes = np.array([(*ink.frame[:2], ink.size) for ink in self._inks])[runs].T
        (boxes,) = self._fill(raw.FPDFText_GetLooseCharBox, self._places, (np.float32, 4))
        ends = boxes[:, ::2] * cos[:, None] + boxes[:, 1::2] * sin[:, None]
        lefts, rights = ends.min(axis=1), ends.max(axis=1)
        letters = [self._letters[at] for at in self._places]
        is_leftward = np.zeros(len(letters), bool)
        if not self._letters.isascii():
            is_leftward[[found.start() for found in _LEFTWARD.finditer("".join(letters))]] = True
            _untie_ligatures(letters, lefts, is_leftward)
        _put_accents(letters, lefts, rights)
        begins = self._is_new_run.copy()
        gaps = np.maximum(lefts[1:] - rights[:-1], lefts[:-1] - rights[1:])
        begins[1:] |= (np.diff(places) > 1) | (gaps > _WIDE * sizes[1:]) | np.diff(is_leftward)
        starts = np.flatnonzero(begins)
        firsts = places[starts].tolist()
        xs, ys = self._fill(raw.FPDFText_GetCharOrigin, firsts, (np.float64, 1), (np.float64, 1))
        guessed = self._ask(raw.FPDFText_IsGenerated, ctypes.c_int, [at - 1 for at in firsts])
        edges = np.minimum.reduceat(lefts, starts), np.maximum.reduceat(rights, starts)
        columns = (array.tolist() for array in (runs[starts], *edges, xs[:, 0], ys[:, 0]))
        spans = pairwise([*starts.tolist(), len(letters)])
        for (start, end), at, is_guessed, run, left, right, x, y in zip(
            spans, firsts, guessed, *columns, strict=True
        ):
            text, ink = "".join(letters[start:end]), self._inks[run]
            if not (text.isascii() and text.isprintable()):
                text = _plain(in_font(text, ink.font, only_private=True))
            least_gap = WORD_GAP
            if self._letters[at - 1].isspace() and letters[start] and not is_leftward[start]:
                least_gap = _GUESSED_SPACE if is_guessed else _DRAWN_SPACE
            if text:
                baseline = ink.frame.point(x, y)[1]
                yield Word(text, left, right, baseline, ink.size, ink.is_bold, at, least_gap), ink

    def _ask(self, function: Any, result: Any, places: Sequence[int], *outputs: range) -> list[int]:
        """Call PDFium for each letter, with plain numbers, which is much faster than pointers."""
        call = ctypes.cast(function, _prototype(result, len(outputs)))
        return list(map(call, repeat(ctypes.addressof(self._text.contents)), places, *outputs))

    def _fill(self, function: Any, places: Sequence[int], *shapes: tuple[Any, int]) -> list[Any]:
        """Have PDFium write into one row of each new array for each letter."""
        arrays = [np.zeros((len(places), width), kind) for kind, width in shapes]
        rows = (range(a.ctypes.data, a.ctypes.data + a.nbytes, a.strides[0]) for a in arrays)
        self._ask(function, ctypes.c_int, places, *rows)
        return arrays

    def _ink(self, at: int) -> Ink:
        run = raw.FPDFText_GetTextObject(self._text, at)
        raw.FPDFText_GetMatrix(self._text, at, m := raw.FS_MATRIX())
        size, area = raw.FPDFText_GetFontSize(self._text, at), m.a * m.d - m.b * m.c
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


@cache
def _prototype(result: Any, outputs: int) -> Any:
    return ctypes.PYFUNCTYPE(result, ctypes.c_void_p, ctypes.c_int, *[ctypes.c_void_p] * outputs)


def _untie_ligatures(letters: list[str], lefts: Any, is_leftward: Any) -> None:
    """PDFium turns right-to-left text around, and with it the letters of each ligature."""
    is_tied = np.r_[False, is_leftward[1:] & is_leftward[:-1] & (np.diff(lefts) == 0), False]
    for start, end in np.flatnonzero(np.diff(is_tied)).reshape(-1, 2):
        letters[start : end + 1] = letters[start : end + 1][::-1]


def _put_accents(letters: list[str], lefts: Any, rights: Any) -> None:
    """Move each accent or vowel mark that is drawn apart to the letter that it stands on."""
    for found in _ACCENT.finditer("".join(letters)):
        at = found.start()
        place = (lefts[at] + rights[at]) / 2
        near = sorted(
            range(max(at - _REACH, 0), min(at + _REACH, len(letters))),
            key=lambda each: abs(each - at),
        )
        under = (
            each
            for each in near
            if lefts[each] < place < rights[each] and letters[each][:1].isalpha()
        )
        if (base := next((each for each in under if each != at), None)) is not None:
            letters[base] = letters[base].replace("ı", "i") + _ACCENTS.get(found[0], found[0])
            letters[at] = ""


def _plain(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub(r"[\0-\x1f\x7f-\x9f\ufffe\uffff]", UNKNOWN, text)
    text = re.sub(
        r"[\ufb00-\ufefc\u2f00-\u2fdf]+", lambda s: unicodedata.normalize("NFKC", s[0]), text
    )
    return unicodedata.normalize("NFC", text)
