"""The `crossgloss dictionary` commands that make a draft and export it."""

from pathlib import Path
from typing import Annotated

import typer

import crossgloss
from crossgloss.cli.console import progress_display, show_json, tell
from crossgloss.cli.flags import AsJson, command
from crossgloss.review.options import DraftOptions, ExportFileOptions

app = typer.Typer()

_OUTPUT_HELP = ".tei (TEI Lex-0), .lift, .tbx, .ifo (StarDict), .csv, .tsv, .jsonl, .xlsx, .html."


@command(app)
def draft(
    output: Annotated[Path, typer.Option("--output", "-o", help="The draft, such as hu-en.draft.")],
    options: DraftOptions,
    as_json: AsJson = False,
) -> None:
    """Draft a dictionary from texts, parallel text, seeds or pivots, in one step."""
    with progress_display() as progress:
        summary = crossgloss.draft_dictionary(output, progress=progress, **options.given())
    if as_json:
        show_json(summary.to_dict())
    counts = f"{summary.known:,} known, {summary.with_examples:,} with examples"
    tell(f"Wrote {summary.entries:,} entries to {output} ({counts}).")
    if (expected := summary.expected_precision) is not None:
        basis = "by held-out seeds" if summary.is_measured else "by a rough estimate"
        tell(f"Of the new ones, {expected:.0%} should be right at rank 1, {basis}.")
    tell(f"Review it with `crossgloss serve {output}`, or run `crossgloss dictionary export`.")


@command(app)
def export(
    draft: Annotated[Path, typer.Argument(help="The file that `dictionary draft` wrote.")],
    output: Annotated[Path, typer.Option("--output", "-o", help=_OUTPUT_HELP)],
    options: ExportFileOptions,
    as_json: AsJson = False,
) -> None:
    """Write a draft, or its accepted or likeliest entries, for other tools or for print."""
    result = crossgloss.export_dictionary(draft, output, **options.given())
    if as_json:
        show_json(result.to_dict())
    files = ", ".join(map(str, result.files))
    tell(f"Wrote {result.entries:,} entries with {result.translations:,} translations to {files}.")
    if (expected := result.expected_precision) is not None:
        tell(f"Of {result.unreviewed:,} unreviewed ones, about {expected:.0%} should be right.")
    if result.withheld:
        tell(
            f"Withheld {result.withheld:,} pairs with an offensive word until a reviewer accepts "
            "them. The workbench lists them under the kind Withheld words."
        )
