"""The `crossgloss dictionary export` command."""

from pathlib import Path
from typing import Annotated

import typer

import crossgloss
from crossgloss.cli.console import show_json, tell
from crossgloss.cli.flags import AsJson, command
from crossgloss.review.options import ExportFileOptions

app = typer.Typer()

_OUTPUT_HELP = ".tei (TEI Lex-0), .lift, .tbx, .ifo (StarDict), .csv, .tsv, .jsonl, .xlsx, .html."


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
            "them. The workbench lists them under the kind Offensive."
        )
