"""Show how two runs of `check` differ, in a terminal and on a page."""

from collections.abc import Iterator

from rich.console import RenderableType

from crossgloss.checking.comparison import RunComparison, RunTotals, TextChange
from crossgloss.files.opening import FilePath
from crossgloss.report.findings import MOST_TEXTS, finding_lines
from crossgloss.report.pages import write_page
from crossgloss.report.tables import Table
from crossgloss.report.terminal import literal, percent

_MOST_IDS = 10


def terminal_comparison(compared: RunComparison) -> Iterator[RenderableType]:
    """List the texts that changed, and end with the totals and what they mean."""
    for heading, texts in _sections(compared).items():
        yield literal(f"{heading} ({len(texts):,})", "bold underline")
        for text in texts[:MOST_TEXTS]:
            yield literal(text.title, "bold")
            yield from [finding_lines(text.new, "red")] * bool(text.new)
            yield from [finding_lines(text.gone, "green", "was ")] * bool(text.gone)
            yield ""
        if more := len(texts[MOST_TEXTS:]):
            yield f"Texts that are not shown: {more:,}. --json and --html list them all.\n"
    yield _totals(compared)
    yield ""
    yield from _conclusions(compared)


def write_comparison(path: FilePath, compared: RunComparison) -> None:
    """Write a self-contained page."""
    values = {"totals": _totals(compared), "conclusions": list(_conclusions(compared))}
    write_page(path, "comparison.html", sections=_sections(compared), **values)


def notebook_parts(compared: RunComparison) -> Iterator[str | Table]:
    """Give the totals, and a row for each sentence that changed."""
    yield from _conclusions(compared)
    yield _totals(compared)
    rows = [
        [heading, text.title, was + kind, said]
        for heading, texts in _sections(compared).items()
        for text in texts
        for was, findings in (("", text.new), ("was ", text.gone))
        for kind, said in (finding.labelled()[0] for finding in findings)
    ]
    yield from [Table(["change", "text", "finding", "sentence"], rows, "", 4)] * bool(rows)


def _sections(compared: RunComparison) -> dict[str, tuple[TextChange, ...]]:
    sections = {
        "Worse": compared.worse,
        "No longer answered": compared.refused,
        "As many faults, in other sentences": compared.changed,
        "Better": compared.better,
    }
    return {heading: texts for heading, texts in sections.items() if texts}


def _totals(compared: RunComparison) -> Table:
    def column(run: RunTotals) -> dict[str, str]:
        counts = {"claims": run.claims, **run.counts}
        counts |= {"refusals": run.refusals, "rows not checked": run.failed}
        cells = {name.replace("_", " "): f"{count:,}" for name, count in counts.items()}
        return cells | {"supported share": percent(run.supported_share)}

    before, after = column(compared.before), column(compared.after)
    rows = [[name, before[name], after[name]] for name in before]
    return Table(["count", "before", "after"], rows, totals=1)


def _conclusions(compared: RunComparison) -> Iterator[str]:
    texts = f"{compared.texts:,} text{'s' * (compared.texts > 1)}"
    changes = f"{len(compared.worse):,} got worse and {len(compared.better):,} better"
    refused = f" No longer answered: {len(compared.refused):,}." if compared.refused else ""
    yield f"Compared on {texts} that both runs have: {changes}.{refused}"
    if compared.interval is None or compared.difference is None:
        yield "The shares cannot be compared, since a run makes no claim."
    elif compared.interval == (0, 0) and not compared.difference:
        yield "The share of supported claims did not move."
    else:
        change, low, high = (f"{100 * x:+.1f}" for x in (compared.difference, *compared.interval))
        verdict = "is more than noise" if compared.more_than_noise else "could be noise"
        basis = f"the 95% interval is {low} to {high}"
        basis = "there are too few texts to tell" if compared.interval == (-1, 1) else basis
        yield f"The share of supported claims moved by {change} points, which {verdict}: {basis}."
    for ids, run in ((compared.added, "later"), (compared.removed, "earlier")):
        if ids:
            named = ", ".join(map(str, ids[:_MOST_IDS])) + " and others" * (len(ids) > _MOST_IDS)
            yield f"Left out, since only the {run} run has them ({len(ids):,}): {named}."
    if compared.before.models != compared.after.models:
        models = (" and ".join(run.models) or "none" for run in (compared.before, compared.after))
        yield "The runs were judged by different models: {} before, and {} after.".format(*models)
