"""The English phrases with which a chatbot talks and asserts nothing.

Passing over a real claim is the worse error, so each pattern must match a whole sentence.
"""

import re
from typing import Literal

from crossgloss.text.citations import NUMBERED_SOURCE
from crossgloss.text.verbs import finite_verb

PhraseKind = Literal["introduction", "courtesy", "refusal", "advice", "reasoning"]


def any_of(*alternatives: str) -> re.Pattern[str]:
    """Compile a pattern that ignores letter case."""
    return re.compile("|".join(alternatives), re.IGNORECASE)


_GIVEN = r"(?:given|provided|above|available|retrieved|supplied|attached)"
_SOURCES = (
    rf"(?:(?:the|these|this|my|your) )?(?:{_GIVEN} )?"
    r"(?:passages?|context|documents?|documentation|sources?|texts?|excerpts?|information"
    r"|(?:structured |JSON )?data)"
    rf"(?: (?:(?:that )?you )?(?:{_GIVEN}|shared|gave me)| (?:that )?I (?:have|found|can see))?"
    rf"(?: in the (?:{_GIVEN} )?(?:passages?|documents?|context|(?:structured )?data))?"
)
_ASSENT = r"(?:sure(?: thing)?|certainly|of course|okay|ok|(?:great|good) question)"
_SORRY = r"(?:(?:I(?:['’]m| am) (?:\w+ )?)?(?:sorry|afraid)|I apologi[sz]e|(?:my )?apologies)"
_LINK = (
    rf"(?:(?:{_ASSENT}|therefore|however|additionally|furthermore|in conclusion|so|unfortunately"
    rf"|note|as an AI(?: language model| assistant)?)[,!:] |{_SORRY},? (?:but )?"
    r"|(?:please )?note that )?"
)
_POINTER = (
    r"(?:based on|according to|as (?:mentioned|stated|described|noted) in) "
    rf"(?:{NUMBERED_SOURCE}|{_SOURCES})"
)
_SAYS = r"(?:state|say|mention|note|explain|suggest|indicate|confirm|add)s?"
_CLOSING_FRAME = any_of(rf", {_POINTER}(?=\.?\Z)")
_FRAME = any_of(
    rf"{_LINK}{_POINTER}, ",
    rf"{_LINK}(?:{NUMBERED_SOURCE}|the passages?) (?:(?:also|both) )?{_SAYS} that ",
    rf"{NUMBERED_SOURCE}: ",
    rf"{_SORRY},? but ",
    r"here(?: is|['’]s) (?:what I found|(?:a|the|my) (?:summary|answer)): ",
)

# The patterns below see a sentence with these spelt out.
_CONTRACTIONS = {
    "can't": "cannot", "can not": "cannot", "n't": " not", "'m": " am", "'re": " are",
    "'d": " would", "'ll": " will", "let's": "let me", "'s ": " is ",
}  # fmt: skip
_CONTRACTION = any_of(r"can't|can not|n't|'(?:m|re|d|ll)\b|let's|(?:(?<=here)|(?<=\bit))'s ")
# Words that carry no number and begin no further clause.
_NO_MORE = r"(?:(?!\b(?:but|however|although|though|which|who|because|since)\b)[^\d,;:—])*"
_COURTESY = any_of(
    rf"(?:{_ASSENT}|hello|hi|good luck|have a \w+ day|you are (?:welcome|(?:\w+ly )?right))[.!]",
    r"(?:thanks|thank you)(?: \w+ much)?(?: for (?:your \w+|\w+ing(?: \w+){0,3}))?[.!]",
    r"(?:I )?hope (?:this|that)(?: \w+)? (?:helps|is helpful|answers your question)(?: you)?[.!]?",
    rf"(?:please )?(?:let me know|feel free to ask) (?:if|whether) (?:you|there){_NO_MORE}",
    rf"if you (?:have|need) (?:any )?(?:more|other|further){_NO_MORE}, (?:please |just )?"
    r"(?:let me know|(?:feel free to )?ask)[.!]",
    rf"(?:{_ASSENT}[,!] )?I (?:am|would be) (?:happy|glad) to help[.!]",
    rf"{_SORRY}(?: (?:for|about) (?:the|any|that|this|my|your)(?: \w+){{0,3}}"
    rf"(?: this (?:may |might )?(?:have |has )?caused?(?: you)?)?| to hear {_NO_MORE})?[.!]",
    r"I understand (?:your (?:concern|frustration)|how \w+ (?:this|that) (?:\w+ be|is))[.!]",
)

# What is not known may be named freely, as long as no statement follows.
_TOPIC = r"\b(?:(?!\b(?:but|however|although|though|because|since|instead|whereas|while)\b)[^;—])*"
_NEXT_CLAUSE = re.compile(r"(?:[,:] | and )(?!so I |(?:and )?I |or |such as |including )")
_UNABLE = r"(?:I (?:cannot|could not)|(?:I am |I was |it is )?(?:unable|not able|not possible) to)"
_REFUSALS = (
    rf"{_UNABLE} (?:\w+ly )?(?:answer|say|tell|find|confirm|determine|verify|help|assist)",
    rf"{_UNABLE} (?:provide|give)(?: you)? (?:\w+ ){{0,3}}(?:answer|information|advice|details)",
    r"I do not (?:know|(?:have|see) (?:\w+ ){0,2}(?:information|access|details|opinions))",
    r"I am not (?:sure|certain)",
    rf"(?:(?:{_SOURCES}|{NUMBERED_SOURCE}) do(?:es)? not|none of {_SOURCES}) (?:\w+ly )?"
    r"(?:mention|say|state|specify|provide|contain|include|cover|address|give|discuss|describe)s?",
    rf"there is no (?:\w+ )?(?:information|mention){_TOPIC}\bin {_SOURCES}",
    r"(?:(?!\b(?:is|are|was|were|has|have)\b)[^,;]){1,80} (?:is|are|was|were) not (?:\w+ly )?"
    rf"(?:mentioned|stated|specified|provided|covered|given) in {_SOURCES}(?=[.,]|\Z)",
)
_REFUSAL = any_of(rf"{_LINK}(?:{_POINTER}, )?(?:{'|'.join(_REFUSALS)})(?P<topic>{_TOPIC})")

_ASK = r"(?:(?:check|speak|talk|refer|reach)(?:r?ing)? (?:with|to|out)|(?:contact|consult|ask)\w*)"
_TO_BE_SURE = (
    r"(?:to (?:be sure|confirm|make sure)|for (?:\w+ ){0,4}"
    r"(?:information|details|advice|guidance|clarification|assistance|answer|confirmation))"
)
# Advice with an address or a number in it states that address or number.
_SOMEONE = r"(?:(?!\b(?:but|which|who|because|since|as they)\b|\.\w)[^\d,;:—@/])*"
_SUGGEST = (
    r"(?:I(?: would)? (?:\w+ly )?(?:recommend|suggest)(?: that)?(?: you)?"
    r"|you (?:may|might) (?:want|wish) to|it (?:is|\w+ be) best to)"
)
_ADVICE = any_of(
    rf"{_LINK}{_SUGGEST} {_ASK} {_SOMEONE}",
    rf"{_LINK}{_TO_BE_SURE}{_SOMEONE}, (?:(?:please|you can|{_SUGGEST}) )?{_ASK} {_SOMEONE}",
    rf"{_LINK}please {_ASK} {_SOMEONE}{_TO_BE_SURE}{_SOMEONE}",
)

_PAUSE = r"(?:(?:okay|ok|alright|first|now|next|hmm|wait|so),? )?"
_REASONING = any_of(
    rf"{_PAUSE}(?:let me|I (?:will|need to|should)) (?:\w+ )?(?:check|look|think|see|search|review"
    rf"|find|read|summari[sz]e|explain|analy[sz]e|break|go through)\b{_NO_MORE}:?",
    rf"{_PAUSE}the user (?:is asking|asks|asked|wants to know){_TOPIC}",
)
_THOUGHTS = re.compile(
    r"\A\s*<(think|thinking|reasoning)>.*?</\1>|\A(?:(?!<think>).)*?</think>", re.DOTALL
)

_LENGTH = r"(?:,? (?:in|within|of|under) (?:\w+ ){0,2}\d+ words(?: or (?:less|fewer))?)?"
_INTRODUCTION = any_of(
    rf"(?:{_ASSENT}[,!] )?(?:here|below) (?:is|are) (?:a \d+-word )?{_NO_MORE}{_LENGTH}"
    rf"(?:,? based on {_SOURCES}{_NO_MORE})?:",
    rf"here is what (?:{_SOURCES}|the \w+) {_SAYS}\.",
    rf"here is (?:what I found|(?:a|the) (?:\w+ )?summary(?: of the \w+)?{_LENGTH})\.",
    rf"{_LINK}(?:to {_NO_MORE}, )?(?:you can )?follow (?:these|the following) steps:",
    rf"{_LINK}(?:I conclude that )?the answer(?: to (?:the|your) question[^:]{{0,200}})? is:",
    rf"{NUMBERED_SOURCE}:",
)
# Half a sentence, whose other half is each item below it.
_OPEN_ENDED = any_of(
    rf"{_NO_MORE}\b(?:is|are|was|were|by|includes?|as follows|include the following):",
    r"[^\W\d]+(?: [^\W\d]+)?:",
    r"step \d+:",
)
_KINDS: dict[PhraseKind, re.Pattern[str]] = {
    "courtesy": _COURTESY,
    "advice": _ADVICE,
    "reasoning": _REASONING,
    "introduction": _INTRODUCTION,
}


def without_frame(sentence: str) -> str:
    """Drop words such as `According to passage 2,`, which only point at the evidence."""
    sentence = _CLOSING_FRAME.sub("", sentence)
    frame = _FRAME.match(sentence)
    rest = sentence[frame.end() :] if frame else ""
    return rest[:1].upper() + rest[1:] if rest else sentence


def thoughts_end(text: str) -> int:
    """Find where the tags end in which a reasoning model thinks before it answers, or give 0."""
    return found.end() if (found := _THOUGHTS.match(text)) else 0


def kind_of_phrase(sentence: str, *, leads_in: bool) -> PhraseKind | None:
    """Say what a sentence is, if it is only a set phrase. `leads_in` says that a list follows."""
    sentence = sentence.replace("’", "'").strip('"')
    sentence = _CONTRACTION.sub(
        lambda found: _CONTRACTIONS.get(found[0].lower(), found[0]), sentence
    )
    if refusal := _REFUSAL.fullmatch(sentence):
        clauses = _NEXT_CLAUSE.split(refusal["topic"])[1:]
        return None if any(finite_verb(clause.split()) for clause in clauses) else "refusal"
    if leads_in and _OPEN_ENDED.fullmatch(sentence):
        return "introduction"
    return next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(sentence)), None)
