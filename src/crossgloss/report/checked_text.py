"""Show a checked text in a terminal, and on a page beside its evidence."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from crossgloss.checking.claims import (
    CONTRADICTED,
    DISPUTED,
    NOT_FOUND,
    SUPPORTED,
    VERDICTS,
    CheckedText,
    Claim,
    Quote,
)
from crossgloss.highlights.explanation import Explanation, Sentence
from crossgloss.report.explanations import runs
from crossgloss.report.pages import write_page
from crossgloss.report.terminal import literal
from crossgloss.text.files import FilePath

_COLOURS = {SUPPORTED: "green", CONTRADICTED: "red", NOT_FOUND: "yellow"}


@dataclass(frozen=True)
class _Citation:
    verdict: str
    heading: str
    quote: Quote
    explanation: Explanation | None = None


def tally(counts: Mapping[str, int]) -> str:
    """Sum up verdicts in words."""
    parts = [f"{counts[verdict]:,} {verdict.replace('_', ' ')}" for verdict in VERDICTS]
    if counts[DISPUTED]:
        parts[0] += f" ({counts[DISPUTED]:,} disputed)"
    return ", ".join(parts)


def terminal_claims(checked: CheckedText) -> Iterator[RenderableType]:
    """Lay out each claim above its passages. Nothing is told by colour alone."""
    for claim in checked.claims:
        grid = Table.grid(padding=(0, 2))
        grid.add_column(width=12, no_wrap=True)
        grid.add_column(overflow="fold")
        colour = _COLOURS[claim.verdict]
        verdict = literal(claim.verdict.replace("_", " "), f"bold {colour}")
        hypothesis = claim.explanation.hypothesis if claim.explanation else None
        grid.add_row(verdict, _painted(claim.text, hypothesis, colour))
        for cited in _citations(claim):
            quote, explanation = cited.quote, cited.explanation
            passage = literal(f"{quote.document.source}:{quote.line}  ", "dim")
            premise = explanation.premise if explanation else None
            passage += _painted(quote.text, premise, _COLOURS[cited.verdict])
            grid.add_row(literal(cited.heading, "dim"), passage)
            if explanation:
                sides = explanation.premise, explanation.hypothesis
                words = "  |  ".join(", ".join(side.selected) or "-" for side in sides)
                grid.add_row(literal("key words", "dim"), literal(words, "dim"))
        yield grid
        yield ""
    yield f"{tally(checked.counts)}, in the opinion of {checked.model}."


def write_checked_text(path: FilePath, checked: CheckedText) -> None:
    """Write a self-contained page on which a click on a claim shows its passage."""
    citations = [_citations(claim) for claim in checked.claims]
    documents = list(dict.fromkeys(c.quote.document for cited in citations for c in cited))
    write_page(
        path,
        "checked_text.html",
        checked=checked,
        citations=citations,
        documents=documents,
        summary=tally(checked.counts),
        runs=runs,
    )


def _citations(claim: Claim) -> list[_Citation]:
    citations = []
    if claim.passage:
        citations.append(_Citation(claim.verdict, "by", claim.passage, claim.explanation))
    if dispute := claim.dispute:
        citations.append(
            _Citation(CONTRADICTED, "disputed by", dispute.passage, dispute.explanation)
        )
    if claim.closest:
        citations.append(_Citation(NOT_FOUND, "closest", claim.closest))
    return citations


def _painted(text: str, sentence: Sentence | None, colour: str) -> Text:
    if sentence is None:
        return literal(text.replace("\n", " "))
    return Text().join(
        literal(run.text.replace("\n", " "), f"underline {colour}" if run.selected else "")
        for run in runs(sentence)
    )
