"""Decontextualise each statement, so that it can be judged alone, and stem it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from crossgloss.checking.claims import Statement
from crossgloss.checking.terms import Terms
from crossgloss.text.words import Token, tokenize

_OPENING_PRONOUN = re.compile(
    r"(?:(?:However|Also|Additionally|But|And|Then|Later|In \d{4}),? )?"
    r"(?:(he|she|his|her)|it|its|they|their)\b(?! is \w+ (?:to|that)\b)",
    re.IGNORECASE,
)
_VERB = (
    r"is|are|was|were|has|have|had|will|would|can|could|may|must|does|did|said|says|became|began"
    r"|won|lost|took|made|went|came|left|led|met|ran|fell|rose|built|wrote|[a-z]{2,}ed"
    r"|[a-z]{3,}[^su]s(?= (?:the|an?|in|on|at|to|from|\d))"
)
_SUBJECT = re.compile(
    rf"(?:(?:In|On|At|After|By) [^,]{{1,30}}, )?"
    rf"((?:[\w'’.-]+ ){{0,6}}?[\w'’.-]+)(?:,| (?:{_VERB})\b)"
)
_NO_SUBJECT = re.compile(
    r"(?:There|Here|This|These|That|If|When|While|Al?though|To|For|As|According|Based|You|We|I"
    r"|However|Additionally|Overall|Finally|Next|Then|Also|In|On|At)\b"
)
_NAME = re.compile(r"(?!The [a-z])(?:[A-Z]\S* )*[A-Z]\S*")
_SHORT_ANSWER_WORDS = 4
_LONGEST_CONTEXT = 200


@dataclass(frozen=True)
class Query:
    """A decontextualised claim: a statement as it is sought in the evidence and put to the model.

    Attributes:
        statement: The sentence of the text.
        prefix: What the model reads before it: the question, a list's opening, a pronoun's noun.
        terms: The stems of both.
        context_terms: Those of the words around it, which help to find its evidence.
        tokens: The statement's tokens.
        token_terms: The stems of each.
    """

    statement: Statement
    prefix: str
    terms: Sequence[str]
    context_terms: Sequence[str]
    tokens: Sequence[Token]
    token_terms: list[list[str]]

    @property
    def hypothesis(self) -> str:
        """All that the model is asked about."""
        return self.prefix + self.statement.normalised


def decontextualise(
    statements: Sequence[Statement], question: str | None, terms: Terms, fits: Callable[[str], bool]
) -> Iterator[Query]:
    """Join each statement to what it leans on, if the two together are a text that `fits`.

    A pronoun gets only the subject of the sentence before, so that a fault there is not counted
    against this sentence too.
    """
    asked = " ".join((question or "").split())[-_LONGEST_CONTEXT:]
    subject, before = "", asked
    for number, statement in enumerate(statements):
        sentence = statement.normalised
        pronoun = _OPENING_PRONOUN.match(sentence)
        is_short = len(sentence.split()) <= _SHORT_ANSWER_WORDS
        prefix = ""
        if asked and not number and (is_short or pronoun):
            prefix = f"{asked.rstrip('?')}? "
        elif pronoun and subject and (not pronoun[1] or _NAME.fullmatch(subject)):
            prefix = f"{subject}: "
        elif statement.lead_in and (is_short or not sentence.endswith(".")):
            prefix = f"{statement.lead_in[-_LONGEST_CONTEXT:]} "
        elif pronoun and statement.headings:
            prefix = f"{statement.headings[-1]}: "
        around = [asked, *statement.headings[-1:], statement.lead_in or "", before * bool(pronoun)]
        prefix, tokens = prefix if fits(prefix + sentence) else "", tokenize(sentence)
        stems = terms(prefix + sentence), terms(" ".join(around))
        yield Query(statement, prefix, *stems, tokens, terms.of_tokens(tokens))
        before = sentence
        if not pronoun:
            found = _SUBJECT.match(sentence)
            subject = found[1] if found and not _NO_SUBJECT.match(found[1]) else ""
