"""Flags that mean the same in every command."""

from typing import Annotated

import typer

from crossgloss.errors import InputError

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Encoding = Annotated[
    str | None, typer.Option(help="The encoding of text that is not UTF-8, such as cp1250.")
]
Seed = Annotated[int, typer.Option(min=0, help="The seed of all random choices.")]
Resume = Annotated[bool, typer.Option("--resume", help="Continue a run that was stopped.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send the work to this Dask scheduler.")
]


def parse_columns(columns: list[str] | None) -> dict[str, str]:
    """Turn `--column ROLE=HEADING` flags into a mapping."""
    parts = [column.partition("=") for column in columns or []]
    for role, _, heading in parts:
        if not heading:
            raise InputError(f"--column is {role!r}; write ROLE=HEADING, such as premise=text_a.")
    return {role: heading for role, _, heading in parts}
