"""Translations and their scores, for the terminal and as a plot."""

from collections.abc import Sequence

from rich.console import RenderableType

from crossgloss.dictionary.building import Dictionary
from crossgloss.dictionary.entry import Entry
from crossgloss.dictionary.scores import RANKS, Cutoff, DictionaryEvaluation, Score
from crossgloss.files.opening import FilePath
from crossgloss.files.output import replacing_file
from crossgloss.report.tables import Table
from crossgloss.report.terminal import percent

_VARIANT_NAMES = {
    "first_only": "first translation only",
    "without_identical": "any, no identical pairs",
    "first_only_without_identical": "first, no identical pairs",
}


def entries_table(entries: Sequence[Entry]) -> Table:
    """Lay out a few words' candidates."""
    rows = [
        [
            entry.source if rank == 1 else "",
            candidate.target,
            candidate.status,
            "-" if candidate.cosine is None else f"{candidate.cosine:.3f}",
            f"{candidate.confidence:.0%}",
        ]
        for entry in entries
        for rank, candidate in enumerate(entry.candidates, 1)
    ]
    return Table(["word", "translation", "", "cosine", "confidence"], rows, text_columns=3)


def entry_parts(entry: Entry) -> list[Table]:
    """Draw one entry in a notebook."""
    return [entries_table([entry])]


def dictionary_parts(dictionary: Dictionary) -> list[str | Table]:
    """Draw the first entries in a notebook."""
    return [f"{len(dictionary.entries):,} entries", entries_table(dictionary.entries[:10])]


def evaluation_tables(evaluation: DictionaryEvaluation) -> list[RenderableType]:
    """Lay out the precisions, the paper's cut-off table, and how the promises held."""
    score = evaluation.score
    scores = {"any translation": score}
    scores |= {_VARIANT_NAMES[name]: variant for name, variant in evaluation.variants.items()}
    rows = [
        [name, f"{each.tested:,}", _interval(each), *(percent(each.precision[k]) for k in RANKS)]
        for name, each in scores.items()
    ]
    of_all = [percent(score.precision_of_all[k]) for k in RANKS]
    rows.append(["any, of all test words", f"{score.words:,}", "", *of_all])
    headings = ["vocabulary", "gold", "expected", "P@1 95% interval", "P@1", "P@5"]
    cosines = [_row(f"{cutoff.cosine:g}", cutoff) for cutoff in evaluation.cutoffs]
    return [
        f"{_method(evaluation)}; coverage {percent(score.coverage)} "
        f"({score.tested:,} of {score.words:,} test words)\n",
        Table(["counting", "words", "P@1 95% interval", *(f"P@{k}" for k in RANKS)], rows),
        *(("", Table(["cosine ≥", *headings], cosines)) if cosines else ()),
        "",
        Table(["promised", *headings], [_row(percent(c.promised), c) for c in evaluation.promises]),
    ]


def plot_cutoffs(evaluation: DictionaryEvaluation, path: FilePath) -> None:
    """Draw precision and vocabulary against the cut-off on the cosine."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter, StrMethodFormatter

    cutoffs = [cutoff for cutoff in evaluation.cutoffs if cutoff.score.tested]
    cosines = [cutoff.cosine or 0 for cutoff in cutoffs]
    figure = Figure(figsize=(6.4, 5.4), dpi=150, layout="constrained")
    upper, lower = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    for k in (5, 1):
        precisions = [cutoff.score.precision[k] for cutoff in cutoffs]
        intervals = [cutoff.score.interval(k) or (0, 1) for cutoff in cutoffs]
        upper.plot(cosines, precisions, marker="o", label=f"P@{k}")
        upper.fill_between(
            cosines, [i[0] for i in intervals], [i[1] for i in intervals], alpha=0.15
        )
    upper.set(ylabel="precision, with 95% interval", ylim=(0, 1.02))
    upper.set_title(_method(evaluation))
    upper.yaxis.set_major_formatter(PercentFormatter(1))
    upper.legend(frameon=False, loc="lower right")
    lower.plot(cosines, [cutoff.vocabulary for cutoff in cutoffs], marker="o", color="0.35")
    lower.set(xlabel="least cosine of the first candidate", ylabel="words kept", ylim=(0, None))
    lower.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    for axes in (upper, lower):
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
    with replacing_file(path) as temporary:
        figure.savefig(temporary)


def _method(evaluation: DictionaryEvaluation) -> str:
    if evaluation.mapping is None or evaluation.evidence != ("vectors",):
        return f"ranked by {', '.join(evaluation.evidence) or 'confidence'}"
    return f"{evaluation.mapping.method} mapping, {evaluation.mapping.retrieval} retrieval"


def _row(name: str, cutoff: Cutoff) -> list[str]:
    score = cutoff.score
    counts = [f"{cutoff.vocabulary:,}", f"{score.tested:,}", percent(cutoff.expected)]
    return [name, *counts, _interval(score), *(percent(score.precision[k]) for k in (1, 5))]


def _interval(score: Score) -> str:
    interval = score.interval(1)
    return "-" if interval is None else f"{100 * interval[0]:.1f} to {100 * interval[1]:.1f}"
