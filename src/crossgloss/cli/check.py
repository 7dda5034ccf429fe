"""The `crossgloss check` command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from crossgloss.cli import model_options as flags
from crossgloss.cli.console import show, show_json
from crossgloss.cli.options import AsJson, Encoding, Resume, Seed, parse_columns
from crossgloss.cli.progress import progress_display
from crossgloss.errors import InputError, require_choice

app = typer.Typer()

# The library's default, repeated here so that `--help` need not import NumPy.
CHECKING_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


@app.command()
def check(
    text: Annotated[
        str | None, typer.Argument(help="The text or Markdown file to check, or - for stdin.")
    ] = None,
    evidence: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="A text or Markdown file, or a folder. Repeatable."),
    ] = None,
    rows: Annotated[
        str | None,
        typer.Option("--input", metavar="ROWS", help="JSON Lines with text and evidence fields."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the results of --input here, as JSON Lines."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column", metavar="ROLE=HEADING", help="The rows' heading for text, evidence or id."
        ),
    ] = None,
    fail_on: Annotated[
        str | None,
        typer.Option(
            metavar="VERDICTS",
            help="Exit with status 1 on any of these: contradicted,not_found,disputed.",
        ),
    ] = None,
    model: flags.Model = CHECKING_MODEL,
    labels: flags.Labels = None,
    method: Annotated[
        str | None, typer.Option(help="How the deciding words are found, as in explain.")
    ] = None,
    max_calls: flags.MaxCalls = None,
    language: Annotated[
        str, typer.Option(help="The texts' language code, for splitting sentences and stemming.")
    ] = "en",
    seed: Seed = 0,
    device: flags.Device = "cpu",
    encoding: Encoding = None,
    resume: Resume = False,
    as_json: AsJson = False,
    html: flags.Html = None,
) -> None:
    """Say of each sentence of a text whether the evidence supports or contradicts it."""
    from crossgloss.checking.claims import DISPUTED, VERDICTS

    failing = [name.strip() for name in flags.split_names(fail_on) or []]
    for verdict in failing:
        require_choice("--fail-on", verdict, [*VERDICTS, DISPUTED])
    options: dict[str, Any] = {
        "model": model,
        "labels": flags.split_names(labels),
        "method": method,
        "max_calls": max_calls,
        "language": language,
        "seed": seed,
        "device": device,
        "encoding": encoding,
    }
    if text and evidence and not (rows or output or columns or resume):
        counts, failed = _check_text(text, evidence, options, as_json, html), 0
    elif rows and output and not (text or evidence or html):
        options |= {"columns": parse_columns(columns), "resume": resume}
        counts, failed = _check_rows(rows, output, options, as_json)
    else:
        raise InputError(
            "give a TEXT file with --evidence PATH (and --html for a page), or else "
            "--input ROWS -o OUT.jsonl (and --resume to go on)."
        )
    # A row that could not be checked must not pass a pipeline's gate.
    if failing and (failed or any(counts[verdict] for verdict in failing)):
        raise typer.Exit(1)


def _check_text(
    text: str, evidence: list[Path], options: dict[str, Any], as_json: bool, html: Path | None
) -> dict[str, int]:
    from crossgloss.checking.checker import check
    from crossgloss.checking.documents import read_document, text_files
    from crossgloss.report.checked_text import terminal_claims, write_checked_text
    from crossgloss.text.files import STANDARD_INPUT
    from crossgloss.text.output import require_output

    if html:
        require_output(html, inputs=[text, *evidence, *text_files(evidence)])
    given = read_document(text, options["encoding"]) if text == STANDARD_INPUT else Path(text)
    with progress_display() as progress:
        checked = check(given, evidence, progress=progress, **options)
    if as_json:
        show_json(checked.to_dict())
    else:
        show(*terminal_claims(checked))
    if html:
        write_checked_text(html, checked)
    return checked.counts


def _check_rows(
    rows: str, output: Path, options: dict[str, Any], as_json: bool
) -> tuple[dict[str, int], int]:
    from dataclasses import asdict

    from crossgloss.checking.rows import check_file
    from crossgloss.report.checked_text import tally

    with progress_display() as progress:
        summary = check_file(rows, output, progress=progress, **options)
    if as_json:
        show_json(asdict(summary))
    else:
        checked = f"{summary.rows - summary.failed:,} of {summary.rows:,} rows checked"
        if summary.resumed:
            checked += f", {summary.resumed:,} rows kept from an earlier run"
        show(f"{output}: {checked}; {tally(summary.counts)}.")
    return summary.counts, summary.failed
