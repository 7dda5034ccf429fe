"""Read numbers in a language's notation, with their magnitudes and units, and compare values.

The decimal marks and the words for magnitudes and units are those of the Unicode CLDR.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.numbers import format_compact_decimal, get_decimal_symbol
from babel.units import format_unit

_UNITS = {
    "length": {"millimeter": "0.001", "centimeter": "0.01", "meter": "1", "kilometer": "1000"},
    "mass": {"milligram": "0.001", "gram": "1", "kilogram": "1000", "tonne": "1000000"},
    "volume": {"milliliter": "0.001", "liter": "1"},
    "duration": {"second": "1", "minute": "60", "hour": "3600", "day": "86400", "week": "604800"},
    "concentr": {"percent": "0.01"},
}
PERCENT = "concentr"
_SPACE = "[ \u00a0\u202f\u2009]"
_NUMBER = re.compile(
    r"(?<![\w.,:/])"
    rf"(?:[1-9]\d{{0,2}}(?P<group>[.,'’]|{_SPACE})\d{{3}}(?:(?P=group)\d{{3}}){{0,7}}|0|[1-9]\d{{0,20}})"
    r"(?:[.,]\d{1,20})?(?![.,:/]?\d)"
)
_NEXT_WORD = re.compile(rf"(?:{_SPACE}|-)?(per cent\b|%|[^\W\d_]+)(?![/²³\d])")
# Version 3.10 is not version 3.1.
_NAMES_A_THING = re.compile(r"(?:\b[A-Z]\w*[a-z]|OS|\b(?:version|section|clause|release)|§) \Z")


@dataclass(frozen=True, slots=True)
class Quantity:
    """The slice `start:end` of a text, whose `digits` spell `number`.

    `value` has any magnitude worked in, and is in the base unit of its `dimension` if it has one.
    """

    start: int
    end: int
    digits: str
    number: Decimal
    value: Decimal
    dimension: str

    def equals(self, other: "Quantity") -> bool:
        """Compare by value. A percentage also equals a fraction."""
        is_share = {self.dimension, other.dimension} == {PERCENT, ""} and 0 < self.value < 1
        return self.value == other.value and (self.dimension == other.dimension or is_share)

    def is_slip_for(self, other: "Quantity") -> bool:
        """Tell the other's digits with another value, from a wrong unit or decimal mark."""
        ours, theirs = (each.number.normalize().as_tuple().digits for each in (self, other))
        if self.dimension != other.dimension or self.value == other.value or ours != theirs:
            return False
        if self.digits == other.digits:
            return bool(self.dimension) or self.number != other.number
        return bool(self.dimension) and len(ours) > 1


def find_quantities(text: str, language: str) -> Iterator[Quantity]:
    """Find the quantities. Dates, times and the numbers of versions are none."""
    for found in _NUMBER.finditer(text):
        digits, (start, end) = found[0], found.span()
        number = value = _number(digits, found["group"], language)
        dimension = ""
        while not dimension and (word := _NEXT_WORD.match(text, end)):
            if not (meaning := _words(language).get(word[1])):
                break
            if word[1] == "m" and text[start - 1 : start] in ("$", "£", "€"):
                meaning = _words("en")["million"]
            dimension, value, end = meaning[0], value * meaning[1], word.end()
        is_name = "." in digits and digits.endswith("0") and value == number and not dimension
        if not (is_name and number % 1 and _NAMES_A_THING.search(text, max(start - 20, 0), start)):
            yield Quantity(start, end, digits, number, value, dimension)


def plain(number: Decimal) -> str:
    """Spell a number one way, with no groups and no zeros that say nothing."""
    return f"{number.normalize():f}"


def respelt(text: str, language: str, model: str, model_language: str) -> str:
    """Write a text's quantities as `model` does wherever the two could be misread side by side.

    One of equal value gets the model's spelling. One that only looks the same is spelt out in the
    model's notation.
    """
    theirs = list(find_quantities(model, model_language))
    for own in reversed(list(find_quantities(text, language)) if theirs else []):
        equal = [model[each.start : each.end] for each in theirs if own.equals(each)]
        if equal and not any(own.digits == each.digits and own.equals(each) for each in theirs):
            text = text[: own.start] + equal[0] + text[own.end :]
        elif any(own.digits == each.digits and own.number != each.number for each in theirs):
            number = plain(own.number).replace(".", _decimal_mark(model_language))
            text = text[: own.start] + number + text[own.start + len(own.digits) :]
    return text


def _number(digits: str, group: str | None, language: str) -> Decimal:
    marks = re.findall(r"\D", digits)
    # Only one mark before three digits can be read both ways, and then the language decides.
    if group and marks != [_decimal_mark(language)]:
        digits = digits.replace(group, "")
    return Decimal(digits.replace(",", "."))


@cache
def _locale(language: str) -> Locale:
    try:
        return Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        return Locale("en")


def _decimal_mark(language: str) -> str:
    return get_decimal_symbol(_locale(language))


@cache
def _words(language: str) -> dict[str, tuple[str, Decimal]]:
    """Give the dimension and the factor of each word for a unit, or for a magnitude."""
    words = {"per cent": (PERCENT, Decimal("0.01")), "bn": ("", Decimal(10**9))}
    words |= {"l": ("volume", Decimal(1)), "ml": ("volume", Decimal("0.001"))}

    def note(phrase: str, dimension: str, factor: Decimal) -> None:
        word = re.sub(r"\A\d+\s*|\.\Z", "", phrase)
        words.update(
            dict.fromkeys([word, word.lower()] if len(word) > 2 else [word], (dimension, factor))
        )

    for locale in (Locale("en", "GB"), Locale("en"), _locale(language)):
        for count in (1, 2, 5):
            for power in (10**3, 10**6, 10**9, 10**12):
                phrase = format_compact_decimal(count * power, format_type="long", locale=locale)
                if re.match(rf"{count}\s*[^\W\d]", phrase):
                    note(phrase, "", Decimal(power))
            for dimension, units in _UNITS.items():
                for unit, factor in units.items():
                    for length in ("long", "short"):
                        phrase = format_unit(count, f"{dimension}-{unit}", length, locale=locale)
                        note(phrase, dimension, Decimal(factor))
    return words
