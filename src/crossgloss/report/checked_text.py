"""Show a checked text in a terminal, and on a page beside its evidence."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from crossgloss.checking.editor_decisions import EditorDecision
from crossgloss.checking.findings import llm_remark, wrong_citations
from crossgloss.checking.options import CONTRADICTED, FLAWS, NOT_FOUND, SUPPORTED, VERDICTS
from crossgloss.checking.verdicts import CheckedText, Claim, Quote
from crossgloss.files.opening import FilePath
from crossgloss.nli.highlights.explanation import Explanation, Sentence
from crossgloss.readers.documents.document import Document
from crossgloss.readers.documents.structure import Block
from crossgloss.report import tables
from crossgloss.report.documents import unread_lines
from crossgloss.report.explanations import runs
from crossgloss.report.pages import render, write_page
from crossgloss.report.terminal import literal

_COLOURS = {SUPPORTED: "green", CONTRADICTED: "red", NOT_FOUND: "yellow"}

CONTEXT_CHARACTERS = 200

_FIRST_WORD, _LAST_WORD = re.compile(r"\A\S*\s*"), re.compile(r"\s*\S*\Z")


@dataclass(frozen=True)
class _Shown:
    verdict: str
    heading: str
    quote: Quote
    explanation: Explanation | None = None


def tally(counts: Mapping[str, int], out_of: str = "") -> str:
    """Sum up verdicts in words, with `out_of` after the first figure."""
    parts = [f"{counts[verdict]:,} {verdict.replace('_', ' ')}" for verdict in VERDICTS]
    parts[0] = parts[0].replace(" ", f" {out_of}")
    if flaws := [f"{counts[flaw]:,} {flaw}" for flaw in FLAWS if counts.get(flaw)]:
        parts[0] += f" ({', '.join(flaws)})"
    return ", ".join(parts)


def terminal_claims(checked: CheckedText) -> Iterator[RenderableType]:
    """Lay out each claim above its passages. Nothing is told by colour alone."""
    for claim in checked.claims:
        grid = Table.grid(padding=(0, 2))
        grid.add_column(width=17, no_wrap=True)
        grid.add_column(overflow="fold")
        colour = _COLOURS[claim.verdict]
        verdict = literal(claim.verdict.replace("_", " "), f"bold {colour}")
        spans = [(span.start, span.end) for span in claim.unsupported]
        parts = marked_parts(claim.text, claim.start, spans)
        words = (literal(" ".join(p.split("\n")), f"underline {colour}" * on) for p, on in parts)
        grid.add_row(verdict + literal(f" {claim.support:.0%}", "dim"), Text().join(words))
        if spans:
            blamed = " … ".join(" ".join(checked.text[a:b].split()) for a, b in spans)
            grid.add_row(literal("unsupported", "dim"), literal(blamed, colour))
        fields = claim.to_dict()
        for fault in wrong_citations(fields):
            grid.add_row(literal("miscited", "bold yellow"), literal(fault))
        if remark := llm_remark(fields):
            grid.add_row(literal("second opinion", "dim"), literal(" ".join(remark.split())))
        for cited in _shown(claim):
            quote, explanation = cited.quote, cited.explanation
            place = " › ".join([quote.place, *quote.context[-2:]])
            premise = explanation.premise if explanation else None
            passage = _painted(quote.text, premise, _COLOURS[cited.verdict])
            grid.add_row(literal(cited.heading, "dim"), literal(f"{place}  ", "dim") + passage)
            if explanation and explanation.method != "overlap":
                sides = explanation.premise, explanation.hypothesis
                key_words = "  |  ".join(", ".join(side.selected) or "-" for side in sides)
                grid.add_row(literal("key words", "dim"), literal(key_words, "dim"))
        yield grid
        yield ""
    if checked.passed_over:
        reasons = Counter(span.reason for span in checked.passed_over)
        yield "Passed over: " + ", ".join(f"{name} ({n})" for name, n in reasons.items()) + "."
    yield from (literal(line, "yellow") for line in unread_lines(checked.unread))
    yield _summary(checked)


def write_checked_text(
    path: FilePath, checked: CheckedText, *, whole_sources: bool = False
) -> None:
    """Write a self-contained page on which a click on a claim shows its passages.

    Of the sources it holds only what it shows: the passages, or the `whole_sources` that are cited.
    """
    write_page(path, "checked_text.html", **_page_values(checked, whole_sources, {}))


def checked_text_page(
    checked: CheckedText, *, whole_sources: bool, decisions: Mapping[int, EditorDecision]
) -> str:
    """Render the page that `write_checked_text` writes, with an editor's decisions by `start`."""
    return render("checked_text.html", **_page_values(checked, whole_sources, decisions))


def notebook_parts(checked: CheckedText) -> Iterator[str | tables.Table]:
    """List the claims with their support and their unsupported words."""
    yield _summary(checked)
    yield from unread_lines(checked.unread)
    rows = [
        [
            claim.text,
            claim.verdict.replace("_", " "),
            " … ".join(checked.text[span.start : span.end] for span in claim.unsupported),
            "".join(cited.quote.place for cited in _shown(claim)[:1]),
            f"{claim.support:.0%}",
        ]
        for claim in checked.claims
    ]
    yield tables.Table(["claim", "verdict", "unsupported", "passage", "support"], rows, "", 4)


def marked_parts(
    text: str, offset: int, spans: Iterable[tuple[int, int]]
) -> Iterator[tuple[str, bool]]:
    """Cut a text that begins at `offset` into parts, each inside the spans or outside."""
    position = 0
    for start, end in sorted(spans):
        start, end = max(start - offset, position), max(end - offset, position)
        yield text[position:start], False
        yield text[start:end], True
        position = end
    yield text[position:], False


def _summary(checked: CheckedText) -> str:
    if checked.support is None:
        return "Nothing was checked, since the text makes no claim."
    total = len(checked.claims)
    found = tally(checked.counts, f"of {total:,} sentence{'s' * (total != 1)} ")
    judges = dict.fromkeys([checked.model, *(c.llm.model for c in checked.claims if c.llm)])
    return f"{found}, in the opinion of {' and '.join(judges)}."


def _page_values(
    checked: CheckedText, whole_sources: bool, decisions: Mapping[int, EditorDecision]
) -> dict[str, Any]:
    return {
        "checked": checked,
        "decisions": decisions,
        "citations": [_shown(claim) for claim in checked.claims],
        "excerpts": Excerpts(whole_sources),
        "summary": _summary(checked),
        "unread": unread_lines(checked.unread, most=None),
        "runs": runs,
        "marked_parts": marked_parts,
        "wrong_citations": wrong_citations,
        "llm_remark": llm_remark,
    }


def _shown(claim: Claim) -> list[_Shown]:
    shown = []
    if claim.passage:
        shown.append(_Shown(claim.verdict, "by", claim.passage, claim.explanation))
    if dispute := claim.dispute:
        shown.append(_Shown(CONTRADICTED, "disputed by", dispute.passage, dispute.explanation))
    if claim.closest:
        shown.append(_Shown(NOT_FOUND, "closest", claim.closest))
    return shown


def _painted(text: str, sentence: Sentence | None, colour: str) -> Text:
    if sentence is None:
        return literal(text.replace("\n", " "))
    return Text().join(
        literal(run.text.replace("\n", " "), f"underline {colour}" if run.selected else "")
        for run in runs(sentence)
    )


@dataclass
class Excerpts:
    """A page's `texts`: each passage with a little of its paragraph, or the `whole` sources."""

    whole: bool
    texts: dict[str, int] = field(default_factory=dict)
    _blocks: dict[Document, tuple[Block, ...]] = field(default_factory=dict)

    def add(self, quote: Quote) -> tuple[int, int, int]:
        """Return the number of the text that holds a passage, and the passage's place in it."""
        text, start = quote.document.text, quote.start
        if not self.whole:
            before, after = self._context(quote)
            text, start = before + quote.text + after, len(before)
        return self.texts.setdefault(text, len(self.texts)), start, start + len(quote.text)

    def _context(self, quote: Quote) -> tuple[str, str]:
        document = quote.document
        if document not in self._blocks:
            self._blocks[document] = document.all_blocks()
        blocks = self._blocks[document]
        first, last = (
            blocks[bisect(blocks, at, key=lambda block: block.start) - 1]
            for at in (quote.start, quote.end - 1)
        )
        before, after = (
            document.text[first.start : quote.start],
            document.text[quote.end : last.end],
        )
        if len(before) > CONTEXT_CHARACTERS:
            before = "… " + _FIRST_WORD.sub("", before[-CONTEXT_CHARACTERS:])
        if len(after) > CONTEXT_CHARACTERS:
            after = _LAST_WORD.sub("", after[:CONTEXT_CHARACTERS], 1) + " …"
        return before, after
