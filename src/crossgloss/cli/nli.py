"""The `crossgloss nli` commands."""

from pathlib import Path
from typing import Annotated

import typer

from crossgloss.cli import model_options as flags
from crossgloss.cli.console import show, show_json
from crossgloss.cli.options import AsJson, Encoding, Resume, Seed, parse_columns
from crossgloss.cli.progress import progress_display

app = typer.Typer(no_args_is_help=True)

GoldLabels = Annotated[
    str | None,
    typer.Option(metavar="A,B,C", help="Names for the labels 0, 1, 2 of a file that has numbers."),
]


@app.command()
def train(
    data: Annotated[list[Path], typer.Argument(help="Files of labelled pairs.")],
    dev: Annotated[Path, typer.Option(help="Pairs that choose the epoch and the thresholds.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
    vectors: Annotated[Path | None, typer.Option(help="Fixed word vectors to train over.")] = None,
    architecture: Annotated[str | None, typer.Option(help="aligned (the default) or lstm.")] = None,
    model: Annotated[
        str | None, typer.Option(help="A hub model or folder to fit a tagger on, frozen.")
    ] = None,
    labels: flags.Labels = None,
    mil: Annotated[
        str | None,
        typer.Option(metavar="R1,R2=0.1,R3", help="Regularisers of attention, with their weights."),
    ] = None,
    tagger: Annotated[
        bool, typer.Option("--tagger", help="Also learn people's highlights.")
    ] = False,
    epochs: Annotated[int | None, typer.Option(help="Passes over the data.")] = None,
    rate: Annotated[float | None, typer.Option(help="The learning rate.")] = None,
    batch_size: Annotated[int, typer.Option(help="Pairs in one step.")] = 64,
    hidden: Annotated[int | None, typer.Option(help="The width of the network.")] = None,
    disjoint: Annotated[
        bool, typer.Option("--disjoint", help="Leave out pairs that share a premise with --dev.")
    ] = False,
    seed: Seed = 0,
    resume: Resume = False,
    device: flags.Device = "cpu",
    columns: flags.Columns = None,
    gold_labels: GoldLabels = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Train an NLI model over word vectors, or a tagger on a hub model."""
    from crossgloss.nli.training.train import train_classifier
    from crossgloss.report.nli_scores import training_table

    with progress_display() as progress:
        report = train_classifier(
            data,
            output,
            dev=dev,
            vectors=vectors,
            architecture=architecture,
            model=model,
            labels=flags.split_names(labels),
            mil=mil,
            tagger=tagger,
            epochs=epochs,
            rate=rate,
            batch_size=batch_size,
            hidden=hidden,
            disjoint=disjoint,
            seed=seed,
            resume=resume,
            device=device,
            columns=parse_columns(columns),
            gold_labels=flags.split_names(gold_labels),
            encoding=encoding,
            progress=progress,
        )
    if as_json:
        show_json(report.to_dict())
    else:
        kept = f"{output}: epoch {report.best.number}, trained on {report.pairs:,} pairs."
        show(training_table(report), "", kept)


@app.command()
def evaluate(
    test: Annotated[Path, typer.Argument(help="A file of labelled pairs.")],
    model: flags.Model = flags.DEFAULT_MODEL,
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", help=f"{flags.METHOD_NAMES} Repeatable; none for accuracy alone."),
    ] = None,
    dev: Annotated[Path | None, typer.Option(help="Tune the thresholds on these pairs.")] = None,
    limit: Annotated[int | None, typer.Option(help="Use only each file's first rows.")] = None,
    labels: flags.Labels = None,
    vectors: flags.Vectors = None,
    perturbation: flags.Perturbation = None,
    max_calls: flags.MaxCalls = None,
    seed: Seed = 0,
    device: flags.Device = "cpu",
    columns: flags.Columns = None,
    gold_labels: GoldLabels = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
    html: flags.Html = None,
) -> None:
    """Measure a model's accuracy, and how good its explanations are."""
    from crossgloss.explainers.evaluation import evaluate_classifier
    from crossgloss.report.nli_scores import evaluation_tables, write_evaluation
    from crossgloss.text.output import require_output

    if html:
        require_output(html, inputs=[path for path in (test, dev, vectors, model) if path])
    with progress_display() as progress:
        evaluation = evaluate_classifier(
            test,
            model=model,
            methods=[name for name in methods if name != "none"] if methods else None,
            dev=dev,
            limit=limit,
            labels=flags.split_names(labels),
            vectors=vectors,
            perturbation=perturbation,
            max_calls=max_calls,
            seed=seed,
            device=device,
            columns=parse_columns(columns),
            gold_labels=flags.split_names(gold_labels),
            encoding=encoding,
            progress=progress,
        )
    if as_json:
        show_json(evaluation.to_dict())
    else:
        show(*evaluation_tables(evaluation))
    if html:
        write_evaluation(html, evaluation)
