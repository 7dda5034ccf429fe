"""The `crossgloss explain` command."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crossgloss.cli import model_options as flags
from crossgloss.cli.console import show, show_json
from crossgloss.cli.options import AsJson, Cluster, Encoding, Resume, Seed, parse_columns
from crossgloss.cli.progress import progress_display
from crossgloss.errors import InputError

if TYPE_CHECKING:
    from crossgloss.explainers.explainer import Options
    from crossgloss.explainers.files import FileSummary
    from crossgloss.explainers.shards import Result

app = typer.Typer()


@app.command()
def explain(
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
    model: flags.Model = flags.DEFAULT_MODEL,
    labels: flags.Labels = None,
    vectors: flags.Vectors = None,
    method: Annotated[str | None, typer.Option(help=flags.METHOD_NAMES)] = None,
    perturbation: flags.Perturbation = None,
    max_calls: flags.MaxCalls = None,
    seed: Seed = 0,
    device: flags.Device = "cpu",
    columns: flags.Columns = None,
    encoding: Encoding = None,
    resume: Resume = False,
    cluster: Cluster = None,
    as_json: AsJson = False,
    html: flags.Html = None,
) -> None:
    """Judge whether a premise entails a hypothesis, and show the words that decided it."""
    from crossgloss.explainers.explainer import Explainer
    from crossgloss.explainers.files import explain_file, explain_rows, read_explanations
    from crossgloss.highlights.explanation import FailedRow
    from crossgloss.nli.pairs import Pair
    from crossgloss.report.explanations import write_explanations
    from crossgloss.text.output import require_output
    from crossgloss.text.records import require_a_usable_row

    _check_usage(premise, hypothesis, pairs, output, resume)
    if cluster and pairs is None:
        raise InputError("--cluster goes with --input.")
    if html:
        require_output(html, inputs=[path for path in (pairs, output, vectors, model) if path])
    options: Options = {
        "model": model,
        "labels": flags.split_names(labels),
        "vectors": vectors,
        "method": method,
        "perturbation": perturbation,
        "max_calls": max_calls,
        "seed": seed,
        "device": device,
    }
    headings = parse_columns(columns)
    results: Iterable[Result]
    if pairs is None:
        pair = Pair(premise or "", hypothesis or "")
        with progress_display() as progress:
            results = [Explainer(**options).explain(*pair.texts, progress=progress)]
        _show_results(results, as_json, single=True)
    elif output is None:
        with progress_display() as progress:
            rows = explain_rows(
                pairs,
                columns=headings,
                encoding=encoding,
                cluster=cluster,
                progress=progress,
                **options,
            )
            results = list(rows)
        _show_results(results, as_json, single=False)
        failed = sum(isinstance(result, FailedRow) for result in results)
        require_a_usable_row(pairs, len(results), failed)
    else:
        with progress_display() as progress:
            summary = explain_file(
                pairs,
                output,
                resume=resume,
                columns=headings,
                encoding=encoding,
                cluster=cluster,
                progress=progress,
                **options,
            )
        _show_summary(summary, output, as_json)
        results = read_explanations(output)
    if html:
        write_explanations(html, results)


def _check_usage(
    premise: str | None,
    hypothesis: str | None,
    pairs: str | None,
    output: Path | None,
    resume: bool,
) -> None:
    if hypothesis is None if pairs is None else premise is not None:
        raise InputError("give a premise and a hypothesis, each in quotes, or else --input PAIRS.")
    if output and pairs is None:
        raise InputError("-o goes with --input; for one pair give --json, and redirect it.")
    if resume and not output:
        raise InputError("--resume goes with --input PAIRS -o OUT.jsonl.")


def _show_results(results: Iterable["Result"], as_json: bool, *, single: bool) -> None:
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
