"""Read what was found in each text from its JSON form, which any release may have written."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from crossgloss.checking.options import (
    DISPUTED,
    MISCITED,
    REFUSED,
    SUPPORTED,
    UNANSWERED,
    UNCHECKED,
    UNREAD,
    VERDICTS,
)
from crossgloss.core.errors import InputError
from crossgloss.core.results import OMIT, OMIT_EMPTY, Result, adapter
from crossgloss.files.json_lines import read_objects
from crossgloss.files.opening import FilePath
from crossgloss.readers.documents.normalising import normalised_text
from crossgloss.readers.documents.structure import Unread
from crossgloss.text.words import fold

Line = Mapping[str, Any]
"""A line of `check -o`, or what `check --json` prints."""

_REFUSING = ("refusal", "advice")


@dataclass(frozen=True)
class Finding(Result):
    """One thing that a gate can fail on.

    Attributes:
        kind: A verdict, or disputed, miscited, unread, refused, unchecked or unanswered.
        sentence: The claim, if it concerns one.
        unsupported: The words of it that the evidence does not back.
        detail: What is wrong with its citations, or why something could not be done.
        source: Where the `passage` stands that decided, or that came nearest.
        subject: Is equal in two runs that found something in the same sentence or file.
    """

    kind: str
    sentence: Annotated[str | None, OMIT_EMPTY] = None
    unsupported: Annotated[tuple[str, ...], OMIT_EMPTY] = ()
    detail: Annotated[str | None, OMIT_EMPTY] = None
    source: Annotated[str | None, OMIT_EMPTY] = None
    passage: Annotated[str | None, OMIT_EMPTY] = None
    subject: Annotated[str, OMIT] = ""

    def labelled(self) -> list[tuple[str, str]]:
        """Word it as lines, each with a label. The first label is the kind."""
        lines = [
            ("", self.sentence),
            ("unsupported", " … ".join(self.unsupported)),
            ("why", self.detail),
            ("nearest passage", self.passage and f"{self.source}: {self.passage}"),
        ]
        filled = [(label, " ".join(text.split())) for label, text in lines if text]
        return [(self.kind.replace("_", " "), filled[0][1]), *filled[1:]]

    def __str__(self) -> str:
        return "\n  ".join(f"{label}: {text}" for label, text in self.labelled())


@dataclass(frozen=True)
class TextFindings:
    """A text's findings. Each of its `claims` has one whose kind is its verdict."""

    id: str | None
    question: str | None
    model: str | None
    findings: tuple[Finding, ...]

    @classmethod
    def of(cls, line: Line) -> "TextFindings":
        """Read a result in its JSON form."""
        return cls(line.get("id"), line.get("question"), line.get("model"), tuple(_findings(line)))

    @property
    def claims(self) -> list[Finding]:
        """The verdict on each claim."""
        return [each for each in self.findings if each.kind in VERDICTS]

    @property
    def title(self) -> str:
        """Its id and its question, on one line."""
        return title_of(self.id, self.question)

    def count(self, kind: str) -> int:
        """Count the findings of one kind."""
        return sum(each.kind == kind for each in self.findings)


def title_of(*parts: str | None) -> str:
    """Name a text on one line, by whichever of its id and its question it has."""
    return " ".join(": ".join(filter(None, parts)).split()) or "text"


def read_findings(path: FilePath) -> list[TextFindings]:
    """Read a file that `check` wrote with `-o` or printed with `--json`."""
    texts, advice = [], "give a file that `check` wrote with -o, or printed with --json."
    for number, line in read_objects(path, advice):
        try:
            texts.append(text := TextFindings.of(line))
            # Every field is tried now, so that no damaged one fails a report later.
            adapter(TextFindings).validate_python(asdict(text))
            list(map(str, text.findings))
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"this is not a result of `check`; {advice}", path, number) from error
    if not texts:
        raise InputError(f"there are no results here; {advice}", path)
    return texts


def is_refusal(line: Line) -> bool:
    """Tell a text that makes no claim, and declines to answer or sends its reader elsewhere."""
    reasons = (span["reason"] for span in line.get("passed_over", ()))
    return line.get("claims") == [] and any(reason in _REFUSING for reason in reasons)


def wrong_citations(claim: Line) -> Iterator[str]:
    """Say what is wrong with each citation of a supported claim."""
    for cited in claim.get("citations", ()) if claim["verdict"] == SUPPORTED else ():
        marker, source, instead = cited["marker"], cited["source"], cited["instead"]
        if not cited["supported"]:
            fault = f"is {source}, which does not back it" if source else "is none of the sources"
            yield f"{marker} {fault}" + (f"; cite {instead}." if instead else ".")


def llm_remark(claim: Line) -> str | None:
    """Word an LLM's second opinion on a claim, if it was asked for one."""
    if not (opinion := claim.get("llm")):
        return None
    if opinion["error"]:
        return f"{opinion['model']} gave no opinion: {opinion['error']}."
    return f"{opinion['model']} says {opinion['verdict'].replace('_', ' ')}: {opinion['reason']}"


def _findings(line: Line) -> Iterator[Finding]:
    if "error" in line:
        yield Finding(UNCHECKED, detail=line["error"])
        return
    for claim in line["claims"]:
        yield from _of_claim(claim)
    for part in (Unread(**fields) for fields in line.get("unread", ())):
        yield Finding(UNREAD, detail=str(part), subject=repr((part.source, part.page)))
    if is_refusal(line):
        yield Finding(REFUSED, detail="It declines to answer, and makes no claim.")


def _of_claim(claim: Line) -> Iterator[Finding]:
    sentence, start, verdict = claim["text"], claim["start"], claim["verdict"]
    if verdict not in VERDICTS:
        raise ValueError(verdict)
    uncited = sentence
    for cited in claim.get("citations", ()):
        uncited = uncited.replace(cited["marker"], "")
    subject = "".join(fold(normalised_text(uncited)).split()).rstrip(".")

    def finding(kind: str, cited: Line | None, detail: str | None = None) -> Finding:
        spans = claim.get("unsupported", ())
        words = tuple(sentence[span["start"] - start : span["end"] - start] for span in spans)
        source, passage = (cited["source"], cited["passage"]["text"]) if cited else (None, None)
        return Finding(kind, sentence, words, detail, source, passage, subject)

    nearest = claim if claim["passage"] else claim.get("closest")
    yield finding(verdict, nearest, llm_remark(claim))
    if claim.get("dispute"):
        yield finding(DISPUTED, claim["dispute"], "Another passage contradicts it.")
    if faults := " ".join(wrong_citations(claim)):
        yield finding(MISCITED, nearest, faults)
    if (claim.get("llm") or {}).get("error"):
        yield finding(UNANSWERED, None, llm_remark(claim))
