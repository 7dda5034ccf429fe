"""The `crossgloss explain` command."""

import typer

app = typer.Typer()
