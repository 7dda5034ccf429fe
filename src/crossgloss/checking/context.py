"""Decontextualise each statement, so that it can be judged alone."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from crossgloss.checking.claims import Statement
from crossgloss.text.verbs import finite_verb

_OPENING_PRONOUN = re.compile(
    r"(?:(?:However|Also|Additionally|But|And|Then|Later|In \d{4}),? )?"
    r"(?:(he|she|his|her)|it|its|they|their)\b(?! is \w+ (?:to|that)\b)",
    re.IGNORECASE,
)
_OPENING_PHRASE = re.compile(r"\A(?:In|On|At|After|By) [^,]{1,30}, ")
_NO_SUBJECT = re.compile(
    r"(?:There|Here|This|These|That|If|When|While|Al?though|To|For|As|According|Based|You|We|I"
    r"|However|Additionally|Overall|Finally|Next|Then|Also|In|On|At)\b"
)
_NAME = re.compile(r"(?!The [a-z])(?:[A-Z]\S* )*[A-Z]\S*")
_LONGEST_SUBJECT = 7
_SHORT_ANSWER_WORDS = 4
_LONGEST_CONTEXT = 200


@dataclass(frozen=True)
class Query:
    """A decontextualised claim: a statement as it is sought in the evidence and put to the model.

    Attributes:
        statement: The sentence of the text.
        prefix: What the model reads before it: the question, a list's opening, a pronoun's noun.
        language: That of the text.
        question: The one that the text answers.
    """

    statement: Statement
    prefix: str
    language: str
    question: str | None = None

    @property
    def hypothesis(self) -> str:
        """All that the model is asked about."""
        return self.prefix + self.statement.normalised


def decontextualise(
    statements: Sequence[Statement],
    question: str | None,
    language: str,
    fits: Callable[[str], bool],
) -> Iterator[Query]:
    """Join each statement to what it leans on, if the two together are a text that `fits`.

    A pronoun gets only the subject of the sentence before, so that a fault there is not counted
    against this sentence too.
    """
    asked = " ".join((question or "").split())[-_LONGEST_CONTEXT:]
    antecedent = ""
    for number, statement in enumerate(statements):
        sentence = statement.normalised
        pronoun = _OPENING_PRONOUN.match(sentence)
        is_short = len(sentence.split()) <= _SHORT_ANSWER_WORDS
        prefix, subject = "", subject_of(antecedent) if pronoun else ""
        if asked and not number and (is_short or pronoun):
            prefix = f"{asked.rstrip('?')}? "
        elif pronoun and subject and (not pronoun[1] or _NAME.fullmatch(subject)):
            prefix = f"{subject}: "
        elif statement.lead_in and (is_short or not sentence.endswith(".")):
            prefix = f"{statement.lead_in[-_LONGEST_CONTEXT:]} "
        elif pronoun and statement.headings:
            prefix = f"{statement.headings[-1]}: "
        yield Query(statement, prefix if fits(prefix + sentence) else "", language, question)
        antecedent = antecedent if pronoun else sentence


def subject_of(sentence: str) -> str:
    """Take the words before the first verb or comma, if they can name something."""
    clause, comma, _ = _OPENING_PHRASE.sub("", sentence).partition(", ")
    words = clause.split()
    length = finite_verb(words[: _LONGEST_SUBJECT + 2]) or len(words) * bool(comma)
    return (
        "" if length > _LONGEST_SUBJECT or _NO_SUBJECT.match(clause) else " ".join(words[:length])
    )
