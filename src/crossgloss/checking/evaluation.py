"""Score the checking on labelled rows, and fit its support to them."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import logit

from crossgloss.batch.rows import Rows, RowSource, paths_among, require_a_usable_row
from crossgloss.checking.batches import checking_job
from crossgloss.checking.calibration import Calibration
from crossgloss.checking.checker import Checker
from crossgloss.checking.measures import (
    ClaimScores,
    Outcomes,
    at_its_best_cut,
    calibration_error,
    measure,
)
from crossgloss.checking.options import CheckerOptions, ClaimRowsOptions, SecondOpinionOptions
from crossgloss.checking.second_opinion import with_second_opinions
from crossgloss.checking.terms import Terms
from crossgloss.checking.text_rows import TextRow, open_rows
from crossgloss.checking.verdicts import CheckedText
from crossgloss.core.arrays import Longs
from crossgloss.core.errors import InputError
from crossgloss.core.logistic import platt_scaling
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.core.results import Result
from crossgloss.explainers.options import Perturbation, SelectionName
from crossgloss.files.opening import FilePath
from crossgloss.files.output import require_output
from crossgloss.files.tables import column_key
from crossgloss.models.encoder import EncoderSource
from crossgloss.models.llm import Llm
from crossgloss.nli.loading import Model
from crossgloss.vectors.vectors import VectorSource

Spans = Sequence[tuple[int, int]]
Marks = tuple[TextRow, bool, Spans | None]
"""A row, whether people found it supported, and the words that they marked."""

_LABELS = dict.fromkeys(["supported", "true", "yes"], True) | dict.fromkeys(
    ["unsupported", "notsupported", "contradicted", "notfound", "false", "no"], False
)
_FEWEST_OF_EACH = 5
_SUREST = 1e-6
_SPACED_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Comparison(Result):
    """The scores of `check`, and of word overlap at the cut that is best on these very rows."""

    rows: int
    check: ClaimScores
    word_overlap: ClaimScores


@dataclass(frozen=True)
class ClaimEvaluation(Result):
    """How the checking agrees with people's labels.

    Attributes:
        failed: Rows that could not be checked, and are in no figure.
        without_claims: Rows that had nothing to check. They count as passed, as at a gate.
        mean: The mean over the data sets, or all rows if they name none.
        datasets: The same for each value of the rows' `dataset`.
        calibration_error: The expected calibration error of `support`, over all rows.
    """

    model: str
    threshold: float
    failed: int
    without_claims: int
    mean: Comparison
    datasets: dict[str, Comparison]
    calibration_error: float


@dataclass(frozen=True)
class Labelled:
    """A checked row with what people said of it. `spans` is None if they marked no words."""

    row: TextRow
    supported: bool
    spans: Spans | None
    checked: CheckedText


@takes(ClaimRowsOptions, SecondOpinionOptions, CheckerOptions)
def evaluate_claims(
    rows: Rows,
    *,
    llm: str | None = None,
    llm_url: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
    model: Model | None = None,
    language: str | None = None,
    threshold: float | None = None,
    calibration: Calibration | FilePath | None = None,
    encoder: EncoderSource | None = None,
    ignore: str | Sequence[str] = (),
    labels: Sequence[str] | None = None,
    vectors: VectorSource | None = None,
    method: str | None = None,
    perturbation: Perturbation | None = None,
    max_calls: int | None = None,
    seed: int = 0,
    selection: SelectionName = "tuned",
    edit: bool = False,
    device: str = "cpu",
) -> ClaimEvaluation:
    """Score a model's checking on labelled rows, beside word overlap.

    Args:
        rows: As for `check_file`, with a `label` (supported or unsupported), and perhaps `spans`
            (pairs of offsets into the text) and a `dataset`.

    Returns:
        The scores, with their intervals.

    Example:
        ```python
        crossgloss.evaluate_claims("labelled.jsonl").mean.check.balanced_accuracy
        ```
    """
    source, marks = _read_labelled(rows, ClaimRowsOptions.among(given := locals()))
    judge = Llm.named(**dict(SecondOpinionOptions.among(given)))
    checker = Checker(**CheckerOptions.keywords(given))
    found = _check_labelled(checker, source, marks, cluster, progress)
    if judge:
        revised = with_second_opinions([each.checked for each in found], judge, progress)
        judge.require_accepted()
        found = [replace(each, checked=new) for each, new in zip(found, revised, strict=True)]
    ours, overlap = outcomes_of(found), _overlap_outcomes(found)
    names = np.array([str(each.row.get("dataset") or "") for each in found])
    groups = {str(name): np.flatnonzero(names == name) for name in np.unique(names)}
    overlap = at_its_best_cut(overlap, list(groups.values()))

    def compare(parts: Sequence[Longs]) -> Comparison:
        return Comparison(sum(map(len, parts)), measure(ours, parts), measure(overlap, parts))

    return ClaimEvaluation(
        model=" and ".join([*_models(found), *([judge.model] if judge else [])]),
        threshold=checker.threshold,
        failed=len(marks) - len(found),
        without_claims=sum(not each.checked.claims for each in found),
        mean=compare(list(groups.values())),
        datasets={name: compare([part]) for name, part in groups.items() if len(groups) > 1},
        calibration_error=calibration_error(ours.support, ours.supported),
    )


@takes(ClaimRowsOptions, CheckerOptions)
def calibrate_claims(
    rows: Rows,
    output: FilePath | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
    model: Model | None = None,
    language: str | None = None,
    threshold: float | None = None,
    calibration: Calibration | FilePath | None = None,
    encoder: EncoderSource | None = None,
    ignore: str | Sequence[str] = (),
    labels: Sequence[str] | None = None,
    vectors: VectorSource | None = None,
    method: str | None = None,
    perturbation: Perturbation | None = None,
    max_calls: int | None = None,
    seed: int = 0,
    selection: SelectionName = "tuned",
    edit: bool = False,
    device: str = "cpu",
) -> Calibration:
    """Fit the support to labelled rows, so that it is a probability on texts like them.

    Args:
        rows: As for `evaluate_claims`. A hundred or more give a steady fit.
        output: Where to save the fit.

    Returns:
        The fit, which `calibration=` takes as it does the file.

    Example:
        ```python
        fitted = crossgloss.calibrate_claims("labelled.jsonl", "team.json")
        crossgloss.Checker(calibration=fitted)
        ```
    """
    reading = ClaimRowsOptions.among(given := locals())
    if calibration is not None:
        raise InputError("a fit starts from the model's own support; leave out `calibration`.")
    if output is not None:
        require_output(output, inputs=paths_among(rows, model))
    source, marks = _read_labelled(rows, reading)
    _require_of_each([supported for _, supported, _ in marks], "rows", source.name)
    checker = Checker(**CheckerOptions.keywords(given))
    found = _check_labelled(checker, source, marks, cluster, progress)
    commonest, *others = _models(found)
    if model is None:
        checker = Checker(**CheckerOptions.keywords(given | {"model": commonest}))
    if others:
        # A calibration is for one model, which will then read every language.
        found = _check_labelled(checker, source, marks, cluster, progress)
    found = [each for each in found if each.checked.claims]
    _require_of_each([each.supported for each in found], "rows with claims")
    ours, traits = outcomes_of(found), checker.classifier.traits
    slope, intercept = platt_scaling(logit(ours.support.clip(_SUREST, 1 - _SUREST)), ours.supported)
    # For a calibrated score, the cut with the best balanced accuracy is the share of positives.
    cut = float(ours.supported.mean()) if threshold is None else threshold
    fitted = Calibration(slope, intercept, cut, traits.name, traits.fingerprint, len(found))
    if output is not None:
        fitted.save(output)
    return fitted


def outcomes_of(found: Sequence[Labelled]) -> Outcomes:
    """Set the checker's answers beside the labels. A text with no claim passes."""
    marks = [
        [(span.start, span.end) for claim in each.checked.claims for span in claim.unsupported]
        for each in found
    ]
    return Outcomes(
        np.array([each.supported for each in found]),
        np.array([each.checked.support if each.checked.claims else 1.0 for each in found]),
        np.array([each.checked.is_supported is not False for each in found]),
        np.array(
            [count_words(e.checked.text, m, e.spans) for e, m in zip(found, marks, strict=True)]
        ),
    )


def count_words(text: str, marked: Spans, gold: Spans | None) -> tuple[int, int, int]:
    """Count the spaced words that both mark, that we mark, and that people mark."""

    def touched(spans: Spans) -> set[int]:
        words = _SPACED_WORD.finditer(text)
        return {w.start() for w in words if any(a < w.end() and w.start() < b for a, b in spans)}

    if gold is None:
        return 0, 0, 0
    ours, theirs = touched(marked), touched(gold)
    return len(ours & theirs), len(ours), len(theirs)


def _read_labelled(rows: Rows, reading: ClaimRowsOptions) -> tuple[RowSource[TextRow], list[Marks]]:
    held: list[TextRow] = []
    source = open_rows(rows, reading, "label", preview=held.append)
    return source, [(row, *_label(row, source.name)) for row in held]


def _check_labelled(
    checker: Checker,
    source: RowSource[TextRow],
    marks: Sequence[Marks],
    cluster: str | None,
    progress: Progress,
) -> list[Labelled]:
    source = replace(source, rows=(row for row, _, _ in marks))
    results = zip(marks, checking_job(source, checker, cluster, progress).results(), strict=True)
    found = [Labelled(*own, result) for own, result in results if isinstance(result, CheckedText)]
    require_a_usable_row(source.name, len(marks), len(marks) - len(found))
    return found


def _models(found: Sequence[Labelled]) -> list[str]:
    """Name the models that checked some rows, the commonest first."""
    return [name for name, _ in Counter(each.checked.model for each in found).most_common()]


def _require_of_each(supported: Sequence[bool], what: str, path: FilePath | None = None) -> None:
    if min(good := sum(supported), len(supported) - good) < _FEWEST_OF_EACH:
        problem = f"{good} {what} are supported and {len(supported) - good} are not"
        raise InputError(f"{problem}; give at least {_FEWEST_OF_EACH} of each.", path)


def _label(row: TextRow, path: FilePath) -> tuple[bool, Spans | None]:
    label, spans = _LABELS.get(column_key(str(row.get("label")))), row.get("spans")
    if label is None:
        problem = f"the label is {row.get('label')!r:.40}; write supported or unsupported."
        raise InputError(row.record.problem or problem, path, row.record.line)
    if spans in (None, ""):
        return label, None
    try:
        listed: Iterable[Any] = json.loads(spans) if isinstance(spans, str) else spans
        ends = [(s["start"], s["end"]) if isinstance(s, dict) else s for s in listed]
        pairs = [(int(start), int(end)) for start, end in ends]
        if all(0 <= start <= end <= len(str(row.get("text"))) for start, end in pairs):
            return label, pairs
    except (KeyError, RecursionError, TypeError, ValueError):
        pass
    problem = f"the spans are {spans!r:.40}; write offsets into the text, such as [[4, 9]]."
    raise InputError(problem, path, row.record.line)


def _overlap_outcomes(found: Sequence[Labelled]) -> Outcomes:
    """Score a text by the share of its terms that the evidence holds, and mark the others."""
    shares, words = [], []
    for each in found:
        text, terms = each.checked.text, Terms(each.checked.language).content
        held = {term for document in each.row.documents for term in terms(document.text)}
        own = [term for claim in each.checked.claims for term in terms(claim.text)]
        shares.append(sum(term in held for term in own) / len(own) if own else 1.0)
        lacking = [
            w.span() for w in _SPACED_WORD.finditer(text) if not held.issuperset(terms(w[0]))
        ]
        words.append(count_words(text, lacking, each.spans))
    supported = np.array([each.supported for each in found])
    return Outcomes(supported, np.array(shares), supported, np.array(words))
