"""The `crossgloss check` command."""

from pathlib import Path
from typing import Annotated

import typer

import crossgloss
from crossgloss.checking.options import (
    CheckerOptions,
    CheckFileOptions,
    GateOptions,
    SecondOpinionOptions,
)
from crossgloss.cli.console import progress_display, show, show_json, show_result
from crossgloss.cli.flags import AsJson, Html, command
from crossgloss.core.errors import InputError
from crossgloss.files.opening import read_text

app = typer.Typer()


@command(app)
def check(
    options: CheckerOptions,
    reading: CheckFileOptions,
    gate: GateOptions,
    asking: SecondOpinionOptions,
    text: Annotated[
        str | None, typer.Argument(help="The document to check, or - for stdin.")
    ] = None,
    evidence: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="A document, such as a PDF, Word or HTML file, or a folder. Repeatable.",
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
    as_json: AsJson = False,
    html: Html = None,
    whole_sources: Annotated[
        bool,
        typer.Option("--whole-sources", help="Put all of each cited document into the page."),
    ] = False,
    show_read: Annotated[
        bool,
        typer.Option("--show-read", help="Check nothing, but print what is read from each file."),
    ] = False,
) -> None:
    """Say of each sentence of a text how far its sources support it, and which words they don't."""
    if show_read:
        if rows or output or html or gate.given() or asking.given() or not (text or evidence):
            problem = "--show-read takes a TEXT or --evidence, and checks nothing"
            raise InputError(f"{problem}; leave out --input, -o, --html, --llm and the gate.")
        _show_read(text, evidence or [], reading.encoding, options.language, as_json)
        return
    from crossgloss.batch.rows import paths_among
    from crossgloss.checking.documents import evidence_files
    from crossgloss.files.output import require_output
    from crossgloss.report import checked_rows, checked_text
    from crossgloss.report.findings import terminal_gate

    if whole_sources and not (html and text):
        raise InputError("--whole-sources goes with a TEXT and --html; add those, or leave it out.")
    if html:
        inputs = paths_among(text, rows, output, options.model, options.calibration)
        inputs += paths_among(gate.baseline, gate.junit)
        require_output(html, inputs=[*inputs, *evidence_files(evidence or [], html)])
    given = options.given() | reading.given() | gate.given() | asking.given()
    if text and evidence and not (rows or output or reading.given().keys() - {"encoding"}):
        document = read_text(text, reading.encoding) if text == "-" else Path(text)
        with progress_display() as progress:
            checked = crossgloss.check(
                document, evidence, question=question, progress=progress, **given
            )
        outcome = checked.gate
        show_result(checked, checked_text.terminal_claims, as_json)
        if html:
            checked_text.write_checked_text(html, checked, whole_sources=whole_sources)
    elif rows and output and not (text or evidence or question):
        with progress_display() as progress:
            summary = crossgloss.check_file(rows, output, progress=progress, **given)
        outcome = summary.gate
        show_json(summary.to_dict()) if as_json else show(checked_rows.summary(summary, output))
        if html:
            checked_rows.write_checked_rows(html, output, summary)
    else:
        raise InputError(
            "give a TEXT file with --evidence PATH, or else --input ROWS -o OUT.jsonl."
        )
    if outcome and not as_json:
        # One text's findings stand above already, but not which of them are new.
        show(*terminal_gate(outcome) if rows or outcome.known else [outcome.summary])
    if outcome and not outcome.passed:
        raise typer.Exit(1)


def _show_read(
    text: str | None,
    evidence: list[Path],
    encoding: str | None,
    language: str | None,
    as_json: bool,
) -> None:
    from crossgloss.checking.documents import collect_documents
    from crossgloss.checking.passages import PassageIndex
    from crossgloss.report.documents import terminal_sentences
    from crossgloss.text.languages import primary_language

    paths = [Path(text), *evidence] if text and text != "-" else evidence
    documents = [crossgloss.read_document("-", encoding=encoding)] if text == "-" else []
    documents += collect_documents(paths, encoding=encoding)
    languages = PassageIndex(documents, primary_language(language or "en"), cache=False).languages
    read = list(zip(documents, languages, strict=True))
    if as_json:
        show_json({"documents": [document.to_dict(code) for document, code in read]})
    else:
        show(*(part for each in read for part in terminal_sentences(*each)))
