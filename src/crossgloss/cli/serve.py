"""The `crossgloss serve` command."""

from pathlib import Path
from typing import Annotated

import typer

import crossgloss
from crossgloss.cli.console import show, tell
from crossgloss.cli.flags import command
from crossgloss.server.options import ServeOptions

app = typer.Typer()


@command(app)
def serve(
    options: ServeOptions,
    drafts: Annotated[
        list[Path] | None, typer.Argument(metavar="[DRAFT]...", help="The drafts to review.")
    ] = None,
) -> None:
    """Check, explain and review in the browser, or through an HTTP API."""
    crossgloss.serve(drafts or [], ready=_announce, **options.given())


def _announce(address: str) -> None:
    show(address)
    tell("Open this address in a browser. The API is described at /docs. Ctrl-C stops the server.")
