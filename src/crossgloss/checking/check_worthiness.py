"""Tell the sentences that are not check-worthy, since they state nothing.

Passing over a real claim is the worse error, so whatever is in doubt is checked.
"""

import re
from typing import Literal

from crossgloss.checking.set_phrases import PhraseKind, any_of, kind_of_phrase
from crossgloss.text.verbs import finite_verb
from crossgloss.text.words import split_words

Reason = Literal[
    "heading", "table header", "code", "citation", "question", "struck out", "ignored", PhraseKind
]

_ENGLISH_QUESTION = any_of(
    r"(?:(?:so|and|but),? )?(?:wh(?:o|at|en|ere|y|ich)|how|is|are|was|were|do|does|did|can|could"
    r"|would|will|shall|should|may|have|has|want|need|any(?:thing)?)\b"
)
_ASSERTS_BY_ASKING = any_of(r"\d|\b(?:you know|aware|true that|given that|tudtad?)\b|n['’]t ")
_WH_WORD = any_of(r"(?:wh(?:o|at|en|ere|y|ich)|how)\b")
_REFERENCE_HEADING = any_of(r"references?|sources?|bibliography|citations|works cited|források")
_REFERENCE_START = any_of(r"\[\^?[\w-]{1,40}\]:", r"\[\d+\] ", r"\W*(?:sources?|references?)\W*:")
_BARE_ADDRESS = re.compile(r"<?https?://\S+")
_SMALL_WORDS_OF_A_REFERENCE = 3
_FEWEST_WORDS_OF_A_CLAUSE = 3
# A figure that is no year, and does not number the heading.
_FIGURE = re.compile(r"\w\w\s.*?\w\s\D?(?!(?:19|20)\d\d\b)\d[\d.,]*(?:\s?%|\s\w)")


def heading_states_something(sentence: str, language: str) -> bool:
    """Tell a heading that is a sentence, such as `Keys expire after 90 days`."""
    words = sentence.split()
    if len(words) < _FEWEST_WORDS_OF_A_CLAUSE or _WH_WORD.match(sentence) or sentence[-1] == "?":
        return False
    has_verb = language == "en" and finite_verb(split_words(sentence))
    return bool(has_verb or sentence.endswith(".") or _FIGURE.search(sentence))


def is_reference(text: str, sentence: str, heading: str) -> bool:
    """Tell a footnote or an entry in a list of sources that names a source and says no more."""
    if not (_REFERENCE_START.match(text) or _REFERENCE_HEADING.fullmatch(heading.rstrip(":"))):
        return False
    small_words = sum(word.islower() and word.rstrip(".,").isalpha() for word in sentence.split())
    words = split_words(sentence)
    has_verb = (at := finite_verb(words)) and words[at].islower()
    return small_words <= _SMALL_WORDS_OF_A_REFERENCE and not has_verb


def why_not_check_worthy(sentence: str, language: str, *, leads_in: bool) -> Reason | None:
    """Say why a sentence is no claim, if it is none. `leads_in` says that a list follows it."""
    if not any(map(str.isalnum, sentence)) or _BARE_ADDRESS.fullmatch(sentence):
        return "citation"
    if sentence.endswith(("?", "？")) and not _ASSERTS_BY_ASKING.search(sentence):
        return "question" if language != "en" or _ENGLISH_QUESTION.match(sentence) else None
    return kind_of_phrase(sentence, leads_in=leads_in)
