"""Tell the sentences that are not check-worthy, since they state nothing.

Passing over a real claim is the worse error, so each pattern must match a whole sentence, and
whatever is in doubt is checked. Set phrases are known in English only.
"""

import re
from typing import Literal

from crossgloss.text.citations import NUMBERED_SOURCE

Reason = Literal[
    "heading",
    "table header",
    "code",
    "citation",
    "question",
    "introduction",
    "courtesy",
    "refusal",
    "struck out",
]


def _pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


_SOURCES = (
    r"(?:(?:the|these) )?(?:(?:given|provided|above) )?"
    r"(?:passages?|context|documents?|sources|text|information|(?:structured )?data)"
    r"(?: (?:given|provided|above))?(?: in the (?:given )?passages?)?"
)
_ASSENT = r"(?:sure(?: thing)?|certainly|of course|okay|ok|(?:great|good) question)"
_LINK = rf"(?:(?:{_ASSENT}|therefore|however|additionally|furthermore|in conclusion|so)[,!] )?"
_POINTER = (
    r"(?:based on|according to|as (?:mentioned|stated|described|noted) in) "
    rf"(?:{NUMBERED_SOURCE}|{_SOURCES})"
)
_SAYS = r"(?:state|say|mention|note|explain|suggest|indicate|confirm|add)s?"
_CLOSING_FRAME = _pattern(rf", {_POINTER}(?=\.?\Z)")
_FRAME = _pattern(
    rf"{_LINK}{_POINTER}, ",
    rf"{_LINK}(?:{NUMBERED_SOURCE}|the passages?) (?:(?:also|both) )?{_SAYS} that ",
    rf"{NUMBERED_SOURCE}: ",
    r"here(?: is|['’]s) (?:what I found|(?:a|the|my) (?:summary|answer)): ",
)
# Words that carry no number and begin no further clause.
_NO_MORE = r"(?:(?!\b(?:but|however|although|though|which|who|because|since)\b)[^\d,;:—])*"
_COURTESY = _pattern(
    rf"(?:{_ASSENT}|hello|hi|thanks|thank you(?: for (?:asking|your question))?|good luck)[.!]",
    r"(?:I )?hope (?:this|that)(?: \w+)? (?:helps|is helpful|answers your question)(?: you)?[.!]?",
    rf"(?:please )?(?:let me know|feel free to ask) (?:if|whether) (?:you|there){_NO_MORE}",
    rf"if you (?:have|need) (?:any )?(?:more|other|further){_NO_MORE}, (?:please |just )?"
    r"(?:let me know|(?:feel free to )?ask)[.!]",
    rf"(?:{_ASSENT}[,!] )?I(?:['’]d be|['’]m| am| would be) (?:happy|glad) to help[.!]",
)
_REFUSAL = _pattern(
    r"(?:(?:sorry|unfortunately|therefore|however), )?(?:I(?: am|['’]m) |it is )?"
    r"(?:unable to|I cannot|I can['’]t) answer(?: (?:this|that|the|your) question)?"
    rf"(?: (?:based on|from) {_SOURCES})?[.!]?",
    r"I (?:do not|don['’]t) know[.!]?",
)
_LENGTH = r"(?:,? (?:in|within|of|under) (?:\w+ ){0,2}\d+ words(?: or (?:less|fewer))?)?"
_INTRODUCTION = _pattern(
    rf"(?:{_ASSENT}[,!] )?(?:here|below)(?: is| are|['’]s) (?:a \d+-word )?{_NO_MORE}{_LENGTH}"
    rf"(?:,? based on {_SOURCES})?:",
    rf"here(?: is|['’]s) (?:what I found|(?:a|the) (?:\w+ )?summary(?: of the \w+)?{_LENGTH})\.",
    rf"{_LINK}(?:to {_NO_MORE}, )?(?:you can )?follow (?:these|the following) steps:",
    rf'{_LINK}(?:I conclude that )?the answer(?: to (?:the|your) question(?: "[^"]*")?)? is:',
    rf"{NUMBERED_SOURCE}:",
)
# Half a sentence, whose other half is each item below it.
_OPEN_ENDED = _pattern(
    rf"{_NO_MORE}\b(?:is|are|was|were|by|includes?|as follows|include the following):",
    r"[^\W\d]+(?: [^\W\d]+)?:",
    r"step \d+:",
)
_ENGLISH_QUESTION = _pattern(
    r"(?:(?:so|and|but),? )?(?:wh(?:o|at|en|ere|y|ich)|how|is|are|was|were|do|does|did|can|could"
    r"|would|will|shall|should|may|have|has|want|need|any(?:thing)?)\b"
)
_ASSERTS_BY_ASKING = _pattern(r"\d|\b(?:you know|aware|true that|given that|tudtad?)\b|n['’]t ")
_VERB = _pattern(r"\b(?:is|are|was|were|has|have|had|will)\b")
_PAST_TENSE = re.compile(r"\b[a-z]{2,}ed\b")
_WH_WORD = _pattern(r"(?:wh(?:o|at|en|ere|y|ich)|how)\b")
_REFERENCE_HEADING = _pattern(r"references?|sources?|bibliography|citations|works cited|források")
_REFERENCE_START = _pattern(r"\[\^?[\w-]{1,40}\]:", r"\[\d+\] ", r"\W*(?:sources?|references?)\W*:")
_BARE_ADDRESS = re.compile(r"<?https?://\S+")
_SMALL_WORDS_OF_A_REFERENCE = 3


def without_frame(sentence: str) -> str:
    """Drop words such as `According to passage 2,`, which only point at the evidence."""
    sentence = _CLOSING_FRAME.sub("", sentence)
    frame = _FRAME.match(sentence)
    rest = sentence[frame.end() :] if frame else ""
    return rest[:1].upper() + rest[1:] if rest else sentence


def heading_states_something(sentence: str) -> bool:
    """Tell a heading that is a sentence, such as `The dam is 90 metres tall`."""
    is_sentence = sentence.endswith(".") or _VERB.search(sentence)
    is_topic = _WH_WORD.match(sentence) or sentence.endswith("?")
    return len(sentence.split()) > 3 and bool(is_sentence) and not is_topic


def is_reference(text: str, sentence: str, heading: str) -> bool:
    """Tell a footnote or an entry in a list of sources that names a source and says no more."""
    if not (_REFERENCE_START.match(text) or _REFERENCE_HEADING.fullmatch(heading.rstrip(":"))):
        return False
    small_words = sum(word.islower() and word.rstrip(".,").isalpha() for word in sentence.split())
    has_verb = _VERB.search(sentence) or _PAST_TENSE.search(sentence)
    return small_words <= _SMALL_WORDS_OF_A_REFERENCE and not has_verb


def why_not_check_worthy(sentence: str, language: str, *, leads_in: bool) -> Reason | None:
    """Say why a sentence is no claim, if it is none. `leads_in` says that a list follows it."""
    if not any(map(str.isalnum, sentence)) or _BARE_ADDRESS.fullmatch(sentence):
        return "citation"
    if sentence.endswith(("?", "？")) and not _ASSERTS_BY_ASKING.search(sentence):
        return "question" if language != "en" or _ENGLISH_QUESTION.match(sentence) else None
    if _COURTESY.fullmatch(sentence):
        return "courtesy"
    if _REFUSAL.fullmatch(sentence.strip('"')):
        return "refusal"
    if _INTRODUCTION.fullmatch(sentence) or (leads_in and _OPEN_ENDED.fullmatch(sentence)):
        return "introduction"
    return None
