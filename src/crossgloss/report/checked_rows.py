"""Show the results for a file of texts: a page with the worst first, and the scores."""

import heapq
import json
from collections import Counter
from collections.abc import Iterator
from itertools import starmap
from typing import TYPE_CHECKING, Any

from crossgloss.checking.batches import CheckedFile
from crossgloss.checking.findings import TextFindings, llm_remark, wrong_citations
from crossgloss.checking.options import SUPPORTED
from crossgloss.files.opening import FilePath, read_lines
from crossgloss.report.checked_text import marked_parts, tally
from crossgloss.report.pages import write_page
from crossgloss.report.tables import Table
from crossgloss.report.terminal import percent

if TYPE_CHECKING:
    # scipy.stats takes over half a second to import, which a check should not wait for.
    from crossgloss.checking.evaluation import ClaimEvaluation
    from crossgloss.checking.measures import ClaimScores

_TEXTS_ON_A_PAGE = 500
_NO_CLAIM, _AT_THE_GATE = "no claim", "fails the gate"


def summary(checked: CheckedFile, output: FilePath) -> str:
    """Sum up a run in a few sentences."""
    line = f"{checked.rows - checked.failed:,} of {checked.rows:,} rows checked"
    if checked.without_claims:
        line += f", {checked.without_claims:,} of them with no claim to judge"
    if checked.refusals:
        line += f" (refusals: {checked.refusals:,})"
    if checked.resumed:
        line += f", {checked.resumed:,} rows kept from an earlier run"
    parts = [f"{output}: {line}; {tally(checked.counts)}."]
    if checked.supported_share is not None:
        parts.append(f"{percent(checked.supported_share)} of the claims are supported.")
    if checked.llm:
        said = "Second opinions: {asked:,} asked for, {unanswered:,} not given, {turned:,} turned "
        parts.append(said.format_map(checked.llm) + "a verdict.")
    return " ".join(parts)


def write_checked_rows(path: FilePath, results: FilePath, checked: CheckedFile) -> None:
    """Write a page from the lines of `check_file`, with the worst texts first."""
    gated = checked.gate.texts if checked.gate else ()

    def with_kinds(number: int, line: str) -> tuple[dict[str, Any], list[str]]:
        text = TextFindings.of(row := json.loads(line))
        kinds = {each.kind.replace("_", " ") for each in text.findings} - {SUPPORTED}
        kinds |= {_NO_CLAIM} if row.get("claims") == [] else set()
        kinds |= {_AT_THE_GATE} if gated and gated[number].failures else set()
        return row, sorted(kinds) or [SUPPORTED]

    def rank(shown: tuple[dict[str, Any], list[str]]) -> tuple[object, ...]:
        row, kinds = shown
        is_sound = kinds == [SUPPORTED]
        return _AT_THE_GATE not in kinds, _NO_CLAIM in kinds, is_sound, row.get("support") or 0

    every = starmap(with_kinds, enumerate(read_lines(results)))
    worst = heapq.nsmallest(_TEXTS_ON_A_PAGE, every, key=rank)
    write_page(
        path,
        "checked_rows.html",
        rows=worst,
        checked=checked,
        kinds=Counter(kind for _, kinds in worst for kind in kinds),
        parts=_parts,
        place=_place,
        tally=tally,
        percent=percent,
        wrong_citations=wrong_citations,
        llm_remark=llm_remark,
    )


def _place(claim: dict[str, Any], cited: dict[str, Any]) -> str:
    """Name a passage's source, with the headings and the speaker of the run that holds it."""
    for read in claim.get("passages", ()):
        if (
            read["source"] == cited["source"]
            and read["start"] <= cited["passage"]["start"] < read["end"]
        ):
            return " › ".join(
                filter(None, [read["source"], *read["headings"], read.get("speaker")])
            )
    return str(cited["source"])


def _parts(claim: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    spans = [(span["start"], span["end"]) for span in claim.get("unsupported", ())]
    return marked_parts(claim["text"], claim["start"], spans)


def evaluation_parts(evaluation: "ClaimEvaluation") -> Iterator[str | Table]:
    """Lay out each data set's scores beside those of word overlap."""
    sets = evaluation.datasets | {"mean" if evaluation.datasets else "all": evaluation.mean}
    rows = []
    for name, scores in sets.items():
        rows.append([f"{name} ({scores.rows:,})", "check", *_cells(scores.check)])
        rows.append(["", "word overlap", *_cells(scores.word_overlap)])
    headings = ["rows", "method", "balanced accuracy", "AUROC", "supported flagged", "word F1"]
    yield Table(headings, rows, text_columns=2, totals=2 * bool(evaluation.datasets))
    yield (
        f"Calibration error {evaluation.calibration_error:.3f}, with {evaluation.model} cut at "
        f"{evaluation.threshold:g}. In brackets, 95% intervals. Word overlap has the cut that is "
        "best on these rows."
    )
    if evaluation.without_claims:
        yield f"{evaluation.without_claims:,} rows make no claim, and count as passed."
    if evaluation.failed:
        yield f"{evaluation.failed:,} rows could not be checked, and are left out."


def _cells(scores: "ClaimScores") -> Iterator[str]:
    for name in ("balanced_accuracy", "auroc", "supported_flagged", "word_f1"):
        low, high = scores.intervals.get(name, (None, None))
        interval = "" if low is None or high is None else f" ({100 * low:.0f}-{100 * high:.0f})"
        yield percent(getattr(scores, name)) + interval
