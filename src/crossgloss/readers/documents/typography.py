"""Write in plain characters what a viewer shows by other means: raised type, symbols, numbering."""

TICKED, UNTICKED = "☑", "☐"
UNKNOWN = "\ufffd"

_RAISED = str.maketrans("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")
_LOWERED = str.maketrans("0123456789+-−–", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋")
# These are read the same whether they are raised or not.
_MARKS = "*∗†‡§¶®™©°′″,."
_ORDINAL_ENDINGS = {"st", "nd", "rd", "th", "e", "er", "re", "ère", "ème", "o", "a"}

# Adobe's Symbol encoding, from the codes 0x20 and 0xA0 on.
_SYMBOL = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
    "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
}
_WINGDINGS = {
    **dict.fromkeys([0x6C, 0x6E, 0x75, 0x76, 0x77, 0x9F, 0xA7, 0xD8], "•"),
    **dict.fromkeys([0x6F, 0x70, 0x71, 0x72, 0xA8], UNTICKED),
    0x20: " ",
    0x4A: "☺",
    0x4C: "☹",
    0x78: "☒",
    0xFD: "☒",
    0xFE: TICKED,
    0xFB: "✗",
    0xFC: "✓",
    0xDF: "←",
    0xE0: "→",
    0xE1: "↑",
    0xE2: "↓",
    0xE7: "←",
    0xE8: "→",
    0xF0: "⇨",
}
_SYMBOL_FONTS = {
    "symbol": {at: sign for first, run in _SYMBOL.items() for at, sign in enumerate(run, first)},
    "wingdings": _WINGDINGS,
    **{font: {0x20: " "} for font in ("wingdings 2", "wingdings 3", "webdings")},
}
# Office keeps a symbol font's codes in this part of Unicode's private area.
_PRIVATE = 0xF000
_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}


def raised(text: str) -> str:
    """Write a superscript as `⁻³`, or as `^(a+b)` where Unicode has no such letters."""
    words = text.strip()
    if not words.strip(_MARKS) or words in _ORDINAL_ENDINGS:
        return text
    if all(ord(sign) in _RAISED or sign in ", " for sign in words):
        return text.translate(_RAISED)
    return text.replace(words, f"^{bracketed(words)}")


def lowered(text: str) -> str:
    """Write a subscript as `₂`, or as `_max` where Unicode has no such letters."""
    words = text.strip()
    if all(ord(sign) in _LOWERED for sign in words):
        return text.translate(_LOWERED)
    return text.replace(words, f"_{bracketed(words)}")


# By the names that Word and Excel give them.
SCRIPTS = {"superscript": raised, "subscript": lowered}


def bracketed(term: str) -> str:
    """Put brackets around a term of several parts."""
    return term if term.isdecimal() or len(term) < 2 else f"({term})"


def note_mark(name: object) -> str:
    """Write the mark of a footnote, which then cannot be taken for a digit or an exponent."""
    return f"[^{name}]"


def in_font(text: str, font: str, *, only_private: bool = False) -> str:
    """Spell a text as a font of symbols shows it. In any other font it stays as it is."""
    if (signs := _SYMBOL_FONTS.get(font.strip("'\" ").lower())) is None:
        return text

    def shown(sign: str) -> str:
        page, code = divmod(ord(sign), 0x100)
        is_symbol = page << 8 == _PRIVATE or (not page and not only_private and not sign.isspace())
        return signs.get(code, UNKNOWN) if is_symbol else sign

    return "".join(map(shown, text))


def numeral(number: int, style: str) -> str:
    """Write a list's number in the style that HTML calls `a`, `A`, `i`, `I` or `1`."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    letters = ""
    while number and style in "aA":
        number, place = divmod(number - 1, 26)
        letters = chr(ord("a") + place) + letters
    for value, sign in _ROMAN.items():
        times, number = divmod(number, value)
        letters += sign * times
    return letters.upper() if style.isupper() else letters
