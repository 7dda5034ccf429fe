"""The `crossgloss nli` commands."""

from pathlib import Path
from typing import Annotated

import typer

import crossgloss
from crossgloss.cli.console import progress_display, show_result
from crossgloss.cli.flags import AsJson, Html, command
from crossgloss.explainers.options import EvaluationOptions
from crossgloss.nli.options import ClassifierTrainingOptions

app = typer.Typer(name="nli", no_args_is_help=True)


@command(app)
def train(
    data: Annotated[list[Path], typer.Argument(help="Files of labelled pairs.")],
    dev: Annotated[Path, typer.Option(help="Pairs that choose the epoch and the thresholds.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
    options: ClassifierTrainingOptions,
    as_json: AsJson = False,
) -> None:
    """Train an NLI model over word vectors, or a tagger on a hub model."""
    from crossgloss.report.nli_scores import training_parts

    with progress_display() as progress:
        given = options.given()
        report = crossgloss.train_classifier(data, output, dev=dev, progress=progress, **given)
    show_result(report, training_parts, as_json)


@command(app)
def evaluate(
    test: Annotated[Path, typer.Argument(help="A file of labelled pairs.")],
    options: EvaluationOptions,
    as_json: AsJson = False,
    html: Html = None,
) -> None:
    """Measure a model's accuracy, and how good its explanations are."""
    from crossgloss.batch.rows import paths_among
    from crossgloss.files.output import require_output
    from crossgloss.report.nli_scores import evaluation_tables, write_evaluation

    if html:
        require_output(html, inputs=paths_among(test, options.dev, options.vectors, options.model))
    with progress_display() as progress:
        evaluation = crossgloss.evaluate_classifier(test, progress=progress, **options.given())
    show_result(evaluation, evaluation_tables, as_json)
    if html:
        write_evaluation(html, evaluation)
