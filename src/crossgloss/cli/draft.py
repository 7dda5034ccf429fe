"""The `crossgloss dictionary draft` command."""

from pathlib import Path
from typing import Annotated

import typer

import crossgloss
from crossgloss.cli.console import show_json, tell
from crossgloss.cli.flags import AsJson, command
from crossgloss.cli.progress import progress_display
from crossgloss.review.options import DraftOptions

app = typer.Typer()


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
