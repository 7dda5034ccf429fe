"""The `crossgloss claims` commands."""

from pathlib import Path
from typing import Annotated

import typer

import crossgloss
from crossgloss.checking.options import CheckerOptions, ClaimRowsOptions, SecondOpinionOptions
from crossgloss.cli.console import progress_display, show_json, show_result, tell
from crossgloss.cli.flags import AsJson, Html, command

app = typer.Typer(name="claims", no_args_is_help=True)

LabelledRows = Annotated[str, typer.Argument(help="Rows with text, evidence and label.")]


@command(app)
def evaluate(
    rows: LabelledRows,
    options: CheckerOptions,
    reading: ClaimRowsOptions,
    asking: SecondOpinionOptions,
    as_json: AsJson = False,
) -> None:
    """Score the checking on labelled rows, with intervals, beside word overlap."""
    from crossgloss.report.checked_rows import evaluation_parts

    with progress_display() as progress:
        given = options.given() | reading.given() | asking.given()
        evaluation = crossgloss.evaluate_claims(rows, progress=progress, **given)
    show_result(evaluation, evaluation_parts, as_json)


@command(app)
def calibrate(
    rows: LabelledRows,
    output: Annotated[Path, typer.Option("--output", "-o", help="The JSON file to write.")],
    options: CheckerOptions,
    reading: ClaimRowsOptions,
    as_json: AsJson = False,
) -> None:
    """Fit the support to your own labels, for `check --calibration`."""
    with progress_display() as progress:
        given = options.given() | reading.given()
        fitted = crossgloss.calibrate_claims(rows, output, progress=progress, **given)
    if as_json:
        show_json(fitted.to_dict())
    tell(f"Fitted to {fitted.rows:,} rows, with the cut at {fitted.threshold:.2f}; wrote {output}.")


@command(app)
def compare(
    before: Annotated[Path, typer.Argument(help="The earlier results of `check -o`.")],
    after: Annotated[Path, typer.Argument(help="The later ones.")],
    as_json: AsJson = False,
    html: Html = None,
) -> None:
    """Say which texts got worse and which better, and whether that is more than noise."""
    from crossgloss.files.output import require_output
    from crossgloss.report.comparison import terminal_comparison, write_comparison

    if html:
        require_output(html, inputs=[before, after])
    compared = crossgloss.compare_claims(before, after)
    show_result(compared, terminal_comparison, as_json)
    if html:
        write_comparison(html, compared)
