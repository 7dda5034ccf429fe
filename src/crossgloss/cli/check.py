"""The `crossgloss check` command."""

from pathlib import Path
from typing import Annotated

import typer

import crossgloss
from crossgloss.checking.options import CheckerOptions, CheckFileOptions
from crossgloss.cli.console import show, show_json
from crossgloss.cli.flags import AsJson, Html, command
from crossgloss.cli.progress import progress_display
from crossgloss.errors import InputError, require_choice
from crossgloss.options import split_commas

app = typer.Typer()


@command(app)
def check(
    options: CheckerOptions,
    reading: CheckFileOptions,
    text: Annotated[
        str | None, typer.Argument(help="The document to check, or - for stdin.")
    ] = None,
    evidence: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="Text, Markdown, PDF, Word, HTML, a table or JSON, or a folder. Repeatable.",
        ),
    ] = None,
    question: Annotated[
        str | None, typer.Option(help="The question that the text answers.")
    ] = None,
    rows: Annotated[
        str | None,
        typer.Option("--input", metavar="ROWS", help="JSON Lines with text and evidence fields."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the results of --input here, as JSON Lines."),
    ] = None,
    fail_on: Annotated[
        str | None,
        typer.Option(
            metavar="VERDICTS",
            help="Exit with status 1 on any of these: contradicted,not_found,disputed.",
        ),
    ] = None,
    as_json: AsJson = False,
    html: Html = None,
) -> None:
    """Say of each sentence of a text how far its sources support it, and which words they don't."""
    from crossgloss.batch.rows import paths_among
    from crossgloss.checking.claims import DISPUTED, VERDICTS
    from crossgloss.checking.documents import read_document, text_files
    from crossgloss.files.output import require_output
    from crossgloss.report import checked_rows, checked_text

    failing = split_commas(fail_on) if fail_on else []
    for verdict in failing:
        require_choice("fail_on", verdict, [*VERDICTS, DISPUTED])
    if html:
        inputs = paths_among(text, rows, output, options.model, options.calibration)
        require_output(html, inputs=[*inputs, *(evidence or []), *text_files(evidence or [])])
    given = options.given() | reading.given()
    if text and evidence and not (rows or output or reading.given().keys() - {"encoding"}):
        document = read_document(text, reading.encoding) if text == "-" else Path(text)
        with progress_display() as progress:
            checked = crossgloss.check(
                document, evidence, question=question, progress=progress, **given
            )
        counts, failed = checked.counts, 0
        show_json(checked.to_dict()) if as_json else show(*checked_text.terminal_claims(checked))
        if html:
            checked_text.write_checked_text(html, checked)
    elif rows and output and not (text or evidence or question):
        with progress_display() as progress:
            summary = crossgloss.check_file(rows, output, progress=progress, **given)
        counts, failed = summary.counts, summary.failed
        show_json(summary.to_dict()) if as_json else show(checked_rows.summary(summary, output))
        if html:
            checked_rows.write_checked_rows(html, output)
    else:
        raise InputError(
            "give a TEXT file with --evidence PATH, or else --input ROWS -o OUT.jsonl "
            "(and --resume to go on)."
        )
    # A row that could not be checked must not pass a pipeline's gate.
    if failing and (failed or any(counts[verdict] for verdict in failing)):
        raise typer.Exit(1)
