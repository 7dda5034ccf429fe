"""Word each statement so that it can be judged alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crossgloss.checking.claims import Statement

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
class WordedClaim:
    """A statement as the model reads it.

    Attributes:
        statement: The sentence of the text.
        lead: What the model reads before it: the question, a list's opening, a pronoun's noun.
        context: Words around it, which help to find its evidence.
    """

    statement: Statement
    lead: str
    context: str

    @property
    def hypothesis(self) -> str:
        """All that the model is asked about."""
        return self.lead + self.statement.wording


def in_context(statements: Sequence[Statement], question: str | None) -> Iterator[WordedClaim]:
    """Join each statement to what it leans on.

    A pronoun gets only the subject of the sentence before, so that a fault there is not counted
    against this sentence too.
    """
    asked = " ".join((question or "").split())[-_LONGEST_CONTEXT:]
    subject, before = "", asked
    for number, statement in enumerate(statements):
        wording = statement.wording
        pronoun = _OPENING_PRONOUN.match(wording)
        is_short = len(wording.split()) <= _SHORT_ANSWER_WORDS
        lead = ""
        if asked and not number and (is_short or pronoun):
            lead = f"{asked.rstrip('?')}? "
        elif pronoun and subject and (not pronoun[1] or _NAME.fullmatch(subject)):
            lead = f"{subject}: "
        elif statement.lead_in and (is_short or not wording.endswith(".")):
            lead = f"{statement.lead_in[-_LONGEST_CONTEXT:]} "
        elif pronoun and statement.headings:
            lead = f"{statement.headings[-1]}: "
        around = [asked, *statement.headings[-1:], statement.lead_in or "", before * bool(pronoun)]
        yield WordedClaim(statement, lead, " ".join(filter(None, around)))
        before = wording
        if not pronoun:
            found = _SUBJECT.match(wording)
            subject = found[1] if found and not _NO_SUBJECT.match(found[1]) else ""
