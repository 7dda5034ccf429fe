"""Identify the language of texts or of a list of words, with py3langid.

The likeliest language is often wrong for a few words or for close relatives, so a refusal rests on
how far the expected one falls behind it. The manual has the error rates.
"""

import logging
import math
from collections.abc import Sequence
from functools import cache
from os import PathLike
from typing import Any

from langcodes import Language

from crossgloss.core.errors import InputError, full_temporary_folder
from crossgloss.text.languages import language_tag, primary_language, supported_language
from crossgloss.text.words import split_words

logger = logging.getLogger(__name__)

_Place = str | PathLike[str] | None

STREAM_SAMPLE = 2_000
"""How many texts of a stream to look at."""

_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 500, 300
# Of `Identification.misfit`. Text in the expected language stays below it at any length.
_PLAINLY = 8.0
# One in a thousand English claims is past this, and over 95% of sentences in other languages.
_CLEARLY = 3.0
# English is so common, as text or as evidence, that it needs less of a lead.
_SLIGHTLY = 0.5
_FEWEST_PAIRS = 10


class Identification:
    """How well each language fits a sample of some texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        sample = texts[:: len(texts) // _SAMPLE_TEXTS + 1]
        words = (
            word for text in sample for word in text[:_SAMPLE_CHARACTERS].split() if _is_word(word)
        )
        text = " ".join(words)
        ranked = _identifier().rank(text) if text else []
        scale = math.sqrt(len(text.encode(errors="replace")) or 1)
        self._misfits = {code: (ranked[0][1] - score) / scale for code, score in ranked}
        self.language: str | None = ranked[0][0] if ranked else None
        """The code of the likeliest language, or None if there are no words."""

    def misfit(self, language: str | None) -> float:
        """Measure how far a language's log-likelihood trails the best, over the root of the bytes.

        It is 0 for a language that the identifier lacks, and for a tag that names a script or a
        variety, which the identifier may never have seen.
        """
        _, *rest = language_tag(language or "").split("-")
        if any(len(part) not in (2, 3) for part in rest):
            return 0.0
        return float(self._misfits.get(supported_language(language or "", self._misfits), 0))

    def choose(self, expected: str) -> str:
        """Keep to the `expected` language unless another fits clearly better."""
        least = _SLIGHTLY if self.language == "en" else _CLEARLY
        is_other = self.language not in (None, "zxx") and self.misfit(expected) > least
        return str(self.language) if is_other else expected

    def rules_out(self, language: str | None) -> bool:
        """Say whether the texts are plainly not in a language."""
        return self.misfit(language) > _PLAINLY

    def require(self, language: str | None, what: str, path: _Place) -> None:
        """Refuse texts that are plainly not in a language. The message calls them `what`."""
        if language and self.language and self.rules_out(language):
            code = primary_language(language)
            found, wanted = (Language.get(each).display_name() for each in (self.language, code))
            raise InputError(
                f"{what} reads as {found}, and not as {wanted}; check `languages`. For another "
                f"script or a dialect, give a tag such as {code}-Latn or {code}-x-old.",
                path,
            )


def runs_backwards(
    pairs: Sequence[Sequence[str]], languages: Sequence[str | None], path: _Place
) -> bool:
    """Say whether pairs have their two `languages` the wrong way round, and refuse any others."""
    # What is left untranslated, such as a name, tells nothing, unless whole texts are copies.
    translated = [pair for pair in pairs if pair[0] != pair[1]]
    tested = translated or [pair for pair in pairs if " " in pair[0]]
    left, right = (Identification([pair[side] for pair in tested]) for side in (0, 1))
    if len(tested) >= _FEWEST_PAIRS and (left.language is None) != (right.language is None):
        raise InputError("one side holds only ids or numbers; give both languages.", path)
    source, target = languages
    gain = left.misfit(source) + right.misfit(target) - left.misfit(target) - right.misfit(source)
    if gain > _PLAINLY and not (left.rules_out(target) or right.rules_out(source)):
        logger.info("%s: the languages are the other way round; turning them.", path or "The pairs")
        return True
    left.require(source, "the source side", path)
    right.require(target, "the target side", path)
    return False


def _is_word(piece: str) -> bool:
    return bool(split_words(piece)) and not any(map(str.isdigit, piece))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    try:
        return LanguageIdentifier.from_model_file(MODEL_FILE)
    except OSError as error:  # It unpacks its model into a temporary file.
        raise full_temporary_folder(error) from error
