"""Show the results of `nli train` and `nli evaluate`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from crossgloss.explainers.evaluation.faithfulness import Drop
from crossgloss.explainers.evaluation.scores import Evaluation, HighlightScores
from crossgloss.files.opening import FilePath
from crossgloss.nli.data.labelled import LabelledPair
from crossgloss.nli.highlights.agreement import Agreement
from crossgloss.nli.pairs import SIDE_NAMES
from crossgloss.report.explanations import CARD_FUNCTIONS
from crossgloss.report.pages import write_page
from crossgloss.report.tables import Table
from crossgloss.report.terminal import percent

if TYPE_CHECKING:
    from crossgloss.nli.training.train import TrainingReport

_PAIRS_ON_PAGE = 300


def training_table(report: "TrainingReport") -> Table:
    """List each epoch's loss and dev scores."""
    rows = [
        [str(e.number), f"{e.loss:.3f}", *map(percent, (e.accuracy, e.premise_f1, e.hypothesis_f1))]
        for e in report.epochs
    ]
    return Table(["Epoch", "Loss", "Dev accuracy", "Premise F1", "Hypothesis F1"], rows)


def training_parts(report: "TrainingReport") -> list[str | Table]:
    """List the epochs, and say which was kept."""
    kept = f"Kept epoch {report.best.number}, trained on {report.pairs:,} pairs."
    return [training_table(report), kept]


def evaluation_tables(evaluation: Evaluation) -> Iterator[str | Table]:
    """Lay out an evaluation: its accuracy in words, and then its tables."""
    yield from _accuracy_lines(evaluation)
    marked = {name: scores.highlights for name, scores in evaluation.methods.items()}
    marked |= {f"{name}, Viterbi": scores.viterbi for name, scores in evaluation.methods.items()}
    marked |= {f"({name.replace('_', ' ')})": s for name, s in evaluation.baselines.items()}
    if scored := {name: scores for name, scores in marked.items() if scores}:
        yield from _highlight_tables(scored, evaluation.highlighted)
    if evaluation.methods:
        yield _faithfulness_table(evaluation)


def write_evaluation(path: FilePath, evaluation: Evaluation) -> None:
    """Write the tables, and then the methods beside the gold for the first few hundred pairs."""
    write_page(
        path,
        "nli_evaluation.html",
        evaluation=evaluation,
        parts=evaluation_tables(evaluation),
        examples=evaluation.examples[: _PAIRS_ON_PAGE if evaluation.methods else 0],
        gold_runs=_gold_runs,
        **CARD_FUNCTIONS,
    )


def _gold_runs(gold: LabelledPair, side: int) -> list[tuple[str, bool]]:
    """Cut a sentence into spaced words and the spaces between, each with its mark."""
    marks = iter(gold.highlights[side] if gold.highlights else ())
    parts = re.findall(r"\s+|\S+", gold.pair.texts[side])
    return [(part, not part.isspace() and bool(next(marks, False))) for part in parts]


def _accuracy_lines(evaluation: Evaluation) -> list[str]:
    low, high = map(percent, evaluation.accuracy_interval)
    skipped = f" ({evaluation.skipped:,} rows skipped)" if evaluation.skipped else ""
    labels = (f"{name} {percent(share)}" for name, share in evaluation.accuracy_by_label.items())
    return [
        f"Accuracy {percent(evaluation.accuracy)} on {evaluation.pairs:,} pairs{skipped}; 95% "
        f"interval {low} to {high}; the commonest label has {percent(evaluation.majority)}.",
        f"By label: {', '.join(labels)}.",
    ]


def _faithfulness_table(evaluation: Evaluation) -> Table:
    rows = [
        [
            name,
            _drop(scores.faithfulness.comprehensiveness),
            _drop(scores.faithfulness.sufficiency),
            f"{scores.seconds_per_pair:.2g}",
            f"{scores.calls_per_pair:,.0f}",
        ]
        for name, scores in evaluation.methods.items()
    ]
    headings = ["Method", "Comprehensiveness", "Sufficiency", "Seconds a pair", "Calls"]
    return Table(headings, rows, "Faithfulness (in brackets, for as many random content words)")


def _highlight_tables(scored: dict[str, HighlightScores], pairs: int) -> Iterator[Table]:
    premise = [
        [name, *_cells(s.premise), _points(s.auprc["premise"])]
        + [_points(variant.f1) for variant in (s.premise_cleared, s.premise_uncleared)]
        for name, s in scored.items()
    ]
    hypothesis = [
        [name, *_cells(s.hypothesis), _points(s.auprc["hypothesis"])] for name, s in scored.items()
    ]
    by_label = [[name, *map(_both_sides, s.f1_by_label.values())] for name, s in scored.items()]
    headings = ["Method", "P", "R", "F1", "AUPRC"]
    labels = next(iter(scored.values())).f1_by_label
    caption = f"Premise, against people's highlights in {pairs:,} pairs (baselines in brackets)"
    yield Table([*headings, "F1, neutral cleared", "F1, not cleared"], premise, caption)
    yield Table(headings, hypothesis, "Hypothesis")
    yield Table(["Method", *labels], by_label, "F1 by gold label, premise / hypothesis")


def _both_sides(f1: dict[str, float]) -> str:
    return " / ".join(_points(f1[side]) for side in SIDE_NAMES)


def _cells(scores: Agreement) -> list[str]:
    low, high = scores.intervals["f1"]
    f1 = f"{_points(scores.f1)} ±{_points((high - low) / 2)}"
    return [_points(scores.precision), _points(scores.recall), f1]


def _points(share: float | None) -> str:
    return percent(share).removesuffix("%")


def _drop(drop: Drop) -> str:
    return f"{drop.selected:.3f} ({drop.random:.3f})"
