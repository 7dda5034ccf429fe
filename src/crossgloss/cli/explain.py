"""The `crossgloss explain` command."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import crossgloss
from crossgloss.cli.console import progress_display, show, show_json
from crossgloss.cli.flags import AsJson, Html, command
from crossgloss.core.errors import InputError
from crossgloss.explainers.options import ExplainerOptions, ExplainFileOptions

if TYPE_CHECKING:
    from crossgloss.explainers.batches import Explained, FileSummary

app = typer.Typer()


@command(app)
def explain(
    options: ExplainerOptions,
    reading: ExplainFileOptions,
    premise: Annotated[str | None, typer.Argument(help="What is known.")] = None,
    hypothesis: Annotated[str | None, typer.Argument(help="The claim to judge by it.")] = None,
    pairs: Annotated[
        str | None,
        typer.Option("--input", help="A file of pairs: JSON Lines, CSV, TSV or xlsx; - for stdin."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the results of --input here, as JSON Lines."),
    ] = None,
    as_json: AsJson = False,
    html: Html = None,
) -> None:
    """Judge whether a premise entails a hypothesis, and show the words that decided it."""
    from crossgloss.batch.rows import paths_among, require_a_usable_row
    from crossgloss.explainers.batches import read_explanations
    from crossgloss.files.output import require_output
    from crossgloss.nli.pairs import Pair
    from crossgloss.report.explanations import write_explanations

    if hypothesis is None if pairs is None else premise is not None:
        raise InputError("give a premise and a hypothesis, each in quotes, or else --input PAIRS.")
    if pairs is None and (output or reading.cluster):
        raise InputError("-o and --cluster go with --input; for one pair, redirect --json.")
    if reading.resume and not output:
        raise InputError("--resume goes with --input PAIRS -o OUT.jsonl.")
    if html:
        require_output(html, inputs=paths_among(pairs, output, options.vectors, options.model))
    given = options.given() | reading.given()
    results: Iterable[Explained]
    if pairs is None:
        texts = Pair(premise or "", hypothesis or "").texts
        with progress_display() as progress:
            results = [crossgloss.Explainer(**options.given()).explain(*texts, progress=progress)]
        _show_results(results, as_json, single=True)
    elif output is None:
        with progress_display() as progress:
            results = list(crossgloss.explain_rows(pairs, progress=progress, **given))
        _show_results(results, as_json, single=False)
        require_a_usable_row(pairs, len(results), sum(hasattr(r, "error") for r in results))
    else:
        with progress_display() as progress:
            summary = crossgloss.explain_file(pairs, output, progress=progress, **given)
        _show_summary(summary, output, as_json)
        results = read_explanations(output)
    if html:
        write_explanations(html, results)


def _show_results(results: Iterable["Explained"], as_json: bool, *, single: bool) -> None:
    from crossgloss.report.explanations import terminal_card

    if not as_json:
        show(*map(terminal_card, results))
        return
    objects = [result.to_dict() for result in results]
    show_json(objects[0] if single else {"explanations": objects})


def _show_summary(summary: "FileSummary", output: Path, as_json: bool) -> None:
    if as_json:
        show_json(summary.to_dict())
        return
    parts = [f"{summary.rows - summary.failed:,} of {summary.rows:,} pairs explained"]
    if summary.resumed:
        parts.append(f"{summary.resumed:,} rows kept from an earlier run")
    show(f"{output}: {', '.join(parts)}.")
